/** What a SYCL record's evidence holds. Its keys are `OBJECT/QUESTION`, such as `queue/queue::device`. */
import type { Value } from '../report/model.ts';
import type { Death, Unanswered } from '../core/evidence.ts';

/** The question that only makes its object. */
export const MAKE = 'make';

/** Where OpenCL lists the native handle of a platform or device. */
export const OPENCL_PLACE = 'opencl-place';

/** Asked of a platform or device about a class: this, then the class's name. */
export const DECLARES_BACKEND_INFO = 'declares-get_backend_info:';

/** The key that says whether an OpenCL device of the same model was found for a device on another backend. */
export const HAS_COUNTERPART = 'opencl/found';

/** Stands for an object in the keys of the same device's OpenCL answers. */
export const OPENCL = 'opencl';

/** Stands for an object in the keys of functions that belong to none. */
export const NAMESPACE = 'sycl';

/** Starts what the probe's own code throws when it cannot bring about the state that it was to ask in. */
export const NOT_JUDGED = 'not judged: ';

/** Something to ask of one of the probe's objects. */
export interface Question {
  object: string;
  question: string;
  /** The key of the function that answers it or that makes the object, and its arguments. */
  call?: string;
  args?: Value[];
  /** Its answer may differ between two runs. */
  volatile?: boolean;
}

export interface Outcome extends Unanswered {
  value?: Value;
  /** Such as `errc::invalid` or `std::exception`. */
  thrown?: string;
  /** The exception's own words, or why it is absent. */
  message?: string;
  /** The implementation does not declare it. */
  absent?: boolean;
}

/** The spellings of the type that a call returns, with a descriptor's `return_type` or whether a function is `noexcept`. */
export interface Types {
  returned: string[];
  declared?: string[];
  isNoexcept?: boolean;
}

/** What its headers say. */
export interface Implementation {
  /** Such as `DPC++ 20260112`. */
  implementation: string;
  /** The compiler can build kernels. */
  hasSourceKernels: boolean;
  /** Its feature-test macros, with their values. */
  macros: Record<string, number>;
}

/** The probe's first line. */
export interface PlatformList {
  /** The aspects that it has names for, its own included. */
  aspects: string[];
  platforms: { backend: string; deviceCount: number }[];
}

/** What a platform's record holds about the runtime's start. */
export interface StartUp extends Partial<Implementation> {
  aspects?: string[];
  backend?: string;
  deviceCount?: number;
  /** The library of the one OpenCL driver that its process was shown. */
  driver?: string;
  /** Why the runtime listed no platform of this driver. */
  failure?: string;
  death?: Death;
}

export function keyOf(object: string, question: string): string {
  return `${object}/${question}`;
}

export function splitKey(key: string): [object: string, question: string] {
  const at = key.indexOf('/');
  return [key.slice(0, at), key.slice(at + 1)];
}

/** The descriptor or function whose types a question asks for, if it does. */
export function typeAskedBy(question: string): string | undefined {
  return /^type\((.*)\)$/.exec(question)?.[1];
}

/** The symbol that the headers declare and no library defines, if the call ended for lack of it. */
export function undefinedSymbolIn({ death }: Outcome): string | undefined {
  return /undefined symbol: (\w+)/.exec(death?.lastWords ?? '')?.[1];
}

/** What stands in a record's `errors` for a descriptor that the implementation lacks. */
export const NOT_DECLARED = 'not declared';

/** The name of what came in place of a value. */
export function errorName(outcome: Outcome): string {
  const { thrown, absent, death } = outcome;
  if (undefinedSymbolIn(outcome)) return 'not defined';
  if (death && death.cause !== 'killed') return death.cause.toUpperCase();
  return thrown ?? (absent ? NOT_DECLARED : 'UNRESOLVED');
}
