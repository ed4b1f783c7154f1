/** The three tables of a sweep: the ways to make an object, the operations on it, and the arguments of its queries. */
import type { Dimensions, OperationRules, Tables } from '../../../core/suite/sweep/tables.ts';
import type { FunctionName } from '../../functions.ts';
import type { Made, Specimen } from '../checks/specimens.ts';
import type { Handle } from '../handle.ts';
import type { History } from './history.ts';

export interface Operation<Way, State> extends OperationRules<Way, State> {
  /** Makes its calls with `object.call`. One that makes a new object, such as a clone, sets `object.handle`. */
  perform(object: History<Way, State>): unknown;
}

export interface ObjectTables<Way, State = object> extends Tables<Way, State> {
  /** Makes its calls with `object.call`. */
  make(object: History<Way, State>): Handle | Promise<Handle>;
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
