/** Which way an answer has changed, by what the catalogue says is better. */
import { shownValueOf } from '../hidden.ts';
import type { DeviceRecord, Value } from '../model.ts';
import { compareNaturally, groupBy } from '../results.ts';
import type { QueryTraits } from '../traits.ts';
import { isNameVersion, ownField, valueText } from '../values.ts';
import type { Answer, MembersChange } from './model.ts';

export function answerOf(record: DeviceRecord, query: string): Answer | undefined {
  const value = shownValueOf(record, query);
  if (value !== undefined) return { state: 'value', value };
  const error = ownField(record.errors, query);
  return error === undefined ? undefined : { state: 'failed', error };
}

/** The ways in which a driver says "none of that" do not count. */
const saysSomething = (answer: Answer): boolean =>
  answer.state === 'value' && [answer.value].flat().some(Boolean);

/** A number, a 64-bit integer in decimal, or the version in a text such as `OpenCL C 1.2`. */
function magnitudeOf(value: Value = 0): string | undefined {
  return /^\d+$|\b\d+(?:\.\d+)+/.exec(valueText(typeof value === 'boolean' ? Number(value) : value))?.[0];
}

/** Negative for worse, and positive for better. A list of limits is worse if any of them is. */
export function directionOf(old: Answer, next: Answer, { better }: QueryTraits): number {
  if (old.state === 'failed' || next.state === 'failed')
    return Number(saysSomething(next)) - Number(saysSomething(old));
  const [olds, news] = [[old.value].flat(), [next.value].flat()];
  // Where less is better, as for an alignment, 0 is not the best but "does not apply".
  if (!better || (better === 'lower' && [...olds, ...news].includes(0))) return 0;
  const steps = (olds.length > news.length ? olds : news).map((_, at) => {
    const [was, is] = [magnitudeOf(olds[at]), magnitudeOf(news[at])];
    return was && is ? compareNaturally(is, was) * (better === 'lower' ? -1 : 1) : 0;
  });
  return steps.find((step) => step < 0) ?? Number(steps.some((step) => step > 0));
}

export interface MemberChange extends Pick<MembersChange, 'removed' | 'added' | 'revised'> {
  name: string;
  /** Negative where the member is gone or has a lower version. */
  direction: number;
}

export function memberChanges(olds: Value[], news: Value[]): MemberChange[] {
  // A list's terminator, or an empty word between two separators, is no member.
  const byName = (members: Value[]): Map<string, Value[]> =>
    groupBy(members.filter(Boolean), (member) => valueText(isNameVersion(member) ? member.name : member));
  const lacking = (list: Value[], members: Value[]): string[] =>
    [...new Set(members.map(valueText))].filter((text) => !list.map(valueText).includes(text));
  const [before, after] = [byName(olds), byName(news)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .sort(compareNaturally)
    .flatMap((name): MemberChange[] => {
      const [was = [], is = []] = [before.get(name), after.get(name)];
      const none = { name, removed: [], added: [], revised: [] };
      // An extension is listed at one version, which can rise. A language is listed once for each version.
      const [old, next] = [was, is].map(([one = null, other]) => !other && isNameVersion(one) && one.version);
      if (old && next && old !== next)
        return [{ ...none, direction: compareNaturally(next, old), revised: [{ name, old, new: next }] }];
      return [
        ...lacking(is, was).map((member) => ({ ...none, direction: -1, removed: [member] })),
        ...lacking(was, is).map((member) => ({ ...none, direction: 1, added: [member] })),
      ];
    });
}
