import type { Finding } from '../findings/model.ts';
import type { DeviceRecord, Status, Value } from '../model.ts';
import type { NamedReport } from '../results.ts';

/** Worst first. These are also the words that `--fail-on` takes. */
export const KIND_TITLES = {
  failures: 'New failures',
  losses: 'Lost capabilities',
  fixes: 'Fixes',
  gains: 'Gains',
  changes: 'Other changes',
  host: 'Changes that may follow from the host',
} as const;
export type ChangeKind = keyof typeof KIND_TITLES;
export const KINDS = Object.keys(KIND_TITLES) as ChangeKind[];

export interface Diff {
  old: string;
  new: string;
  /** The kinds that count as a regression. */
  failOn: ChangeKind[];
  /** Changes with one cause count once. */
  regressions: number;
  /** Why the comparison cannot be trusted to be whole. Any entry means exit status 2. */
  problems: string[];
  /** What was not compared, and why. */
  notes: string[];
  pairs: PairDiff[];
}

/** A comparison in progress. */
export interface Comparison {
  old: NamedReport;
  new: NamedReport;
  notes: Set<string>;
  /** What only one report has, and how much both have. */
  tally: { oldChecks: number; newChecks: number; queries: number; compared: number };
}

export type Side = Pick<DeviceRecord, 'id' | 'backend' | 'kind' | 'name' | 'version' | 'platform'>;

/** A device or platform in both reports, or one that only one of them has. */
export interface PairDiff {
  old?: Side;
  new?: Side;
  changes: Change[];
  /** The changed checks, told as bugs. They count for nothing of their own. */
  findings?: FindingChange[];
}

export const FINDING_STATES = ['new', 'changed', 'fixed'] as const;

export interface FindingChange extends Pick<Finding, 'id' | 'title' | 'severity' | 'results'> {
  state: (typeof FINDING_STATES)[number];
  /** Of a changed one. */
  was?: Pick<Finding, 'title' | 'severity' | 'results'>;
}

export type Change = CheckChange | AnswerChange | MembersChange | PresenceChange;

export interface CheckChange {
  kind: ChangeKind;
  about: 'check';
  id: string;
  /** Absent where a report has no such check, though its run would have included it. */
  old?: Status;
  new?: Status;
  /** Of a check that fails on both sides, in different ways. */
  marks?: { old: string; new: string };
  /** It fails in cases that could not be judged before. */
  isUncovered?: boolean;
  /** The features for want of which it does not apply on one side. */
  needs?: string;
  /** From the side that did not pass. */
  message?: string;
  link?: string;
}

export type ComparedValue =
  { state: 'value'; value: Value } | { state: 'failed'; error: string } | { state: 'absent' };

export interface AnswerChange {
  kind: ChangeKind;
  about: 'answer';
  query: string;
  /** What its numbers count. */
  unit?: string;
  old: ComparedValue;
  new: ComparedValue;
}

/** A change in a list or a bit field, or in `features` or `image formats`. */
export interface MembersChange {
  kind: ChangeKind;
  about: 'members';
  query: string;
  removed: string[];
  added: string[];
  revised: { name: string; old: string; new: string }[];
}

export interface PresenceChange {
  kind: ChangeKind;
  about: 'presence';
  message: string;
}
