/** The JSON report, which is also the recording that `--from` and `diff` read. See schemas/report.json. */

import type { Citation, Expectation } from './citation.ts';
import type { Exchange, Failure } from './failure.ts';
import type { Reason, Status } from './status.ts';
import type { QueryFacts } from './traits.ts';
import type { Value } from './value.ts';

export type { Citation, Exchange, Expectation, Value };
export * from './status.ts';

export const REPORT_FORMAT = 3;

/** Where a record's evidence says how its driver started. */
export const START_UP_KEY = 'start-up';

export const DEVICE_TYPES = ['cpu', 'gpu', 'accelerator', 'custom'] as const;
export type DeviceType = (typeof DEVICE_TYPES)[number];

/** What a baseline can say of a check. */
export const LISTINGS = ['FAIL', 'CRASH', 'TIMEOUT', 'UNRESOLVED', 'PASS', 'FLAKE', 'SKIP'] as const;
export type Listing = (typeof LISTINGS)[number];

export interface Report {
  format: typeof REPORT_FORMAT;
  /** The version of infocheck that wrote the report. */
  version: string;
  /** `merge` wrote it, and may write over it. */
  merged?: boolean;
  /** False after an interruption, or when shards are missing from a merge. */
  complete: boolean;
  /** Why the run could not test all that it was asked to. Any entry means exit status 2. */
  problems: string[];
  selection: Selection;
  seconds: number;
  /** What a reader must know of each query that the records name, so that it needs no catalogue. */
  queries: Record<string, QueryFacts>;
  schemas?: UserSchema[];
  devices: DeviceRecord[];
  /** Sorted by device, in the order of `devices`, then by id. */
  results: Result[];
}

export interface Selection {
  filter?: string;
  filterOut?: string;
  /** `index` counts from 1. */
  shard?: { index: number; count: number };
  params: Record<string, string>;
  /** The files and folders that were run in place of the bundled suites. */
  paths?: string[];
  /** What `--backend` asked for. */
  backends?: string[];
  /** What `--platform`, `--device` and `--type` asked for. */
  devices?: { platform: string[]; device: string[]; type: DeviceType[] };
  /** The machine's devices that `--platform`, `--device` or `--type` left out. */
  leftOut?: DeviceIdentity[];
  /** The evidence came from `--from`, so an UNSUPPORTED may only mean that the file lacked some. */
  replayed?: boolean;
}

/** What a baseline's section can say about a device. */
export interface DeviceIdentity {
  backend: DeviceRecord['backend'];
  /** The platform's name. */
  platform: string;
  name: string;
  type?: DeviceType;
  version?: string;
  arch?: string;
}

/** A device, a platform, or the host, which owns the results of files that use no device. */
export interface DeviceRecord {
  id: string;
  /** A name in the registry of backends, or `host`. */
  backend: string;
  kind: 'platform' | 'device' | 'host';
  name: string;
  /** The id of a device's platform. */
  platform?: string;
  type?: DeviceType;
  /** `P` or `P:D`, as applications count them. */
  index?: string;
  /** The driver's or runtime's version, for display. */
  version?: string;
  /** Absent when the answers were asked by infocheck itself. */
  importedFrom?: 'clinfo';
  /** Of a platform whose driver `--icd` named and that is not installed: its file name, without the folder. */
  library?: string;
  host?: Host;
  /** As the probe found it. A dump does not tell. */
  abi?: Abi;
  /** A merge kept this apart from the record of a worker that ran the other shards. */
  partial?: boolean;
  values: Record<string, Value>;
  /** Bit fields of which a dump shows only some bits. They are judged, and never compared. */
  partialValues?: Record<string, Value>;
  /** The lists of a paste that may go on past their last names. */
  openEnded?: string[];
  /** Queries that gave no value, with the error's name, `CRASH` or `TIMEOUT`. In neither map: not asked. */
  errors: Record<string, string>;
  /** What was called and what came back, by key. Each backend has its own shape. */
  evidence: Record<string, unknown>;
  features?: FeatureList;
  /** The queries whose answers identify one machine, and were replaced by digests. */
  digested?: string[];
  measurements?: Measurement[];
  /** What the driver printed. */
  output?: string;
}

/** A device's extensions and features, so that a baseline can expect them with no catalogue. */
export interface FeatureList {
  present: string[];
  /** The answers that would tell are missing. */
  unknown?: string[];
  /** This host decides them, whether they are present or not. */
  fromHost?: string[];
  /** Present, but failing checks show the claim to be false. */
  disproved?: string[];
  /** By use, such as `read-only/2d`: the image formats, with spaces between them. A use that is absent was not asked. */
  formats?: Record<string, string>;
}

/** A file of a user's own catalogue entries. Its content is checked when it is used. */
export interface UserSchema {
  name: string;
  schema: Record<string, unknown>;
  /** A merge joined reports of which only some had it. */
  partial?: boolean;
}

/** How the process that held the driver lays out its data. */
export interface Abi {
  /** As Node names architectures: `x64`, `ia32`, `arm64`, `s390x`. */
  arch: string;
  pointerBytes: number;
  byteOrder: 'little' | 'big';
  /** The most bytes to which a struct aligns a field, where that is under 8. */
  mostAlignment?: number;
}

export interface Host {
  os: string;
  arch: string;
  cpu: string;
  cores: number;
  memoryBytes: number;
}

/** A timing or a rate. It never decides a verdict. */
export interface Measurement {
  /** Such as `stream/double/Triad` or `map/1MiB`. */
  name: string;
  unit: string;
  better: 'higher' | 'lower';
  value: number;
  min: number;
  max: number;
  mean: number;
  /** What the suite concluded from it, in words. */
  conclusion?: string;
}

export interface Result {
  id: string;
  device: string;
  status: Status;
  /** The check's own status, where a baseline or an `XFAIL:` line changed it. */
  actual?: Status;
  /** What the baseline said of the check. */
  listed?: Listing;
  /** The comment on the baseline's entry. */
  comment?: string;
  /** Of a result that a baseline made: the feature that it expects and the device lacks. */
  lostFeature?: string;
  message?: string;
  link?: string;
  /** Of UNSUPPORTED. */
  notJudged?: Reason;
  /** The ids of the checks whose failures kept it, or some of its cases, from being judged. */
  blockedBy?: string[];
  /** Of a check that was judged: its cases that were left out or blocked. */
  unjudged?: string[];
  /** An UNSUPPORTED that follows from the run and not from the driver: a parameter, a `Skip`, missing evidence. */
  untested?: boolean;
  /** Of a check that does not apply: the feature expression that does not hold. */
  needs?: string;
  /** Each case that failed or gave a warning. The first is the one that the message tells of. */
  failures?: Failure[];
  /** The failures in a few words, by which a baseline knows the fault that it excuses. */
  mark?: string;
  /** The evidence that the check needs was not captured, so this is the verdict that the report had recorded. */
  notJudgedAgain?: boolean;
  /** The evidence behind a result that is not a pass. */
  citations?: Citation[];
  /** That evidence for people: the calls that were made, with the answers that matter. */
  calls?: Exchange[];
  /** Of a failure or a warning: what the check asks of a driver, and what goes wrong in an application. */
  rule?: string;
  impact?: string;
  /** Of a failure or a warning: the features whose claim makes the rule apply. */
  when?: string;
  /** What a file's shell commands printed. */
  output?: string;
}
