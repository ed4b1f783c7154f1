/** Chooses the objects of a sweep. Each differs from the plain one as little as it can, so a new row renames no case. */
import { refuseUnknownName } from '../../../core/suite/names.ts';
import type { Dimensions, ObjectTables, Operation, Row } from './tables.ts';

const MOST_STATES = 200;

/** One row of each dimension. */
export interface Combination<Fields> {
  values: string[];
  /** Those of its values that are not plain. */
  unusual: string[];
  fields: Fields;
  conditions: string[];
}

export interface Planned<Way> {
  way: Combination<Way>;
  operations: string[];
}

export type MayHave = (when: string | undefined) => boolean;

function withRow<Fields>(
  { values, unusual, fields, conditions }: Combination<Fields>,
  [name, { when, ...more }]: [string, Row<Fields>],
  isPlain: boolean,
): Combination<Fields> {
  return {
    values: [...values, name],
    unusual: isPlain ? unusual : [...unusual, name],
    fields: { ...fields, ...more },
    conditions: when ? [...conditions, when] : conditions,
  };
}

/** Every combination of the rows that are wanted, the plainest first. */
export function combinations<Fields>(
  dimensions: Dimensions<Fields>,
  isWanted: (name: string, row: Row<Fields>, rows: string[]) => boolean,
): Combination<Fields>[] {
  let all: Combination<Fields>[] = [{ values: [], unusual: [], fields: {} as Fields, conditions: [] }];
  for (const rows of Object.values(dimensions)) {
    const names = Object.keys(rows);
    const wanted = Object.entries(rows).filter(([name, row]) => isWanted(name, row, names));
    all = all.flatMap((one) => wanted.map((row) => withRow(one, row, row[0] === names[0])));
  }
  return all.sort((a, b) => a.unusual.length - b.unusual.length);
}

export const rowNames = (dimensions: Dimensions<object>): string[] =>
  Object.values(dimensions).flatMap((rows) => Object.keys(rows));

/** The combination that has these rows, and is plain otherwise. */
export function combinationWith<Fields>(
  dimensions: Dimensions<Fields>,
  chosen: string[],
): Combination<Fields> {
  const isChosen = (name: string, _: unknown, rows: string[]): boolean =>
    name === (rows.find((one) => chosen.includes(one)) ?? rows[0]);
  return combinations(dimensions, isChosen)[0] as Combination<Fields>;
}

/** Keeps each item that is the first to meet one of its goals. */
export function covering<T>(items: T[], goalsOf: (item: T) => string[]): T[] {
  const met = new Set<string>();
  return items.filter((item) => {
    const before = met.size;
    for (const goal of goalsOf(item)) met.add(goal);
    return met.size > before;
  });
}

/** Every pair of its values. The empty goal keeps the one combination of a table without dimensions. */
export const pairsOf = ({ values }: Combination<unknown>): string[] => [
  '',
  ...values.flatMap((one, at) => values.slice(at).map((other) => `${one} ${other}`)),
];

export function stateAfter<Way, State>({ effect }: Operation<Way, State>, state: State, way: Way): State {
  return { ...state, ...(typeof effect === 'function' ? effect(state, way) : effect) };
}

export const startOf = <Way, State>(tables: ObjectTables<Way, State>, way: Way): State =>
  tables.start?.(way) ?? ({} as State);

export function operationNamed<Way, State>(
  tables: ObjectTables<Way, State>,
  name: string,
): Operation<Way, State> {
  refuseUnknownName('row or operation', name, Object.keys(tables.operations ?? {}));
  return tables.operations?.[name] as Operation<Way, State>;
}

/** Each operation in each state that this way can reach, by the shortest history. */
function transitions<Way, State>(
  tables: ObjectTables<Way, State>,
  way: Combination<Way>,
  operations: [string, Operation<Way, State>][],
): (Planned<Way> & { from: string })[] {
  const start = startOf(tables, way.fields);
  const keyOfState = (state: State): string =>
    JSON.stringify(
      tables.tellsApart ? tables.tellsApart(state, way.fields) : Object.entries(state as object).sort(),
    );
  const reached = new Map([[keyOfState(start), { state: start, history: [] as string[] }]]);
  const found = [];
  for (const [from, { state, history }] of reached) {
    if (reached.size > MOST_STATES) throw new TypeError(`${tables.noun} has over ${MOST_STATES} states`);
    for (const [name, operation] of operations) {
      if (operation.applies?.(state, way.fields) === false) continue;
      const next = stateAfter(operation, state, way.fields);
      found.push({ way, from, operations: [...history, name] });
      if (!reached.has(keyOfState(next)))
        reached.set(keyOfState(next), { state: next, history: [...history, name] });
    }
  }
  return found;
}

/** Every pair of ways, and every operation in every state and with every way. The shortest histories come first. */
export function planObjects<Way, State>(tables: ObjectTables<Way, State>, mayHave: MayHave): Planned<Way>[] {
  const valid = combinations(tables.ways, (_, { when }) => mayHave(when)).filter(
    ({ fields }) => tables.allows?.(fields) !== false,
  );
  const ways = covering(valid, pairsOf);
  const operations = Object.entries(tables.operations ?? {}).filter(([, { when }]) => mayHave(when));
  const histories = ways
    .flatMap((way) => transitions(tables, way, operations))
    .sort((a, b) => a.operations.length - b.operations.length);
  const chosen = covering(histories, ({ way, from, operations }) =>
    [from, ...way.values].map((circumstance) => `${operations.at(-1)} ${circumstance}`),
  );
  const isOnTheWay = ({ way, operations }: Planned<Way>): boolean =>
    chosen.some((one) => one.way === way && operations.every((name, at) => one.operations[at] === name));
  return [...ways.map((way) => ({ way, operations: [] })), ...histories.filter(isOnTheWay)];
}
