import { closest, distance } from 'fastest-levenshtein';

/** `; did you mean X?` when one of the candidates is near, else nothing. */
export function suggestion(mistyped: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return '';
  const nearest = closest(mistyped, candidates);
  return distance(mistyped, nearest) <= Math.max(2, mistyped.length / 3) ? `; did you mean ${nearest}?` : '';
}
