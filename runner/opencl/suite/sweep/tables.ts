/** The three tables of a sweep: the ways to make an object, the operations on it, and the arguments of its queries. */
import type { FunctionName } from '../../functions.ts';
import type { Made, Specimen } from '../checks/specimens.ts';
import type { Handle } from '../handle.ts';
import type { History } from './history.ts';

/** One value of a dimension: the fields that it sets, and the devices that have it. */
export type Row<Fields> = Partial<Fields> & { when?: string };

/** Rows by name, for each independent dimension. The first row of each is its plain value. */
export type Dimensions<Fields> = Record<string, Record<string, Row<Fields>>>;

export interface Operation<Way, State> {
  /** A feature expression for the devices that have it. */
  when?: string;
  /** Operations of one kind take one path through a driver, so one of them stands for all with each way. */
  kind?: string;
  /** Whether it is valid in this state. By default it always is. */
  applies?(state: State, way: Way): boolean;
  /** What it changes. An operation without an effect must change no answer. */
  effect?: Partial<State> | ((state: State, way: Way) => Partial<State>);
  /** Makes its calls with `object.call`. One that makes a new object, such as a clone, sets `object.handle`. */
  perform(object: History<Way, State>): unknown;
}

export interface ObjectTables<Way, State = object> {
  /** What messages call it, such as `a program`. */
  noun: string;
  ways: Dimensions<Way>;
  /** Whether these values are valid together. */
  allows?(way: Way): boolean;
  /** Makes its calls with `object.call`. */
  make(object: History<Way, State>): Handle | Promise<Handle>;
  /** The state of a new object, as plain data. */
  start?(way: Way): State;
  /** What makes two states differ enough to try each operation in both. By default, any difference does. */
  tellsApart?(state: State, way: Way): unknown;
  operations?: Record<string, Operation<Way, State>>;
  /** For objects that take much of a device: the function that releases one. They are then made one at a time. */
  release?: FunctionName;
}

/** A case that has result ids of its own. */
export interface NamedCase extends Omit<Specimen, 'name' | 'make'> {
  /** The rows that are not plain, and then its operations in order. */
  is: string[];
}

export interface QueryTables<Way, State = object, Arguments = object> {
  arguments?: Dimensions<Arguments>;
  /** Whether such an object is asked with these arguments. */
  allows?(args: Arguments, state: State, way: Way): boolean;
  /** What to ask, and what it must answer. */
  ask(object: History<Way, State>, args: Arguments): Made | Promise<Made>;
  named?: Record<string, NamedCase>;
}
