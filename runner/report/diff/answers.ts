import { isDeepStrictEqual } from 'node:util';
import type { QueryTraits } from '../traits.ts';
import { shownValueOf } from '../hidden.ts';
import type { DeviceRecord, Value } from '../model.ts';
import { compareNaturally, groupBy } from '../results.ts';
import { isNameVersion, membersOf, ownField, valueText } from '../values.ts';
import type { ComparedValue, AnswerChange, ChangeKind, MembersChange } from './model.ts';

export function answerOf(record: DeviceRecord, query: string): ComparedValue {
  const value = shownValueOf(record, query);
  if (value !== undefined) return { state: 'value', value };
  const error = ownField(record.errors, query);
  return error === undefined ? { state: 'absent' } : { state: 'failed', error };
}

/** A list that lost some members and gained others gives two changes. */
export function compareAnswers(
  query: string,
  old: ComparedValue,
  next: ComparedValue,
  traits: QueryTraits,
  kindOfLoss: (member?: string) => ChangeKind,
): (AnswerChange | MembersChange)[] {
  if (isDeepStrictEqual(old, next)) return [];
  const change = (kind: ChangeKind): AnswerChange[] => [
    {
      kind: kind === 'losses' && next.state === 'value' ? kindOfLoss() : kind,
      about: 'answer',
      query,
      unit: traits.unit,
      old,
      new: next,
    },
  ];
  if (old.state === 'value' && next.state === 'value') {
    const [before, after] = [membersOf(old.value, traits), membersOf(next.value, traits)];
    return before && after
      ? compareMembers(query, before, after, traits, kindOfLoss)
      : change(directionOf(old.value, next.value, traits));
  }
  if (old.state === 'value' && next.state === 'failed' && !isNothing(old.value)) return change('losses');
  if (old.state === 'failed' && next.state === 'value' && !isNothing(next.value)) return change('gains');
  return change('changes');
}

/** Pasted text loses and gains spaces. */
export function differOnlyInSpaces(old: ComparedValue, next: ComparedValue): boolean {
  const [before, after] = [old, next].map((answer) =>
    answer.state === 'value' && typeof answer.value === 'string'
      ? answer.value.trim().replace(/\s+/g, ' ')
      : undefined,
  );
  return before !== undefined && before === after;
}

/** The ways in which a driver says "none of that". */
function isNothing(value: Value): boolean {
  return Array.isArray(value) ? value.every(isNothing) : !value;
}

function directionOf(old: Value, next: Value, { better }: QueryTraits): ChangeKind {
  if (better === undefined) return 'changes';
  const [olds, news] = [[old].flat(), [next].flat()];
  // Where less is better, as for an alignment, 0 is not the best but "does not apply".
  if (better === 'lower' && [...olds, ...news].includes(0)) return 'changes';
  const steps = Array.from({ length: Math.max(olds.length, news.length) }, (_, index) => {
    return compareMagnitudes(news[index] ?? 0, olds[index] ?? 0) * (better === 'lower' ? -1 : 1);
  });
  if (steps.some((step) => step < 0)) return 'losses';
  return steps.some((step) => step > 0) ? 'gains' : 'changes';
}

/** 0 also for values that have no order. */
function compareMagnitudes(a: Value, b: Value): number {
  const [left, right] = [magnitudeOf(a), magnitudeOf(b)];
  if (!left || !right) return 0;
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [x = 0, y = 0] = [left[index], right[index]];
    if (x < y) return -1;
    if (x > y) return 1;
  }
  return 0;
}

/** A number, a 64-bit integer in decimal, or the parts of a version such as `3.0.0` or `OpenCL C 1.2`. */
function magnitudeOf(value: Value): (number | bigint)[] | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return [Number(value)];
  if (typeof value !== 'string') return undefined;
  return /^\d{1,20}$|\b\d{1,9}(?:\.\d{1,9})+/.exec(value)?.[0].split('.').map(BigInt);
}

function compareMembers(
  query: string,
  olds: Value[],
  news: Value[],
  { better }: QueryTraits,
  kindOfLoss: (member?: string) => ChangeKind,
): MembersChange[] {
  const changes = new Map<ChangeKind, MembersChange>();
  const changeFor = (direction: number, member: string): MembersChange => {
    const isBetter = direction > 0 === (better !== 'lower');
    const kind =
      better === undefined || direction === 0 ? 'changes' : isBetter ? 'gains' : kindOfLoss(member);
    if (!changes.has(kind))
      changes.set(kind, { kind, about: 'members', query, removed: [], added: [], revised: [] });
    return changes.get(kind)!;
  };
  const [before, after] = [byName(olds), byName(news)];
  for (const name of [...new Set([...before.keys(), ...after.keys()])].sort(compareNaturally)) {
    const [was = [], is = []] = [before.get(name), after.get(name)];
    const [oldVersion, newVersion] = [soleVersion(was), soleVersion(is)];
    if (oldVersion && newVersion && oldVersion !== newVersion) {
      changeFor(compareMagnitudes(newVersion, oldVersion), name).revised.push({
        name,
        old: oldVersion,
        new: newVersion,
      });
      continue;
    }
    for (const member of missingFrom(is, was)) changeFor(-1, member).removed.push(member);
    for (const member of missingFrom(was, is)) changeFor(1, member).added.push(member);
  }
  return [...changes.values()];
}

function byName(members: Value[]): Map<string, Value[]> {
  // A list's terminator, or an empty word between two separators, is no member.
  return groupBy(members.filter(Boolean), (member) =>
    valueText(isNameVersion(member) ? member.name : member),
  );
}

/** An extension is listed at one version, which can rise. A language is listed once for each version. */
function soleVersion([member, ...others]: Value[]): string | undefined {
  return member && others.length === 0 && isNameVersion(member) ? valueText(member.version) : undefined;
}

function missingFrom(list: Value[], members: Value[]): string[] {
  const present = new Set(list.map(valueText));
  return [...new Set(members.map(valueText))].filter((text) => !present.has(text));
}
