/** A finding is one bug: the results that a maintainer would fix in one place. */

/** Worst first. */
export const SEVERITIES = ['crash', 'wrong-answer', 'wrong-error', 'warning'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Finding {
  /** Like a result's id, it is the same on every device that has the bug. */
  id: string;
  device: string;
  title: string;
  severity: Severity;
  /** Result ids. The first shows the bug best. */
  results: string[];
  /**
   * `known`: its failures are all expected. `fixed`: its results were expected to fail, and do not.
   * `unresolved`: its checks could not be carried out.
   */
  state?: 'known' | 'fixed' | 'unresolved';
}

/** A finding's id, as a user gives it. */
export const FINDING_ID = /^F-[\da-f]{8}$/i;
