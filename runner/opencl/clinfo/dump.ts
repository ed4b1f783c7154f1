/** A dump between reading and decoding. Every format gives this, with values in the words of `--raw`. */
import type { Query } from '../catalogue/model.ts';
import { findQuery } from '../catalogue/queries.ts';
import { UserError } from '../../errors.ts';

/** Platforms and devices together. */
export const MAX_RECORDS = 1000;

export interface Entry {
  query: Query;
  /** A value, or clinfo's error in its place. Absent where a paste has damaged it. */
  text?: string;
  line: number;
  /** It is a list of names in a text, where nothing marks its end. */
  isOpenEnded?: boolean;
  /** The program never shows this query, so the lack of a value tells nothing. */
  isNeverShown?: boolean;
  /** Only some of the bits were shown. */
  isPartial?: boolean;
  /** It was in quotes, where a paste cannot alter its spaces. */
  isQuoted?: boolean;
}

export interface DumpedPlatform {
  entries: Entry[];
  devices: Entry[][];
  deviceCount?: number;
}

export interface Dump {
  platforms: DumpedPlatform[];
  /** Whether these are one machine's platforms, from its first on. */
  isInOrder: boolean;
  /** What is missing, and where. */
  gaps: string[];
}

const ERROR = /^<[^<>]{0,200}?(?:\b(CL_\w+)(?: size)?)? : error (-?\d{1,9})>/;

/** Reads `<printDeviceInfo:71: get CL_DEVICE_NAME : error -30>`. */
export function errorIn(text: string): { query?: Query; status: number } | undefined {
  const [, name = '', status] = ERROR.exec(text.trimStart()) ?? [];
  return status ? { query: findQuery(name), status: Number(status) } : undefined;
}

export function refuseTooMany(records: number): void {
  if (records > MAX_RECORDS)
    throw new UserError(`it has more platforms and devices than the limit of ${MAX_RECORDS}`);
}
