import type { DeviceRecord } from '../report/model.ts';

/** The names that `REQUIRES:` lines and rules can test on one platform or device. */
export interface Features {
  /** Undefined when the answer that would tell is missing. */
  has(name: string): boolean | undefined;
  /** Whether the name means anything here, so that a misspelt one can be refused. */
  knows(name: string): boolean;
  /** Every name that is worth suggesting or matching with a pattern. */
  vocabulary(): string[];
}

/** A platform or device, live or saved, that suites can be run on. */
export interface Subject {
  record: DeviceRecord;
  features: Features;
  platform?: Subject;
  /** Why its driver never started. */
  trouble?: string;
  /** Fills the record's values, but for the queries that the skipped result ids name. */
  takeInventory(skippedIds: ReadonlySet<string>): Promise<void>;
  /** Whether it waits for its driver, which has deadlines of its own. */
  isAwaitingDriver?: boolean;
  /** Why a shell test that failed with this output says nothing of the driver, if that is so. */
  whyUntestable?(output: string): string | undefined;
  /** What `%{run}` and its like stand for in shell commands. A saved subject has none. */
  substitutions?: Record<string, string>;
}

export interface Backend {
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
  syclCxx?: string;
  syclRoot?: string;
  /** Only names, types and indices are wanted. */
  listOnly?: boolean;
}
