/** One query of one device, with what a comparison or a dump must know of it. */
export interface Reading {
  /** Its own name, where an alias was asked for. */
  query: string;
  /** It is the platform that answers it. */
  isOfPlatform?: boolean;
  /** Absent where it was not captured. */
  value?: unknown;
  /** What the driver gave in place of a value. */
  error?: string;
  /** The features that the device lacks, without which it has no such query. */
  needs?: string;
  /** Such as `bytes` or `MHz`. */
  unit?: string;
  /** Of the value, or of each entry of a list. Without it, the value shows its kind. */
  kind?: Kind;
  isList?: boolean;
  /** The names that the value or an entry can be. */
  members?: string[];
  /** The value is a list written as text, with this between its entries. */
  separator?: string;
  /** The bits that the value may have, although a dump does not show them. */
  hidden?: string[];
}

export type Kind = 'number' | 'boolean' | 'version' | 'text' | 'name' | 'struct';
