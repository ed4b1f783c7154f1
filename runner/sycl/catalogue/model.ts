/** The shapes that the build gives to schemas/sycl. docs/sycl-suites.md describes the `x-` keywords. */
import type { Constraint } from '../../opencl/catalogue/model.ts';
import type { QueryTraits } from '../../report/traits.ts';

export interface DescriptorLimit extends Constraint {
  when?: string;
  advisory?: boolean;
  /** The only revision of SYCL 2020 that has it. */
  revision?: number;
  /** Its JSON Schema, from which a reproducer's condition is written. */
  schema: Record<string, unknown>;
}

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

export interface Descriptor extends QueryTraits {
  name: string;
  /** Its namespace within `sycl::info`. */
  object: string;
  /** Its own name in C++. */
  cpp: string;
  /** What the call takes after the usual arguments. */
  arguments?: string;
  /** Its return type, as C++ spells it. */
  type: string;
  /** The name in types.json of its type, or of its elements' type. */
  element: string;
  link?: string;
  validator: number;
  limits: DescriptorLimit[];
  /** The features with which it has an answer. */
  when?: string;
  /** What a root device throws, and with which features. */
  throws?: { when: string; code: string };
  sinceRevision?: number;
  /** The feature that adds it to SYCL: a feature-test macro, or `dpcpp`. */
  extension?: string;
  /** No released specification binds it, so its checks at worst warn. */
  advisory?: boolean;
  opencl?: Counterpart;
}

export interface SyclCatalogue {
  descriptors: Descriptor[];
  /** By type: each enumerator, with its name in OpenCL or null. */
  enums: Record<string, Record<string, string | null>>;
  /** Each type's name in C++. */
  types: Record<string, string>;
  /** The aspects that are not SYCL's own, with the feature that adds each. */
  extensionAspects: Record<string, string>;
}
