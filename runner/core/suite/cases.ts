/** Judges the cases of a check, all of them, and changes how they end. */
import { isFault } from '../../report/results.ts';
import { allOf } from '../../report/wording/conditions.ts';
import {
  endingsOf,
  isMistake,
  unsupported,
  Verdict,
  worstOf,
  type Departure,
  type Ending,
} from './verdict.ts';

/** What a judgement returns in place of nothing, so that its check knows which cases passed and which were not judged. */
class Passed {
  constructor(readonly endings: Ending[]) {}
}

const PASSED: Ending[] = [{ case: [], status: 'PASS' }];

/** A function that compares and does not assert could never fail. */
export function endingsAfter(returned: unknown): Ending[] {
  if (returned === false)
    throw new TypeError('the function returned false; to fail, it must call expect() or fail()');
  return returned instanceof Passed ? returned.endings : PASSED;
}

function endingsBy(error: unknown): Ending[] {
  if (isMistake(error)) throw error;
  return endingsOf(error);
}

/** Most judgements have nothing to wait for, and then this makes no promise either. */
export function judged(judge: () => unknown): Ending[] | Promise<Ending[]> {
  try {
    const returned = judge() as Partial<PromiseLike<unknown>> | undefined;
    return returned?.then ? Promise.resolve(returned).then(endingsAfter, endingsBy) : endingsAfter(returned);
  } catch (error) {
    return endingsBy(error);
  }
}

function conclude(endings: Ending[]): void {
  if (worstOf(endings).status !== 'PASS') throw new Verdict(endings);
  return new Passed(endings) as unknown as void;
}

/** Runs a judgement, and changes each of its endings. What it returns is passed on. */
export async function changing<T>(judge: () => T, change: (ending: Ending) => Ending): Promise<Awaited<T>> {
  let returned: Awaited<T>;
  try {
    returned = await judge();
  } catch (error) {
    return conclude(endingsBy(error).map(change)) as Awaited<T>;
  }
  return returned instanceof Passed ? (new Passed(returned.endings.map(change)) as Awaited<T>) : returned;
}

/** A value of a dimension is one word, so that a baseline can hold it. */
export function caseWord(name: string): string {
  return name
    .replace(/^(an?|the) |^CL_/, '')
    .replace(/[^\w-]+/g, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 80);
}

function within(name: string | string[] | undefined, ending: Ending): Ending {
  const words = Array.isArray(name) ? name : name ? [name] : [];
  return words.length > 0 ? { ...ending, case: [...words, ...ending.case] } : ending;
}

function ownName(item: unknown): string | undefined {
  const name = Array.isArray(item)
    ? item[0]
    : typeof item === 'object'
      ? (item as { name?: unknown })?.name
      : item;
  return typeof name === 'string' || typeof name === 'number' ? String(name) : undefined;
}

/**
 * Judges every item as a case of its own, and ends with the worst verdict: UNSUPPORTED only if none could be judged.
 * By default a case is named by its item, or by that item's `name` or first element.
 */
export async function forEvery<T>(
  items: Iterable<T>,
  judge: (item: T) => unknown,
  nameOf: (item: T) => string | string[] | undefined = ownName,
): Promise<void> {
  const all = [...items];
  if (all.length === 0) unsupported('there is nothing to check');
  const started = all.map((item) => judged(() => judge(item)));
  const each = started.some((one) => one instanceof Promise)
    ? await Promise.all(started)
    : (started as Ending[][]);
  return conclude(each.flatMap((endings, at) => endings.map((one) => within(nameOf(all[at] as T), one))));
}

/** Judges several rules, or several named cases, so that the failure of one hides no other. */
export function together(judges: (() => unknown)[] | Record<string, () => unknown>): Promise<void> {
  const isNamed = !Array.isArray(judges);
  return forEvery(
    Object.entries(judges),
    ([, judge]) => judge(),
    ([name]) => (isNamed ? name : undefined),
  );
}

const tellsOfFault = ({ status }: Ending): boolean => status !== 'PASS' && status !== 'UNSUPPORTED';

/** Gives each message that tells of a fault other words. */
export const reworded =
  (reword: (message: string) => string) =>
  (ending: Ending): Ending =>
    tellsOfFault(ending) ? { ...ending, message: reword(ending.message ?? '') } : ending;

/** Starts the message of a fault with its object in plain words, such as "on a sub-device: ". */
export const onObject =
  (object: string | undefined) =>
  (ending: Ending): Ending => {
    if (!object || !tellsOfFault(ending)) return ending;
    const citations = ending.citations?.map((one, at) => (at === 0 ? { object, ...one } : one));
    return { ...ending, message: `on ${object}: ${ending.message}`, citations };
  };

/** Runs a judgement as the case of this object, such as `a sub-device`. */
export function about<T>(object: string | undefined, judge: () => T): Promise<Awaited<T>> {
  return changing(judge, (ending) => within(object, onObject(object)(ending)));
}

/** Runs a judgement as a case that differs so from the plain one, which tells two bugs of one check apart. */
export function departing<T>(departure: Departure | undefined, judge: () => T): Promise<Awaited<T>> {
  return changing(judge, (ending) => (tellsOfFault(ending) ? { departure, ...ending } : ending));
}

/** Tells a failure what sets it off, and each ending on which devices its object can be made. */
export function asItsCase(
  { departure, when }: Pick<Ending, 'departure' | 'when'>,
  judge: () => unknown,
): Promise<void> {
  const claiming = (ending: Ending): Ending => {
    const [first, ...others] = ending.citations ?? [];
    if (!first || !when) return { ...ending, when };
    return { ...ending, citations: [{ ...first, when: allOf(first.when, when) }, ...others] };
  };
  return changing(() => together([() => departing(departure, judge)]), claiming);
}

export const asAdvice = (ending: Ending): Ending =>
  ending.status === 'FAIL' ? { ...ending, status: 'WARN' } : ending;

/** Runs a judgement whose failure is only a warning, unless `isAdvice` is false. */
export async function advise(judge: () => unknown, isAdvice = true): Promise<void> {
  const endings = await judged(judge);
  return conclude(isAdvice ? endings.map(asAdvice) : endings);
}

/** Runs a judgement of what the specification leaves undefined: whatever goes wrong, even a crash, is a warning. */
export async function leftOpen(judge: () => unknown): Promise<void> {
  return conclude(
    (await judged(judge)).map((one) => (isFault(one.status) ? { ...one, status: 'WARN' } : one)),
  );
}

/** Runs work that a check only builds on. A fault there is another check's finding, and leaves this one UNRESOLVED. */
export function setUp<T>(work: () => Promise<T>): Promise<T> {
  return changing(work, (ending) =>
    isFault(ending.status)
      ? { ...ending, status: 'UNRESOLVED', message: `could not be set up: ${ending.message}` }
      : ending,
  );
}
