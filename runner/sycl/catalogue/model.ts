/** The shapes that the build gives to schemas/sycl. docs/sycl-suites.md describes the `x-` keywords. */
import type { Entry } from '../../schemas/entries.ts';

/** The OpenCL query that means the same. */
export interface Counterpart {
  query: string;
  /** How its answer becomes SYCL's, where the two differ by more than their enumerators' names. */
  reading?: 'first-name' | 'words' | 'semicolons' | 'as-is' | 'reversed' | 'at-least-one';
  when?: string;
  /** It is a fact of the hardware, on which other backends should agree with OpenCL too. */
  hardware?: boolean;
  /** SYCL leaves the implementation free to differ. */
  advisory?: boolean;
}

export interface Descriptor extends Entry {
  /** Its own name in C++. */
  cpp: string;
  /** What the call takes after the usual arguments. */
  arguments?: string;
  /** For an enumeration or a list of one: each enumerator, with its name in OpenCL or null. */
  enumerators?: Record<string, string | null>;
  /** What a root device throws, and with which features. */
  throws?: { when: string; code: string };
  sinceRevision?: number;
  /** The feature that adds it to SYCL: a feature-test macro, or `dpcpp`. */
  extension?: string;
  opencl?: Counterpart;
}

/** One overload of a function, or a variable. schemas/sycl/functions.json says how its types are written. */
export interface SyclFunction {
  /** Tells it from all others, such as `platform::get_devices(device_type)`. */
  key: string;
  /** What a suite calls it, such as `get_devices`, `has_property<in_order>` or `device::get_devices`. */
  name: string;
  isMember: boolean;
  /** It is written without a list of arguments. */
  isVariable: boolean;
  /** Its type is checked on constant objects. */
  isConst: boolean;
  isNoexcept: boolean;
  /** Its answer may differ between two runs. */
  isVolatile?: boolean;
  /** A member function's own object comes first. */
  parameters: string[];
  returns: string;
  /** An expression, or statements that end in a `return`. `$0` stands for the first argument. */
  code: string | string[];
  /** The macro without which it is not compiled. */
  needs?: string;
  /** Of a function in the catalogue: what it reports on, and its anchor in the specification. */
  topic?: string;
  link?: string;
  /** Of `get_info` and its like. */
  descriptor?: Descriptor;
}

export interface SyclCatalogue {
  descriptors: Descriptor[];
  /** By type: each enumerator, with its name in OpenCL or null. */
  enums: Record<string, Descriptor['enumerators']>;
  /** Each type's name in C++. */
  types: Record<string, string>;
  /** The aspects that are not SYCL's own, with the feature that adds each. */
  extensionAspects: Record<string, string>;
}
