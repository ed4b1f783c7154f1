import { isHidden } from '../hidden.ts';
import { inheritedProblems, isMostlyUnresolved, loneShardProblems } from '../gate/coverage.ts';
import { capabilitiesOf, lostCapabilities } from '../comparison.ts';
import { diagnosisKey, type Failure } from '../failure.ts';
import { asProducts, hasFeature, isFormat, stemOf } from '../features.ts';
import { failsTheRun, type DeviceRecord, type Report } from '../model.ts';
import { byDevice, counted, ownStatus, type DeviceResults, type NamedReport } from '../results.ts';
import { ownField, queriesOf } from '../values.ts';
import { answerOf, compareAnswers, differOnlyInSpaces } from './answers.ts';
import { checkChanges } from './checks.ts';
import { findingChanges } from './findings.ts';
import { hostDifference } from './hosts.ts';
import { itemsOf, memberNames } from './items.ts';
import type { Change, Comparison, Diff, ChangeKind, PairDiff, Side } from './model.ts';
import { pairRecords } from './pairing.ts';

export interface DiffSettings {
  failOn: ChangeKind[];
  /** Each is `OLD=NEW`. */
  pairs: string[];
}

export function diffReports(
  old: NamedReport,
  next: NamedReport,
  { failOn, pairs: overrides }: DiffSettings,
): Diff {
  const tally = { oldChecks: 0, newChecks: 0, queries: 0, compared: 0 };
  const comparison: Comparison = { old, new: next, notes: new Set(), tally };
  const [olds, news] = [byDevice(old.report), byDevice(next.report)];
  const pairing = pairRecords(olds, news, overrides);
  const taken = new Set(pairing.values());
  const pairs = [
    ...olds.flatMap((side) =>
      pairing.has(side)
        ? comparePair(side, pairing.get(side)!, comparison)
        : unpaired(side, 'old', comparison),
    ),
    ...news.flatMap((side) => (taken.has(side) ? [] : unpaired(side, 'new', comparison))),
  ];
  const changes = pairs.flatMap((pair) => pair.changes);
  const problems = [
    ...[old, next].flatMap(inheritedProblems),
    ...loneShardProblems(old, next.report.selection),
    ...loneShardProblems(next, old.report.selection),
  ];
  for (const [before, after] of pairing) {
    if (isMostlyUnresolved(before.results) && isMostlyUnresolved(after.results))
      problems.push(`neither run could test ${after.record.id}`);
  }
  if (tally.compared === 0 && !changes.some(({ kind }) => kind === 'losses')) {
    problems.push(`${old.name} and ${next.name} have no check or query in common`);
  }
  const regressions = itemsOf(pairs).filter(({ kind }) => failOn.includes(kind)).length;
  return {
    old: old.name,
    new: next.name,
    failOn,
    regressions,
    problems,
    notes: notesOf(comparison, pairs),
    pairs,
  };
}

function notesOf({ old, new: next, notes, tally }: Comparison, pairs: PairDiff[]): string[] {
  const mayBeRenamed = pairs.some((pair) => !pair.old) && pairs.some((pair) => !pair.new);
  return [
    ...notes,
    tally.oldChecks > 0 && `Not compared: ${counted(tally.oldChecks, 'check')} that only ${old.name} ran.`,
    tally.newChecks > 0 && `Not compared: ${counted(tally.newChecks, 'check')} that only ${next.name} ran.`,
    tally.queries > 0 && `Not compared: ${counted(tally.queries, 'answer')} that only one report captured.`,
    mayBeRenamed && 'To compare a device that is gone with one that is new, give --pair OLD=NEW.',
  ].filter((note) => note !== false);
}

function sideOf({ id, backend, kind, name, version, platform }: DeviceRecord): Side {
  return { id, backend, kind, name, version, platform };
}

function unpaired(
  { record, platform, results }: DeviceResults,
  which: 'old' | 'new',
  comparison: Comparison,
): PairDiff[] {
  const other = comparison[which === 'old' ? 'new' : 'old'];
  if (record.kind === 'host') {
    // A run has a record of its host only when a result belongs there, such as a file that did not load.
    const [own, empty] = [
      { record, results },
      { record, results: [] },
    ];
    return [which === 'old' ? comparePair(own, empty, comparison) : comparePair(empty, own, comparison)];
  }
  // A platform's devices speak for it.
  if (comparison[which].report.devices.some((device) => device.platform === record.id)) return [];
  const { devices, complete, selection } = other.report;
  const isLeftOut = selection.leftOut?.some(
    (left) =>
      left.backend === record.backend &&
      left.platform === (platform ?? record).name &&
      (!platform || left.type === record.type),
  );
  const isSpareWorker =
    record.partial &&
    devices.some(({ backend, name }) => backend === record.backend && name === (platform ?? record).name);
  if (isLeftOut || isSpareWorker || !complete || !devices.some(({ backend }) => backend === record.backend)) {
    comparison.notes.add(`Not compared: ${record.id}, which ${other.name} did not test.`);
    return [];
  }
  const faults = results.filter((result) => failsTheRun(ownStatus(result)) && !result.lostFeature).length;
  const change: Change =
    which === 'old'
      ? { kind: 'losses', about: 'presence', message: `the ${record.kind} is gone` }
      : {
          // A platform with no device gains nothing, and may be a driver that does not start.
          kind: !platform && results.some((result) => failsTheRun(ownStatus(result))) ? 'failures' : 'gains',
          about: 'presence',
          message: `the ${record.kind} is new${faults ? `, and fails ${counted(faults, 'check')}` : ''}`,
        };
  return [{ [which]: sideOf(record), changes: [change] }];
}

function comparePair(old: DeviceResults, next: DeviceResults, comparison: Comparison): PairDiff {
  const answers = answerChanges(old, next, comparison);
  const changes = [
    ...answers,
    ...capabilityLosses(old, next, answers),
    ...checkChanges(old, next, comparison),
  ];
  const findings = findingChanges(changes, [old, comparison.old.report], [next, comparison.new.report]);
  return {
    old: sideOf(old.record),
    new: sideOf(next.record),
    changes,
    ...(findings.length > 0 && { findings }),
  };
}

/** Less the features that the loss of a list's member already tells. */
function capabilityLosses(old: DeviceResults, next: DeviceResults, answers: Change[]): Change[] {
  const lost = lostCapabilities(capabilitiesOf(old.record), next.record);
  const told = answers.flatMap((one) =>
    one.about === 'members' && one.kind === 'losses' ? memberNames(one) : [],
  );
  const lists = {
    features: lost.filter((name) => !isFormat(name) && !told.includes(stemOf(name).replace(/^aspect-/, ''))),
    'image formats': asProducts(lost.filter(isFormat)),
  };
  return Object.entries(lists).flatMap(([query, removed]): Change | [] =>
    removed.length > 0 ? { kind: 'losses', about: 'members', query, removed, added: [], revised: [] } : [],
  );
}

/** The failures and warnings of the old device that the new one was judged on, and does not show. */
function mendedFailures(old: DeviceResults, next: DeviceResults): Failure[] {
  const afters = new Map(next.results.map((result) => [result.id, result]));
  return old.results.flatMap(({ id, failures = [] }) => {
    const after = afters.get(id);
    if (!after || (after.notJudged ?? 'unclaimed') !== 'unclaimed') return [];
    const isSame = (one: Failure, other: Failure): boolean =>
      one.case === other.case && diagnosisKey(one) === diagnosisKey(other);
    return failures.filter((one) => !after.failures?.some((other) => isSame(one, other)));
  });
}

function answerChanges(old: DeviceResults, next: DeviceResults, comparison: Comparison): Change[] {
  const { tally } = comparison;
  const isAbsenceTelling =
    [old, next].every(wasAskedInFull) && askedAlike(comparison.old.report, comparison.new.report);
  const hasDump = [old, next].some(({ record }) => record.importedFrom);
  const mended = mendedFailures(old, next);
  const disproved = (old.record.features?.disproved ?? []).map((name) =>
    stemOf(name).replace(/^(aspect|platform)-/, ''),
  );
  return [...new Set([...queriesOf(old.record), ...queriesOf(next.record)])].sort().flatMap((query) => {
    const traits =
      ownField(comparison.new.report.queries, query) ?? ownField(comparison.old.report.queries, query) ?? {};
    if (traits.volatile) return [];
    const [before, after] = [answerOf(old.record, query), answerOf(next.record, query)];
    const isOneSided = before.state === 'absent' || after.state === 'absent';
    if (isOneSided && !isAbsenceTelling) {
      tally.queries++;
      return [];
    }
    const areValues = before.state === 'value' && after.state === 'value';
    if (areValues && isHidden(old.record, query) !== isHidden(next.record, query)) {
      comparison.notes.add(`${query} is hidden in one report only, and was not compared.`);
      return [];
    }
    tally.compared++;
    if (hasDump && differOnlyInSpaces(before, after)) return [];
    const faults = mended.filter(({ citations }) =>
      citations?.some(
        ({ step, facet }) =>
          facet === 'value' && new RegExp(`[/:]${query.replace(/\W|_WITH_VERSION/g, '')}\\b`).test(step),
      ),
    );
    const kindOfLoss = (member?: string): ChangeKind => {
      const since = member && ownField(traits.withdrawn ?? {}, member);
      if (since && hasFeature(next.record, since)) return 'changes';
      // A claim that was false and is withdrawn is a fix.
      const name = member?.split(' ')[0];
      const wasFalse = name
        ? disproved.includes(name) || faults.some(({ message }) => message?.split(/\W+/).includes(name))
        : faults.length > 0;
      return wasFalse ? 'fixes' : 'losses';
    };
    const changes = compareAnswers(query, before, after, traits, kindOfLoss);
    const hostNote = changes.length > 0 && before.state === after.state && hostDifference(old, next, traits);
    if (!hostNote) return changes;
    comparison.notes.add(hostNote);
    return changes.map((change): Change => ({ ...change, kind: 'host' }));
  });
}

function wasAskedInFull({ record, results }: DeviceResults): boolean {
  return !record.importedFrom && !record.partial && !results.some(({ listed }) => listed === 'SKIP');
}

/** Whether two runs would have asked one driver the same queries. */
function askedAlike(old: Report, next: Report): boolean {
  const scopeOf = ({ version, complete, selection: { filter, filterOut, shard, paths } }: Report): string =>
    JSON.stringify([version, complete, filter, filterOut, shard, paths]);
  return scopeOf(old) === scopeOf(next);
}
