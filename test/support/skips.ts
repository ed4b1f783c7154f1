/** Mocha keeps no reason for a skip, so the reason travels in the test's title. */
import type { Result } from '../../runner/report/model.ts';

export const NOT_RECORDED = 'a recording lacks a step that the check now asks for';

export function skip(context: Mocha.Context, reason: string): never {
  const running = context.runnable();
  const skipped = running.title.startsWith('"before all"')
    ? running.parent
    : (context.currentTest ?? running);
  if (skipped) skipped.title += ` (skipped: ${reason})`;
  context.skip();
}

export function skipReasonOf(test: Mocha.Test): string {
  return /\(skipped: (.*?)\)/.exec(test.fullTitle())?.[1] ?? 'no reason given';
}

/** Whether a replay's result comes from today's check, which takes a recording that holds all of its steps. */
export function wasJudged({ notJudgedAgain, untested }: Result): boolean {
  return !notJudgedAgain && !untested;
}

/** For a test of one check on a recording, which may be older than the check. */
export function needJudged(context: Mocha.Context, ...results: Result[]): void {
  if (!results.some(wasJudged)) skip(context, NOT_RECORDED);
}
