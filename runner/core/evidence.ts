/** What the evidence of every backend has in common. */

/** How a probe ended in the middle of a step. */
export interface Death {
  cause: 'crash' | 'timeout' | 'killed';
  /** Such as `SIGSEGV`, `exit status 0` or `no answer in 10 s`. */
  detail: string;
  /** Which of a query's calls. */
  call?: string;
  /** The size that the query had reported by then. */
  dataSize?: number;
  /** It did not happen again alone in a fresh process. */
  unconfirmed?: boolean;
  /**
   * It died while a callback of ours was `running` on the thread that called it. `moved` says that one was running on
   * the main thread instead, or may have been waiting to, which can cause a hang that is not the driver's fault.
   */
  callback?: 'running' | 'moved';
  /** The last lines that it printed, such as a failed assertion. */
  lastWords?: string;
  /** The library and the symbol that it died in, where the probe could tell. */
  place?: { library: string; symbol?: string };
}

/** The ways in which a step can end without an answer. */
export interface Unanswered {
  death?: Death;
  /** The key of an earlier step that failed: one that it needs, or a like one whose crashes got it abandoned. */
  blockedBy?: string;
  /** Why it was never tried. */
  abandoned?: string;
}

export const HASH_DIGITS = 10;

const HASH = new RegExp(`-[\\da-f]{${HASH_DIGITS}}\\b`, 'g');

/** A key or symbol as a message shows it. */
export function withoutHash(symbol: string): string {
  return symbol.replace(HASH, '');
}
