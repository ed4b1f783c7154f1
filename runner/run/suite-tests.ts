/** Runs the checks of a TypeScript suite file on one subject. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Subject } from '../core/subject.ts';
import type { TestFile } from '../lit/discovery.ts';
import { declareChecks, type Check, type Declared } from '../core/suite/checks.ts';
import { appliesTo, type Factory } from '../core/suite/factories.ts';
import { asFarAsProven } from '../core/suite/proof.ts';
import { runChecks } from '../core/suite/run-checks.ts';
import type { Conclusion } from '../core/suite/verdict.ts';
import { specificationLink } from '../views.ts';
import type { Collector } from './collector.ts';
import { isBundled, qualifiedName } from './plan.ts';

export function declareFor(subject: Subject, file: TestFile, factories: Factory[]): Declared[] {
  const filePart = isBundled(file) ? undefined : qualifiedName(file).replace(/(\.test)?\.m?[jt]s$/, '');
  return factories
    .filter((one) => appliesTo(one, subject))
    .map((one) => declareChecks(one, subject, filePart));
}

export interface SuiteRun {
  subject: Subject;
  file: TestFile;
  collector: Collector;
  seconds: number;
  /** Only the checks whose ids match are run. */
  only?: RegExp;
  /** Applies the file's `XFAIL:` line. */
  excuse(conclusion: Conclusion): Conclusion;
}

export async function runDeclared(declared: Declared[], run: SuiteRun): Promise<void> {
  const { subject, file, collector, seconds, excuse } = run;
  const { record } = subject;
  const onConclusion = ({ id, rule }: Check, reached: Conclusion): void => {
    const conclusion = asFarAsProven(reached, subject, rule);
    const isQuiet = conclusion.status === 'PASS' || conclusion.status === 'UNSUPPORTED';
    const link = isQuiet ? undefined : specificationLink(record.backend, rule?.spec);
    collector.add(record, id, excuse(link ? { ...conclusion, link } : conclusion), subject, rule);
  };
  // No filter hides a driver that did not start.
  const always = subject.startFailure !== undefined;
  await Promise.all(
    declared.map((one) =>
      runChecks(
        one,
        one.checks.filter(
          ({ id }) => run.only?.test(id) !== false && collector.admit(record, id, { always }),
        ),
        { subject, seconds, onConclusion },
      ),
    ),
  );
  // A question that the file forgot to await may yet end in an error.
  while (!isBundled(file) && (await nextTurn(true)) && subject.ledger.isAwaiting)
    await subject.ledger.drained();
}
