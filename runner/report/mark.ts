/**
 * A mark says which fault a result has, in a form that is the same on every host: `wrong-size`,
 * `accepted@half/one-short`, `refused:INVALID_VALUE@clCreateBuffer`. `+` joins several faults.
 */
import { FAULTS, type Failure } from './failure.ts';

/** Each fault with the places where it shows. The empty place is the call that the result's id names. */
type Places = Map<string, Set<string>>;

/** More places than this are only counted, as in `@12x`. */
const MOST_NAMED = 8;
const COUNT = /^\d+x$/;
const WORD = /^([a-z-]+)(?::[\w.-]+)?(?:@[\w.-]+(?:\/[\w.-]+)*)?$/;

function plain(text: string): string {
  return text.replace(/[^\w.-]+/g, '_').slice(0, 80);
}

function add(places: Places, fault: string, place: string): void {
  places.set(fault, (places.get(fault) ?? new Set()).add(place));
}

function placesIn(...marks: string[]): Places {
  const places: Places = new Map();
  for (const word of marks.flatMap((mark) => mark.split('+'))) {
    const [fault = '', list = ''] = word.split('@');
    for (const place of list.split('/')) add(places, fault, place);
  }
  return places;
}

function countOf(places: Set<string>): number {
  return Math.max(places.size, ...[...places].filter((place) => COUNT.test(place)).map(parseFloat));
}

function markText(places: Places): string {
  const words = [...places].flatMap(([fault, where]) => {
    const counts = [...where].filter((place) => COUNT.test(place)).map(parseFloat);
    if (counts.length > 0) return `${fault}@${Math.max(...counts)}x`;
    if (where.size > MOST_NAMED) return `${fault}@${where.size}x`;
    const named = [...where].filter(Boolean).sort();
    return [...(where.has('') ? [fault] : []), ...(named.length > 0 ? [`${fault}@${named.join('/')}`] : [])];
  });
  return words.sort().join('+');
}

/** Leaves out a query or function that the result's id already names. */
export function markOf(failures: Failure[], id = ''): string {
  const places: Places = new Map();
  for (const { fault, error, call, query = call, shape } of failures) {
    const parts = [query && !id.split('/').includes(query) && query.replace(/^CL_/, ''), shape];
    const kind = error ? `${fault}:${plain(error.replace(/^CL_/, ''))}` : fault;
    add(places, kind, plain(parts.filter(Boolean).join('.')));
  }
  return markText(places);
}

export function isMark(text: string): boolean {
  return text.split('+').every((word) => FAULTS.some((fault) => fault === WORD.exec(word)?.[1]));
}

/** Whether `seen` holds no fault beyond those of `known`. A mark that is absent cannot tell, and agrees. */
export function isWithinMark(seen: string | undefined, known: string | undefined): boolean {
  if (!seen || !known || seen === known) return true;
  const allowed = placesIn(known);
  return [...placesIn(seen)].every(([fault, places]) => {
    const others = allowed.get(fault) ?? new Set();
    const isCounted = [...others].some((place) => COUNT.test(place));
    return isCounted ? countOf(places) <= countOf(others) : [...places].every((place) => others.has(place));
  });
}

/** The least mark that holds all of these. */
export function joinMarks(marks: (string | undefined)[]): string | undefined {
  return markText(placesIn(...marks.filter((mark): mark is string => Boolean(mark)))) || undefined;
}
