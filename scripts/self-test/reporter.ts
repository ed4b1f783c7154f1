import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';
import { skipReasonOf } from '../../test/support/skips.ts';

export interface Counts {
  passes: number;
  failures: number;
  /** One for each skipped test. */
  skipReasons: string[];
}

/**
 * Shows only failures, and writes the counts to the file that the `counts` option names.
 * With the `progress` option, it also names each group of tests that has ended.
 */
export default class FailureReporter extends Mocha.reporters.Base {
  constructor(runner: Mocha.Runner, options: Mocha.MochaOptions) {
    super(runner, options);
    const skipReasons: string[] = [];
    runner.on('pending', (test) => skipReasons.push(skipReasonOf(test)));
    runner.on('suite end', (suite) => {
      if (options.reporterOptions.progress && suite.fullTitle() === suite.title && !suite.root)
        console.log(`Ran: ${suite.title}`);
    });
    runner.once('end', () => {
      if (this.failures.length > 0) Mocha.reporters.Base.list(this.failures);
      const counts: Counts = { passes: this.stats.passes, failures: this.stats.failures, skipReasons };
      writeFileSync(options.reporterOptions.counts, JSON.stringify(counts));
    });
  }
}
