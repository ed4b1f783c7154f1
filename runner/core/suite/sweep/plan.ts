/** Chooses the objects of a sweep. Each differs from the plain one as little as it can, so a new row renames no case. */
import { refuseUnknownName } from '../names.ts';
import type { Dimensions, OperationRules, Tables } from './tables.ts';

const MOST_STATES = 200;
/** Each row of a pair may be valid only with some other, as a pitch is with host memory. */
const MOST_SUPPORTING_ROWS = 2;

/** One row of each dimension. */
export interface Combination<Fields> {
  values: string[];
  /** Those of its values that are not plain. */
  unusual: string[];
  /** The dimensions of those. */
  varied: string[];
  fields: Fields;
  conditions: string[];
}

export interface Planned<Way> {
  way: Combination<Way>;
  operations: string[];
}

export type MayHave = (when: string | undefined) => boolean;

/** A row, with the place of its dimension. */
interface Choice<Fields> {
  dimension: number;
  dimensionName: string;
  name: string;
  isPlain: boolean;
  when?: string;
  fields: Partial<Fields>;
}

const choicesOf = <Fields>(dimensions: Dimensions<Fields>): Choice<Fields>[][] =>
  Object.entries(dimensions).map(([dimensionName, rows], dimension) =>
    Object.entries(rows).map(([name, { when, ...fields }], at) => ({
      dimension,
      dimensionName,
      name,
      isPlain: at === 0,
      when,
      fields: fields as Partial<Fields>,
    })),
  );

const fieldsOf = <Fields>(choices: Choice<Fields>[]): Fields =>
  Object.assign({}, ...choices.map(({ fields }) => fields));

const combinationOf = <Fields>(choices: Choice<Fields>[]): Combination<Fields> => ({
  values: choices.map(({ name }) => name),
  unusual: choices.flatMap(({ name, isPlain }) => (isPlain ? [] : name)),
  varied: choices.flatMap(({ dimensionName, isPlain }) => (isPlain ? [] : dimensionName)),
  fields: fieldsOf(choices),
  conditions: choices.flatMap(({ when }) => when ?? []),
});

/** Each way to take this many rows, of different dimensions. */
function* selections<Fields>(rows: Choice<Fields>[], count: number): Generator<Choice<Fields>[]> {
  if (count === 0) return yield [];
  for (const row of rows) {
    const later = count > 1 ? rows.filter(({ dimension }) => dimension > row.dimension) : [];
    for (const rest of selections(later, count - 1)) yield [row, ...rest];
  }
}

/** For each pair of rows, the plainest valid combination that has it. The plainest of all come first. */
export function pairwise<Fields>(
  dimensions: Dimensions<Fields>,
  mayHave: MayHave,
  allows: (fields: Fields) => boolean = () => true,
): Combination<Fields>[] {
  const available = choicesOf(dimensions).map((rows) => rows.filter(({ when }) => mayHave(when)));
  if (available.some((rows) => rows.length === 0)) return [];
  const base = available.map(([first]) => first as Choice<Fields>);
  const others = available.flatMap((rows) => rows.slice(1));
  const found = new Map<string, Choice<Fields>[]>();
  function complete(pair: Choice<Fields>[]): Choice<Fields>[] | undefined {
    const free = others.filter((row) => pair.every(({ dimension }) => dimension !== row.dimension));
    for (let count = 0; count <= MOST_SUPPORTING_ROWS; count++) {
      for (const support of selections(free, count)) {
        const choices = [...base];
        for (const row of [...pair, ...support]) choices[row.dimension] = row;
        if (allows(fieldsOf(choices))) return choices;
      }
    }
    return undefined;
  }
  for (const pair of selections(available.flat(), Math.min(2, available.length))) {
    const choices = complete(pair);
    if (choices) found.set(String(choices.map(({ name }) => name)), choices);
  }
  return [...found.values()].map(combinationOf).sort((a, b) => a.unusual.length - b.unusual.length);
}

export const rowNames = (dimensions: Dimensions<object>): string[] =>
  Object.values(dimensions).flatMap((rows) => Object.keys(rows));

/** The combination that has these rows, and is plain otherwise. */
export function combinationWith<Fields>(
  dimensions: Dimensions<Fields>,
  chosen: string[],
): Combination<Fields> {
  const choices = choicesOf(dimensions).map(
    (rows) => rows.find(({ name }) => chosen.includes(name)) ?? rows[0],
  );
  return combinationOf(choices as Choice<Fields>[]);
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

export function stateAfter<Way, State>(
  { effect }: OperationRules<Way, State>,
  state: State,
  way: Way,
): State {
  return { ...state, ...(typeof effect === 'function' ? effect(state, way) : effect) };
}

export const startOf = <Way, State>(tables: Tables<Way, State>, way: Way): State =>
  tables.start?.(way) ?? ({} as State);

export function operationNamed<Operation>(
  { operations = {} }: { operations?: Record<string, Operation> },
  name: string,
): Operation {
  refuseUnknownName('row or operation', name, Object.keys(operations));
  return operations[name] as Operation;
}

/** An operation of no stated kind is the only one of its own. */
export function kindOfLast<Way, State>(tables: Tables<Way, State>, operations: string[]): string {
  const name = operations.at(-1) as string;
  return operationNamed(tables, name).kind ?? name;
}

/** Each operation in each state that this way can reach, by the shortest history. */
function transitions<Way, State>(
  tables: Tables<Way, State>,
  way: Combination<Way>,
  operations: [string, OperationRules<Way, State>][],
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

/** Every pair of ways, every operation in every state, and every kind of operation with every way. The shortest histories come first. */
export function planObjects<Way, State>(tables: Tables<Way, State>, mayHave: MayHave): Planned<Way>[] {
  const ways = pairwise(tables.ways, mayHave, tables.allows);
  const operations = Object.entries(tables.operations ?? {}).filter(([, { when }]) => mayHave(when));
  const histories = ways
    .flatMap((way) => transitions(tables, way, operations))
    .sort((a, b) => a.operations.length - b.operations.length);
  const chosen = covering(histories, ({ way, from, operations }) => [
    `${operations.at(-1)} ${from}`,
    ...way.values.map((row) => `${kindOfLast(tables, operations)} ${row}`),
  ]);
  const isOnTheWay = ({ way, operations }: Planned<Way>): boolean =>
    chosen.some((one) => one.way === way && operations.every((name, at) => one.operations[at] === name));
  return [...ways.map((way) => ({ way, operations: [] })), ...histories.filter(isOnTheWay)];
}
