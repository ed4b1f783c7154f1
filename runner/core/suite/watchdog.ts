/** Ends the cases that would otherwise wait for ever. */
import type { CaseRun } from './cases.ts';
import { NotCaptured, Verdict } from './verdict.ts';

/** How long a case that may have waits of its own is given, before it is taken to wait for missing evidence. */
const PATIENCE_MILLISECONDS = 100;

export interface Watchdog {
  /** Rejects once the cases have stalled. */
  stalled: Promise<never>;
  noteProgress(): void;
  stop(): void;
}

export function startWatchdog({ subject: { ledger }, seconds, mayWait }: CaseRun): Watchdog {
  let end: (verdict: Verdict) => void;
  const stalled = new Promise<never>((_, reject) => (end = reject));
  const deadline = setTimeout(() => {
    // The probes have deadlines of their own, and a case may wait behind a slow call.
    if (ledger.isAwaiting) deadline.refresh();
    else end(new Verdict('TIMEOUT', `it did not end in ${seconds} s`));
  }, seconds * 1000);
  // A replay answers at once, so a case that still waits when a timer fires has asked for what is not there.
  const gaps = ledger.isReplay
    ? setInterval(() => ledger.hasGaps && end(new NotCaptured()), mayWait ? PATIENCE_MILLISECONDS : 0)
    : undefined;
  return {
    stalled,
    noteProgress: () => deadline.refresh(),
    stop() {
      clearTimeout(deadline);
      clearInterval(gaps);
    },
  };
}
