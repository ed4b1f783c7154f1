/** What a backend gives the rest of the runner. `runner/backends.ts` is the registry. */
import type { DeviceRecord, Result } from '../report/model.ts';
import type { QueryFacts } from '../report/traits.ts';
import type { Subject } from './subject.ts';

export interface Backend extends Judging {
  /** Such as `OpenCL`. */
  title: string;
  /** Starts its probes on this machine. */
  open(options: BackendOptions): Promise<Drivers>;
}

/** The part of a backend that needs no driver. */
export interface Judging {
  /** A subject with only a saved record behind it. */
  replay(record: DeviceRecord, platform?: Subject): Subject;
  /** A subject as a suite file sees it. */
  viewOf(subject: Subject): unknown;
  /** The address of an anchor in its specification. */
  linkTo(anchor: string): string;
  factsOf(query: string): QueryFacts | undefined;
  /** Writes a standalone program that shows a fault. */
  reproduce?(fault: FaultToShow): Promise<Reproducer>;
  inWords?: InWords;
  /** Rewrites a record of report format 1, and its results, in place. */
  migrate?(record: DeviceRecord, results: Result[]): void;
}

/** One result, or the results of one finding. */
export interface FaultToShow {
  title: string;
  results: Result[];
  record: DeviceRecord;
  /** The record itself, for a platform's result. */
  platform: DeviceRecord;
}

/** It exits 1 while the fault is there, 0 once the answer is right, and 2 when it cannot tell. */
export interface Reproducer {
  /** The extension of its file. */
  language: 'c' | 'cpp';
  source: string;
  /** Builds and runs it, once it is saved as `repro.c` or `repro.cpp`. */
  command: string;
}

/** Gives a result's message with its objects named, and its evidence as calls and answers. */
export type InWords = (
  result: Pick<Result, 'message' | 'citations'>,
  record: DeviceRecord,
) => Pick<Result, 'message' | 'calls'>;

/** A backend's drivers on one machine, or in one saved report. */
export interface Drivers {
  /** Each platform is followed by its devices. */
  subjects: Promise<Subject[]>;
  /** Why the subjects have no indices. */
  unnumbered?: string;
  /** What to do when there is no device. */
  advice: string;
  /** What the user named that gave no device. */
  shortfalls: string[];
  /** Reasons, found so far, why the run could not test. */
  problems: string[];
  /** Stops every child process, and completes the records. */
  close(): Promise<void>;
}

/** In seconds. */
export interface Deadlines {
  startUp: number;
  query: number;
  /** Builds and every other call. */
  work: number;
}

export interface BackendOptions {
  icds: string[];
  launcher: string[];
  deadlines: Deadlines;
  params: Record<string, string>;
  /** The command that starts the agent, where the drivers are not this process's to load. */
  agent?: string;
  syclFlags?: string;
  syclCxx?: string;
  syclRoot?: string;
  /** Only names, types and indices are wanted. */
  listOnly?: boolean;
}
