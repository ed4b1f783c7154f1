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

export interface SyclCatalogue {
  descriptors: Descriptor[];
  /** By type: each enumerator, with its name in OpenCL or null. */
  enums: Record<string, Descriptor['enumerators']>;
  /** Each type's name in C++. */
  types: Record<string, string>;
  /** The aspects that are not SYCL's own, with the feature that adds each. */
  extensionAspects: Record<string, string>;
}
