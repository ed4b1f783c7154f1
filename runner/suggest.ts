import { closest, distance } from 'fastest-levenshtein';

/** `; did you mean X?` when one of the candidates is near, whatever the case of its letters, else nothing. */
export function suggestion(mistyped: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return '';
  const [typed, known] = [mistyped.toLowerCase(), candidates.map((one) => one.toLowerCase())];
  const nearest = closest(typed, known);
  const isNear = distance(typed, nearest) <= Math.max(2, typed.length / 3);
  return isNear ? `; did you mean ${candidates[known.indexOf(nearest)]}?` : '';
}

/** The known name that a new one is most likely a slip for. Names that differ in a number are a family. */
export function nearMiss(name: string, known: string[]): string | undefined {
  const withoutDigits = (text: string): string => text.replace(/\d/g, '');
  const isNear = (one: string): boolean =>
    distance(one.toLowerCase(), name.toLowerCase()) <= 2 && withoutDigits(one) !== withoutDigits(name);
  return known.includes(name) ? undefined : known.find(isNear);
}
