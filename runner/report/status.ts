export const EXPECTED_STATUSES = ['PASS', 'WARN', 'UNSUPPORTED', 'XFAIL'] as const;
export const FAILING_STATUSES = ['FAIL', 'CRASH', 'TIMEOUT', 'XPASS', 'UNRESOLVED'] as const;
export const STATUSES = [...EXPECTED_STATUSES, ...FAILING_STATUSES] as const;
export type Status = (typeof STATUSES)[number];

export const WORST_FIRST: readonly Status[] = [
  'CRASH',
  'TIMEOUT',
  'FAIL',
  'XPASS',
  'UNRESOLVED',
  'WARN',
  'XFAIL',
  'PASS',
  'UNSUPPORTED',
];

export function failsTheRun(status: Status): boolean {
  return (FAILING_STATUSES as readonly Status[]).includes(status);
}

/**
 * Why a check or a case was not judged. The device does not claim the feature; the user left it out, or the host is
 * too small or too busy; a call that it needs failed; or this way of running cannot do what the user named.
 */
export type Reason = 'unclaimed' | 'left-out' | 'blocked' | 'impossible';
