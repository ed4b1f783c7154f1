import type { Finding } from '../findings/model.ts';
import type { DeviceRecord, Report, Status, Value } from '../model.ts';
import type { DeviceResults } from '../results.ts';

/** Worst first. These are also the words that `--fail-on` takes. */
export const KINDS = ['failures', 'losses', 'fixes', 'gains', 'changes', 'host'] as const;
export type ChangeKind = (typeof KINDS)[number];

export interface Diff {
  old: string;
  new: string;
  /** The kinds that count as a regression. */
  failOn: ChangeKind[];
  regressions: number;
  /** Why the comparison cannot be trusted to be whole. Any entry means exit status 2. */
  problems: string[];
  notes: string[];
  pairs: PairDiff[];
}

export interface DiffSettings {
  failOn: ChangeKind[];
  /** Each is `OLD=NEW`. */
  pairs: string[];
  /** The features that a query's answer claims, which only its backend knows. */
  claimsOf?: (record: DeviceRecord, query: string) => string[];
}

/** A device, a platform or the host, as one of the reports has it. */
export type Side = DeviceResults & { report: Report } & Pick<DiffSettings, 'claimsOf'>;

/** Of the checks and answers of both reports. */
export type Tally = { compared: number; oneSided: number };

export type Label = Pick<DeviceRecord, 'id' | 'backend' | 'kind' | 'name' | 'version' | 'platform'>;

export interface PairDiff {
  old?: Label;
  new?: Label;
  changes: Change[];
  /** The changed checks, told as bugs. They count for nothing of their own. */
  findings?: FindingChange[];
}

export type FindingChange = Omit<Finding, 'state'> & { state: 'new' | 'changed' | 'fixed' };

export type Change = { kind: ChangeKind } & (CheckChange | AnswerChange | MembersChange | PresenceChange);

export interface CheckChange {
  about: 'check';
  id: string;
  old?: Status;
  new: Status;
  /** Of a check that fails on both sides, in different ways. */
  marks?: { old: string; new: string };
  /** It fails in cases that were not judged before. */
  isUncovered?: boolean;
  message?: string;
  link?: string;
}

export type Answer = { state: 'value'; value: Value } | { state: 'failed'; error: string };

type AnswerChange = { about: 'answer'; query: string; unit?: string; old: Answer; new: Answer };

/** In a list or a bit field, or in `features` or `image formats`. */
export interface MembersChange {
  about: 'members';
  query: string;
  removed: string[];
  added: string[];
  revised: { name: string; old: string; new: string }[];
}

type PresenceChange = { about: 'presence'; message: string };
