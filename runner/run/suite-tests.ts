/** Runs the cases of a TypeScript suite file on one subject. */
import type { Subject } from '../backends/subject.ts';
import type { TestFile } from '../lit/discovery.ts';
import { declareCases, type Case, type Declared } from '../suite/cases.ts';
import { appliesTo, type Factory } from '../suite/factories.ts';
import { runCases } from '../suite/mocha-run.ts';
import type { Finding } from '../suite/verdict.ts';
import { specificationLink } from '../suite/views.ts';
import type { Collector } from './collector.ts';
import { refuseUnknownFeatures } from './file-features.ts';
import { isBundled, qualifiedName } from './plan.ts';

export { loadFactories } from '../suite/loader.ts';

export function declareFor(subject: Subject, file: TestFile, factories: Factory[]): Declared[] {
  const filePart = isBundled(file) ? undefined : qualifiedName(file).replace(/(\.test)?\.m?[jt]s$/, '');
  return factories
    .filter((one) => appliesTo(one, subject))
    .map((one) => declareCases(one, subject, filePart));
}

export interface SuiteRun {
  subject: Subject;
  file: TestFile;
  collector: Collector;
  seconds: number;
  /** Applies the file's `XFAIL:` line. */
  excuse(finding: Finding): Finding;
}

export async function runDeclared(declared: Declared[], run: SuiteRun): Promise<void> {
  const { subject, file, collector, seconds, excuse } = run;
  const { record } = subject;
  // The bundled rules' features are checked once, by the project's tests.
  if (!isBundled(file)) {
    const conditions = declared.flatMap(({ cases }) =>
      cases.flatMap(({ check }) => [check?.rule.when, check?.rule.advisory]),
    );
    refuseUnknownFeatures(
      conditions.filter((condition) => typeof condition === 'string'),
      [subject],
    );
  }
  const onFinding = ({ id, check }: Case, finding: Finding): void => {
    const isQuiet = finding.status === 'PASS' || finding.status === 'UNSUPPORTED';
    const link = isQuiet ? undefined : specificationLink(record.backend, check?.rule.spec);
    collector.add(record, id, { ...excuse(finding), ...(link && { link }) });
  };
  await Promise.all(
    declared.map(({ root, cases }) =>
      runCases(
        { root, cases: cases.filter(({ id }) => collector.admit(record, id)) },
        { subject, seconds, onFinding },
      ),
    ),
  );
}
