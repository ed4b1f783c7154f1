/** One case of a sweep: its name, its words, and how it differs from the plain one. */
import type { Departure } from '../verdict.ts';
import { operationNamed, startOf, stateAfter, type Combination, type Planned } from './plan.ts';
import type { Tables } from './tables.ts';

export interface Case<Way, Arguments = object> extends Planned<Way> {
  args: Combination<Arguments>;
  /** Every query is also asked before the last operation, since a driver may keep an answer for too long. */
  isAskedBefore?: boolean;
}

/** No name of a case has all the values of another, so a baseline can tell any two apart. */
export function historyValues({ operations, isAskedBefore }: Case<unknown, unknown>): string[] {
  const [last, earlier] = [operations.at(-1), operations.slice(0, -1)];
  if (!last) return ['new'];
  const before = isAskedBefore ? [...earlier, 'queries'] : earlier;
  return [before.length > 0 ? `after-${before.join('-')}` : 'first', last];
}

/** A case that is asked before its last operation may die there, and then has tried none of its values. */
export const valuesTriedBy = (caseName: string): string[] =>
  caseName.includes('-queries.') ? [caseName] : caseName.split('.');

export function valuesOf<Way, State>(tables: Tables<Way, State>, one: Case<Way, unknown>): string[] {
  return [...one.way.values, ...(tables.operations ? historyValues(one) : []), ...one.args.values];
}

/** The features that it needs. */
export function conditionsOf<Way, State>(tables: Tables<Way, State>, one: Case<Way, unknown>): string[] {
  const ofOperations = one.operations.flatMap((name) => operationNamed(tables, name).when ?? []);
  return [...one.way.conditions, ...one.args.conditions, ...ofOperations];
}

export function finalState<Way, State>(tables: Tables<Way, State>, { way, operations }: Planned<Way>): State {
  let state = startOf(tables, way.fields);
  for (const name of operations) state = stateAfter(operationNamed(tables, name), state, way.fields);
  return state;
}

const inWords = (names: string[], joint: string): string =>
  names.join(joint).replace(/(?<!sub|SPIR|work|fine)-/g, ' ');

export function describeCase(
  noun: string,
  { way, operations, args, isAskedBefore }: Case<unknown, unknown>,
): string {
  const steps = isAskedBefore ? operations.toSpliced(-1, 0, 'every-query') : operations;
  return [
    noun,
    way.unusual.length > 0 && ` (${inWords(way.unusual, ', ')})`,
    steps.length > 0 && ` after "${inWords(steps, '", then "')}"`,
    args.unusual.length > 0 && `, asked ${inWords(args.unusual, ' and ')}`,
  ]
    .filter(Boolean)
    .join('');
}

export function departureOf<Way, State>(tables: Tables<Way, State>, one: Case<Way, unknown>): Departure {
  const { way, args, operations, isAskedBefore } = one;
  const last = operations.slice(-1).map((name) => operationNamed(tables, name).kind ?? 'operation');
  // An operation that is repeated counts anew.
  const steps = operations.map((name, at) => (operations.indexOf(name) < at ? `${name} ${at}` : name));
  return {
    rows: [...way.unusual, ...args.unusual, ...steps, ...(isAskedBefore ? ['asked before'] : [])],
    trigger: [...way.varied, ...args.varied, ...last],
  };
}
