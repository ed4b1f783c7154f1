import type { Failure } from '../report/failure.ts';
import type { Citation, DeviceRecord, FeatureList } from '../report/model.ts';
import type { Ledger } from './ledger.ts';

/** The names that `REQUIRES:` lines and rules can test on one platform or device. */
export interface Features {
  /** Undefined when the answer that would tell is missing. */
  has(name: string): boolean | undefined;
  /** Whether the name means anything here, so that a misspelt one can be refused. */
  knows(name: string): boolean;
  /** Every name that is worth suggesting or matching with a pattern. */
  vocabulary(): string[];
  list?(): FeatureList;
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
  ledger: Pick<Ledger, 'hasGaps' | 'isReplay' | 'isAwaiting' | 'drained'>;
  /** What went wrong in the observation that a verdict cites. */
  failureIn(citation: Citation): Failure;
  /** Why a shell test that failed with this output says nothing of the driver, if that is so. */
  whyUntestable?(output: string): string | undefined;
  /** What `%{run}` and its like stand for in shell commands. A saved subject has none. */
  substitutions?: Record<string, string>;
}
