/** The shapes that the build gives to schemas/opencl. docs/catalogue.md describes the `x-` keywords. */
import type { Entry } from '../../schemas/entries.ts';

export type { Limit } from '../../schemas/entries.ts';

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

export interface Query extends Entry {
  entryPoint: string;
  value: number;
  aliases: string[];
  when: string;
  link: string;
  /** Outside of this, the answer's bytes are unspecified. */
  definedWhen?: string;
  /** Why infocheck cannot ask it. */
  unaskable?: string;
  /** Another size that its answer may have, where no text fixes its type. */
  otherSize?: number;
  /** The signature of a vendor's entry point. */
  prototype?: string;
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
