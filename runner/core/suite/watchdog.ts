/** Ends the checks that would otherwise wait for ever. */
import type { CheckRun } from './checks.ts';
import { end, notCaptured } from './verdict.ts';

export interface Watchdog {
  /** Rejects once the checks have stalled. */
  stalled: Promise<never>;
  noteProgress(): void;
  stop(): void;
}

export function startWatchdog({ subject: { ledger }, seconds }: CheckRun): Watchdog {
  let giveUp: (value?: unknown) => void;
  const stalled = new Promise((resolve) => (giveUp = resolve)).then(() =>
    ledger.hasGaps ? notCaptured() : end({ status: 'TIMEOUT', message: `it did not end in ${seconds} s` }),
  );
  // The probes have deadlines of their own, and a check may wait behind a slow call.
  const deadline = setTimeout(() => (ledger.isAwaiting ? deadline.refresh() : giveUp()), seconds * 1000);
  // The promise for a step that a replay lacks never settles. Only once the event loop has run dry is it certain
  // that a check waits for such a step, and not for a timer or a file of its own. The immediate revives the loop.
  const onIdle = (): unknown => setImmediate(giveUp);
  if (ledger.isReplay) {
    deadline.unref();
    process.once('beforeExit', onIdle);
  }
  return {
    stalled,
    noteProgress: () => deadline.refresh(),
    stop() {
      clearTimeout(deadline);
      process.off('beforeExit', onIdle);
    },
  };
}
