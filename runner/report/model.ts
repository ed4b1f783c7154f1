/** The JSON report, which is also the recording that `--from` and `diff` read. See schemas/report.json. */

import type { Value } from '../catalogue/value.ts';

export type { Value };

export const REPORT_FORMAT = 1;

export const BACKENDS = ['opencl', 'sycl'] as const;
export type BackendName = (typeof BACKENDS)[number];

export const DEVICE_TYPES = ['cpu', 'gpu', 'accelerator', 'custom'] as const;
export type DeviceType = (typeof DEVICE_TYPES)[number];

export const EXPECTED_STATUSES = ['PASS', 'WARN', 'UNSUPPORTED', 'XFAIL'] as const;
export const FAILING_STATUSES = ['FAIL', 'CRASH', 'TIMEOUT', 'XPASS', 'UNRESOLVED'] as const;
export const STATUSES = [...EXPECTED_STATUSES, ...FAILING_STATUSES] as const;
export type Status = (typeof STATUSES)[number];

export function failsTheRun(status: Status): boolean {
  return (FAILING_STATUSES as readonly Status[]).includes(status);
}

/** What a baseline can say of a check. */
export const LISTINGS = ['FAIL', 'CRASH', 'TIMEOUT', 'UNRESOLVED', 'PASS', 'FLAKE', 'SKIP'] as const;
export type Listing = (typeof LISTINGS)[number];

export interface Report {
  format: typeof REPORT_FORMAT;
  /** The version of infocheck that wrote the report. */
  version: string;
  /** False after an interruption, or when shards are missing from a merge. */
  complete: boolean;
  /** Why the run could not test all that it was asked to. Any entry means exit status 2. */
  problems: string[];
  selection: Selection;
  seconds: number;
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
}

/** A device, a platform, or the host, which owns the results of files that use no device. */
export interface DeviceRecord {
  id: string;
  backend: BackendName | 'host';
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
  host?: Host;
  /** A merge kept this apart from the record of a worker that ran the other shards. */
  partial?: boolean;
  values: Record<string, Value>;
  /** Bit fields of which a dump shows only some bits. They are judged, and never compared. */
  partialValues?: Record<string, Value>;
  /** Queries that gave no value, with the error's name, `CRASH` or `TIMEOUT`. In neither map: not asked. */
  errors: Record<string, string>;
  /** What was called and what came back, by key. Each backend has its own shape. */
  evidence: Record<string, unknown>;
  measurements?: Measurement[];
  /** What the driver printed. */
  output?: string;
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
}

export interface Result {
  id: string;
  device: string;
  status: Status;
  /** The check's own status, where a baseline or an `XFAIL:` line changed it. */
  actual?: Status;
  /** What the baseline said of the check. */
  listed?: Listing;
  message?: string;
  link?: string;
  /** The evidence behind a result that is not a pass. */
  citations?: Citation[];
  /** What a file's shell commands printed. */
  output?: string;
}

/** One observation that a verdict rests on. A fault lasts for as long as all of its citations hold. */
export interface Citation {
  /** A key in the device's `evidence`. */
  step: string;
  /** Which of a query's calls. */
  call?: string;
  facet: 'survival' | 'status' | 'size' | 'value' | 'guard' | 'written' | 'terminator' | 'bytes';
  /** With it, the citation holds while this is violated; without it, while the facet is as recorded. */
  expected?: Expectation;
}

export type Expectation =
  | { oneOf: Value[] }
  | { noneOf: Value[] }
  | { atLeast: number }
  | { atMost: number }
  | { multipleOf: number }
  | { relation: '==' | '!=' | '>=' | '<=' | '>' | '<'; other: Citation };
