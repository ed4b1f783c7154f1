/** What the tables of a sweep hold for every backend: the ways to make an object, and the operations on it. */

/** One value of a dimension: the fields that it sets, and the devices that have it. */
export type Row<Fields> = Partial<Fields> & { when?: string };

/** Rows by name, for each independent dimension. The first row of each is its plain value. */
export type Dimensions<Fields> = Record<string, Record<string, Row<Fields>>>;

export interface OperationRules<Way, State> {
  /** A feature expression for the devices that have it. */
  when?: string;
  /** Operations of one kind take one path through a driver, so one of them stands for all with each way. */
  kind?: string;
  /** Whether it is valid in this state. By default it always is. */
  applies?(state: State, way: Way): boolean;
  /** What it changes. An operation without an effect must change no answer. */
  effect?: Partial<State> | ((state: State, way: Way) => Partial<State>);
}

export interface Tables<Way, State = object> {
  /** What messages call it, such as `a program`. */
  noun: string;
  ways: Dimensions<Way>;
  /** Whether these values are valid together. */
  allows?(way: Way): boolean;
  /** The state of a new object, as plain data. */
  start?(way: Way): State;
  /** What makes two states differ enough to try each operation in both. By default, any difference does. */
  tellsApart?(state: State, way: Way): unknown;
  operations?: Record<string, OperationRules<Way, State>>;
}
