/** Wine catches a crash of the host's driver, and returns the code of the exception as the call's status. */
import type { Death } from '../core/evidence.ts';

export const ACCESS_VIOLATION = { status: 0xc0000005 | 0, detail: 'an access violation' };

/** A reproducer's statement for a call that gives a status. */
export const callStatement = (call: string, death: Death | undefined): string =>
  death?.detail === ACCESS_VIOLATION.detail
    ? `if (${call} == ${ACCESS_VIOLATION.status}) died(0); // How Wine reports a crash.`
    : `${call};`;
