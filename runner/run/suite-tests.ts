/** Runs the checks of a TypeScript suite file on one subject. */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Subject } from '../core/subject.ts';
import type { TestFile } from '../lit/discovery.ts';
import { declareChecks, type Check, type Declared } from '../core/suite/checks.ts';
import { appliesTo, type Factory } from '../core/suite/factories.ts';
import { offTheRecord } from '../core/suite/features.ts';
import { asFarAsProven } from '../core/suite/proof.ts';
import { runChecks } from '../core/suite/run-checks.ts';
import { worstOf, type Ending } from '../core/suite/verdict.ts';
import type { Result, Status } from '../report/model.ts';
import { specificationLink } from '../views.ts';
import type { Collector } from './collector.ts';
import { isBundled, qualifiedName } from './plan.ts';

export function declareFor(subject: Subject, file: TestFile, factories: Factory[]): Declared[] {
  const filePart = isBundled(file) ? undefined : qualifiedName(file).replace(/(\.test)?\.m?[jt]s$/, '');
  const declare = (): Declared[] =>
    factories.filter((one) => appliesTo(one, subject)).map((one) => declareChecks(one, subject, filePart));
  // A bundled file declares all its checks whatever the features, and is run whatever the filter.
  return isBundled(file) ? offTheRecord(subject.features, declare) : declare();
}

export interface SuiteRun {
  subject: Subject;
  file: TestFile;
  collector: Collector;
  seconds: number;
  admit(id: string): boolean;
  /** Whether the user asked for a check by naming its file or schema. */
  isNamed(id: string): boolean;
  /** Applies the file's `XFAIL:` line. */
  excuse(status: Status): Partial<Result>;
}

export async function runDeclared(declared: Declared[], run: SuiteRun): Promise<void> {
  const { subject, file, collector, seconds, admit, isNamed, excuse } = run;
  const { record } = subject;
  const onEnd = ({ id, rule }: Check, reached: Ending[]): void => {
    const endings = reached.map((ending) => asFarAsProven(ending, subject, rule));
    const { status } = worstOf(endings);
    const link =
      status === 'PASS' || status === 'UNSUPPORTED'
        ? undefined
        : specificationLink(record.backend, rule?.spec);
    const fields = { ...(link && { link }), ...excuse(status) };
    collector.add(record, id, endings, { subject, rule, isNamed: isNamed(id), fields });
  };
  await Promise.all(
    declared.map((one) =>
      runChecks(
        one,
        one.checks.filter(({ id }) => admit(id)),
        { subject, seconds, onEnd },
      ),
    ),
  );
  // A question that the file forgot to await may yet end in an error.
  while (!isBundled(file) && (await nextTurn(true)) && subject.ledger.isAwaiting)
    await subject.ledger.drained();
}
