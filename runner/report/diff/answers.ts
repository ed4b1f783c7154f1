/** Tells how each answer has changed. A baseline holds no limits, so this part is `diff`'s alone. */
import { isDeepStrictEqual } from 'node:util';
import { withOthers } from '../citation.ts';
import { diagnosisKey, type Failure } from '../failure.ts';
import { hasFeature, stemOf } from '../features.ts';
import { isHidden, queryAt } from '../hidden.ts';
import { groupBy } from '../results.ts';
import type { QueryTraits } from '../traits.ts';
import { membersOf, ownField, queriesOf } from '../values.ts';
import type { Answer, Change, ChangeKind, Side, Tally } from './model.ts';
import { answerOf, directionOf, memberChanges, type MemberChange } from './values.ts';

/** Workers of one model differ by a few pages of memory. */
const LEAST_CHANGE_IN_MEMORY = 0.02;

/** Whether the hosts differ in what an answer depends on. A dump does not describe its host. */
function followsHost(old: Side, next: Side, { hostDependent }: QueryTraits): boolean {
  const { type, values } = next.record;
  const hasOwnMemory =
    type !== 'cpu' && (values.CL_DEVICE_HOST_UNIFIED_MEMORY ?? values.host_unified_memory) === false;
  if (!hostDependent || hasOwnMemory) return false;
  const [a, b] = [old, next].map(({ record, platform }) => record.host ?? platform?.host);
  if (!a || !b || old.record.abi?.arch !== next.record.abi?.arch) return true;
  const memory = Math.abs(b.memoryBytes / a.memoryBytes - 1) > LEAST_CHANGE_IN_MEMORY;
  const cores = a.cores !== b.cores;
  return hostDependent === true ? memory || cores || a.cpu !== b.cpu : { memory, cores }[hostDependent];
}

/** The failures and warnings of the old device that the new one was judged on, and does not show. */
function mendedFailures(old: Side, next: Side): Failure[] {
  const afters = new Map(next.results.map((result) => [result.id, result]));
  const keyOf = (failure: Failure): string => `${failure.case} ${diagnosisKey(failure)}`;
  return old.results.flatMap(({ id, failures = [] }) => {
    const after = afters.get(id);
    if (!after || (after.notJudged ?? 'unclaimed') !== 'unclaimed') return [];
    const remaining = new Set(after.failures?.map(keyOf));
    return failures.filter((failure) => !remaining.has(keyOf(failure)));
  });
}

/** Whether the old run showed an answer, or one member of it, to be false. To withdraw it is a fix. */
function wasFalse(old: Side, mended: Failure[], query: string, member?: string): boolean {
  const { record, report, claimsOf } = old;
  const owners = report.devices.filter((one) => one === record || one.platform === record.id);
  const disproved = owners.flatMap(({ features }) => features?.disproved ?? []).map(memberFor);
  if (disproved.some((name) => name === member || claimsOf?.(record, query).includes(name))) return true;
  const faults = mended.filter(({ citations = [] }) =>
    citations
      .flatMap(withOthers)
      .some(({ step, facet }) => facet === 'value' && isOneList(queryAt(step, record), query)),
  );
  return faults.some(({ message }) => !member || message?.split(/[^\w.-]+|\.(?!\w)/).includes(member));
}

/** OpenCL gives each list of names with and without versions. */
const isOneList = (a: string, b: string): boolean =>
  a.replace('_WITH_VERSION', '') === b.replace('_WITH_VERSION', '');

/** A feature's name in a list of extensions or aspects. */
export const memberFor = (feature: string): string => stemOf(feature).replace(/^(aspect|platform)-/, '');

/** Pasted text loses and gains spaces. */
const squeezed = (answer: Answer): string => JSON.stringify(answer).replaceAll(' ', '');

export function answerChanges(old: Side, next: Side, tally: Tally): Change[] {
  const mended = mendedFailures(old, next);
  const hasDump = old.record.importedFrom ?? next.record.importedFrom;
  const told = new Set<string>();
  // Backwards, so that a list with versions has the first word on a member.
  const queries = [...new Set([...queriesOf(old.record), ...queriesOf(next.record)])].sort().reverse();
  const changes = queries.flatMap((query): Change[] => {
    const traits = ownField(next.report.queries, query) ?? ownField(old.report.queries, query) ?? {};
    const [before, after] = [answerOf(old.record, query), answerOf(next.record, query)];
    const areValues = before?.state === 'value' && after?.state === 'value';
    const isHiddenInOne = areValues && isHidden(old.record, query) !== isHidden(next.record, query);
    if (!before || !after || isHiddenInOne) {
      tally.oneSided++;
      return [];
    }
    if (traits.volatile) return [];
    tally.compared++;
    if (hasDump ? squeezed(before) === squeezed(after) : isDeepStrictEqual(before, after)) return [];

    function kindOf(direction: number, member?: string): ChangeKind {
      if (areValues && followsHost(old, next, traits)) return 'host';
      if (direction >= 0) return direction > 0 ? 'gains' : 'changes';
      const withdrawnBy = member && ownField(traits.withdrawn ?? {}, member);
      if (withdrawnBy && hasFeature(next.record, withdrawnBy)) return 'changes';
      return areValues && wasFalse(old, mended, query, member) ? 'fixes' : 'losses';
    }
    const [olds, news] = areValues ? [before, after].map(({ value }) => membersOf(value, traits)) : [];
    if (!olds || !news) {
      const kind = kindOf(directionOf(before, after, traits));
      return [{ kind, about: 'answer', query, unit: traits.unit, old: before, new: after }];
    }
    const keyOf = (list: string, { name, direction }: MemberChange): string => `${list} ${name} ${direction}`;
    const members = memberChanges(olds, news).filter((one) => !told.has(keyOf(`${query}_WITH_VERSION`, one)));
    for (const member of members) told.add(keyOf(query, member));
    const sign = traits.better === 'lower' ? -1 : Number(Boolean(traits.better));
    return [...groupBy(members, ({ name, direction }) => kindOf(direction * sign, name))].map(
      ([kind, own]) => ({
        kind,
        about: 'members',
        query,
        removed: own.flatMap(({ removed }) => removed),
        added: own.flatMap(({ added }) => added),
        revised: own.flatMap(({ revised }) => revised),
      }),
    );
  });
  return changes.reverse();
}
