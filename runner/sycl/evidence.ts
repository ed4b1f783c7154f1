/** What a SYCL record's evidence holds. Its keys are `OBJECT/QUESTION`, such as `queue/queue::device`. */
import type { Value } from '../report/model.ts';
import type { Death, Unanswered } from '../core/evidence.ts';

/** The question that only makes its object. */
export const MAKE = 'make';

/** Stands for an object in the keys of the same device's OpenCL answers. */
export const OPENCL = 'opencl';

/** Something to ask of one of the probe's objects. */
export interface Question {
  object: string;
  question: string;
  /** Its answer may differ between two runs. */
  volatile?: boolean;
}

export interface Outcome extends Unanswered {
  value?: Value;
  /** Such as `errc::invalid` or `std::exception`. */
  thrown?: string;
  /** The exception's own words. */
  message?: string;
  /** The implementation does not declare it. */
  absent?: boolean;
}

/** The probe's first line. */
export interface Greeting {
  /** Such as `DPC++ 20260112`. */
  implementation: string;
  /** A SYCL compiler built the probe. */
  hasSourceKernels: boolean;
  /** The aspects that it has names for, its own included. */
  aspects: string[];
  platforms: { backend: string; deviceCount: number }[];
}

/** What a platform's record holds about the runtime's start. */
export interface StartUp extends Partial<Omit<Greeting, 'platforms'>> {
  backend?: string;
  deviceCount?: number;
  /** Why the runtime listed no platform of this driver. */
  failure?: string;
  death?: Death;
}

export function keyOf(object: string, question: string): string {
  return `${object}/${question}`;
}

/** What stands in a record's `errors` for a descriptor that the implementation lacks. */
export const NOT_DECLARED = 'not declared';

/** The name of what came in place of a value. */
export function errorName({ thrown, absent, death }: Outcome): string {
  if (death && death.cause !== 'killed') return death.cause.toUpperCase();
  return thrown ?? (absent ? NOT_DECLARED : 'UNRESOLVED');
}
