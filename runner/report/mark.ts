/**
 * A mark says which cases of a check fail, and how, in a form that is the same on every host: `wrong-size`,
 * `accepted@half/one-short`, `refused:INVALID_VALUE@sub-buffer.clCreateImage`. `+` joins kinds of fault and `/` joins
 * patterns. A pattern stands for the cases that have all its values, or with `alone` for the one that has no others.
 * A kind with no pattern stands for every case.
 */
import { FAULTS, type Failure } from './failure.ts';
import { groupBy } from './results.ts';
import { failsTheRun } from './status.ts';

export interface Pattern {
  /** A fault, perhaps with its error. */
  kind: string;
  values: string[];
}

/** Where no case passes, more patterns than this are written as "every case". */
const MOST_NAMED = 8;
const ALONE = 'alone';
const WORD = /^([a-z-]+)(?::[\w.-]+)?(?:@[\w.-]+(?:\/[\w.-]+)*)?$/i;

const plain = (text: string): string =>
  text
    .replace(/^CL_/, '')
    .replace(/[^\w-]+/g, '_')
    .slice(0, 80);

export const valuesOf = (name: string | undefined): string[] => (name ? name.split('.') : []);

export const hasAll = (values: string[], wanted: string[]): boolean =>
  wanted.every((one) => values.includes(one));

export function kindOf({ fault, error }: Failure): string {
  return error && fault !== 'blocked' ? `${fault}:${plain(error)}` : fault;
}

/** The query or function that failed, unless the result's id names it. What blocks a case is no part of that case. */
export function placeOf({ fault, call, query = call }: Failure, id: string): string[] {
  return query && fault !== 'blocked' && !id.split('/').includes(query) ? [plain(query)] : [];
}

export function isMark(text: string): boolean {
  return text.split('+').every((word) => FAULTS.some((fault) => fault === WORD.exec(word)?.[1]));
}

export function patternsIn(mark: string): Pattern[] {
  return mark.split('+').flatMap((word) => {
    const [kind = '', list = ''] = word.split('@');
    return list.split('/').map((name) => ({ kind, values: valuesOf(name) }));
  });
}

export function covers(wide: Pattern, narrow: Pattern): boolean {
  const isWithin = wide.values.includes(ALONE)
    ? hasAll([...narrow.values, ALONE], wide.values) && hasAll(wide.values, narrow.values)
    : hasAll(narrow.values, wide.values);
  return wide.kind === narrow.kind && isWithin;
}

export function markFrom(patterns: Pattern[]): string | undefined {
  const words = [...groupBy(patterns, ({ kind }) => kind)].map(([kind, alike]) => {
    const widest = alike.filter((one) => !alike.some((other) => covers(other, one) && !covers(one, other)));
    const names = [...new Set(widest.map(({ values }) => values.join('.')))].sort();
    return names[0] ? `${kind}@${names.join('/')}` : kind;
  });
  return words.sort().join('+') || undefined;
}

/** The same kinds of fault, on any case. Another release may name its cases otherwise. */
export function onAnyCase(mark: string): string | undefined {
  return markFrom(
    patternsIn(mark).map(({ kind }) => ({ kind: kind.replace(/^blocked:.*/, 'blocked'), values: [] })),
  );
}

/** Few patterns, of few values, that stand for each failing case and for none of the others. */
function generalised(failing: string[][], others: string[][]): string[][] {
  const shared = groupBy(failing.flat(), (value) => value);
  const patterns: string[][] = [];
  for (const values of failing) {
    if (patterns.some((pattern) => hasAll(values, pattern))) continue;
    if (others.some((other) => hasAll(other, values))) {
      patterns.push([...values, ALONE]);
      continue;
    }
    let pattern = values;
    for (const value of values.toSorted((a, b) => shared.get(a)!.length - shared.get(b)!.length)) {
      const wider = pattern.filter((one) => one !== value);
      if (wider.length > 0 && !others.some((other) => hasAll(other, wider))) pattern = wider;
    }
    patterns.push(pattern);
  }
  return others.length === 0 && patterns.length > MOST_NAMED ? [[]] : patterns;
}

/** The fewest values that no judged case has together, for each case that was not judged. */
export function unjudgedPatterns(unjudged: string[], judged: string[]): string[] {
  const smallSets = (values: string[]): string[][] =>
    values.flatMap((one, at) => [[one], ...values.slice(at + 1).map((other) => [one, other])]);
  const isJudged = new Set(judged.flatMap((name) => smallSets(valuesOf(name))).map(String));
  const patterns = unjudged.flatMap((name) => {
    const lacking = smallSets(valuesOf(name)).filter((set) => !isJudged.has(String(set)));
    const alone = lacking.filter((set) => set.length === 1).flat();
    const fewest = lacking.filter((set) => set.length === 1 || !set.some((one) => alone.includes(one)));
    return fewest.length > 0 ? fewest.map((set) => set.join('.')) : name;
  });
  return [...new Set(patterns)];
}

/** `cases` are the names of all that the check judged or found unclaimed. */
export function markOf(failures: Failure[], id: string, cases: string[]): string | undefined {
  const alike = groupBy(
    failures.filter(({ status }) => failsTheRun(status)),
    (failure) => `${kindOf(failure)} ${placeOf(failure, id)}`,
  );
  const patterns = [...alike.values()].flatMap((group) => {
    const failing = new Set(group.map((failure) => failure.case ?? ''));
    const others = cases.filter((name) => !failing.has(name));
    const [kind, place] = [kindOf(group[0]!), placeOf(group[0]!, id)];
    return generalised([...failing].map(valuesOf), others.map(valuesOf)).map((values) => ({
      kind,
      values: [...new Set([...values, ...place])],
    }));
  });
  return markFrom(patterns);
}
