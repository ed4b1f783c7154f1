/** How the name of a case tells its history. */

/** No name of a case has all the values of another, so a baseline can tell any two apart. */
export function historyValues(operations: string[], isAskedBefore = false): string[] {
  const [last, earlier] = [operations.at(-1), operations.slice(0, -1)];
  if (!last) return ['new'];
  const before = isAskedBefore ? [...earlier, 'queries'] : earlier;
  return [before.length > 0 ? `after-${before.join('-')}` : 'first', last];
}

/** A case that is asked before its last operation may die there, and then has tried none of its values. */
export const valuesTriedBy = (caseName: string): string[] =>
  caseName.includes('-queries.') ? [caseName] : caseName.split('.');
