import type { Vocabulary } from '../lit/expression.ts';
import type { Diagnosis } from '../report/failure.ts';
import type { Citation, DeviceRecord, FeatureList } from '../report/model.ts';
import type { Ledger } from './ledger.ts';

/** The names that `REQUIRES:` lines and rules can test on one platform or device. */
export interface Features extends Vocabulary {
  /** Whether the name means anything here, so that a misspelt one can be refused. */
  knows(name: string): boolean;
  /** Where its driver runs, as Node names systems. */
  system?: string;
  /** The queries that a comparison can name. */
  queryNames?(): string[];
  /** The queries whose answers decide a feature. */
  queriesBehind?(feature: string): string[];
  /** The ids of the checks of the failed queries that leave an expression open. */
  blockers(expression: string): string[];
  /** Whether this host, and not the driver, decides it. */
  followsHost(name: string): boolean;
  /** The features that a query's answer alone decides. A list of names decides none as a whole. */
  decidedBy(citation: Citation): string[];
  list(): FeatureList;
}

/** A platform or device, live or saved, that suites can be run on. */
export interface Subject {
  record: DeviceRecord;
  features: Features;
  platform?: Subject;
  /** Why its driver never started. */
  startFailure?: string;
  /** Fills the record's values, but for the queries that the skipped result ids name. */
  takeInventory(skippedIds: ReadonlySet<string>): Promise<void>;
  ledger: Pick<Ledger, 'hasGaps' | 'isReplay' | 'isAwaiting' | 'drained'>;
  /** What went wrong in the observation that a verdict cites. `when` is the condition of its rule. */
  diagnose(citation: Citation, when?: string): Diagnosis;
  /** Whether a failure, under these conditions, may follow from names that were cut off a pasted list. */
  restsOnOpenEnd?(citations: Citation[], conditions: string[]): boolean;
  /** Why a shell test that failed with this output says nothing of the driver, if that is so. */
  whyUntestable?(output: string): string | undefined;
  /** What `%{run}` and its like stand for in shell commands. A saved subject has none. */
  substitutions?: Record<string, string>;
}
