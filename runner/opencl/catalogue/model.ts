/** The shapes that the build gives to schemas/opencl. docs/catalogue.md describes the `x-` keywords. */
import type { QueryTraits } from '../../report/traits.ts';

export type Form =
  | 'unsigned'
  | 'signed'
  | 'bool'
  | 'enum'
  | 'flags'
  | 'version'
  | 'text'
  | 'binary'
  | 'bytes'
  | 'name'
  | 'handle'
  | 'string-pointer'
  | 'property'
  | 'struct';

export interface TypeEntry {
  form: Form;
  width?: number | 'pointer';
  /** Names with their values, as decimal or hexadecimal text. */
  members?: Record<string, string>;
  /** A struct's field names with their types' names, in order. */
  fields?: Record<string, string>;
}

/** A JSON Schema that was compiled at build time. */
export interface Constraint {
  /** Its index among the generated validators. */
  validator: number;
  /** What it allows, in words. */
  allowed: string;
}

export interface Limit extends Constraint {
  when?: string;
  /** Where this holds, breaking the limit is a warning. */
  advisory?: string;
  covers: string[];
  minimum?: number;
  /** The name of the user's file that added it to a query of ours. */
  source?: string;
}

export interface Query extends QueryTraits {
  name: string;
  /** The name of its schema file, such as `device`. */
  object: string;
  entryPoint: string;
  value: number;
  aliases: string[];
  /** The features with which a driver must answer. */
  when: string;
  /** Where this holds, no published text binds the answer, so a fault in it is a warning. */
  advisory?: string;
  /** The requirements that its type and its answering cover. */
  covers?: string[];
  /** Outside of this, the answer's bytes are unspecified. */
  definedWhen?: string;
  /** Why infocheck cannot ask it. */
  unaskable?: string;
  /** Such as `cl_uint`, `size_t[]` or `size_t[3]`. */
  type: string;
  /** Another size that its answer may have, where no text fixes its type. */
  otherSize?: number;
  /** Such as `bytes` or `MHz`. */
  unit?: string;
  /** The signature of a vendor's entry point. */
  prototype?: string;
  link: string;
  schema: Constraint;
  limits: Limit[];
}

/** What an extension's text promises, beside the queries that name it. */
export interface Extension {
  name: string;
  /** Its page, if the API specification does not describe it. */
  link?: string;
  /** Feature expressions that must all hold. */
  needs?: string[];
  /** Where this holds, an unmet need is a warning. */
  needsAdvisory?: string;
  /** The requirements that its needs cover. */
  covers?: string[];
  /** Its functions, by the features with which they are due. */
  functions?: Record<string, string[]>;
  /** It changes OpenCL C, so the compiler defines its name. */
  macro?: boolean;
  /** Where this holds, a missing macro is a warning. */
  macroAdvisory?: string;
}

export interface FeatureEntry {
  description: string;
  query?: string;
  validator?: number;
  otherwise?: string;
  /** Where this holds, a dump that lacks the query's answer means that the feature is absent. */
  absentFromDumps?: string;
}

export interface OpenclCatalogue {
  queries: Query[];
  features: Record<string, FeatureEntry>;
  versions: string[];
  extensions: Extension[];
  languageFeatures: string[];
}
