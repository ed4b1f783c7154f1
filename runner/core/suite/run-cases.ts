/** Runs one subject's cases, and gives each its conclusion. */
import { evaluate } from '../../lit/expression.ts';
import type { Features } from '../subject.ts';
import { isAdvice, type Case, type CaseRun, type Declared, type Rule } from './cases.ts';
import { advise, conclusionOf, type Conclusion } from './verdict.ts';
import { startWatchdog } from './watchdog.ts';

/** Why a check cannot be run with these features, if it cannot. */
function inapplicable(when: string | undefined, features: Features): Conclusion | undefined {
  const applies = when === undefined || evaluate(when, features);
  if (applies) return undefined;
  if (applies === false) return { status: 'UNSUPPORTED', message: `needs ${when}`, needs: when };
  return { status: 'UNSUPPORTED', message: `cannot tell whether ${when} holds`, isNotCaptured: true };
}

async function judged({ rule, judge, declaration }: Case, features: Features): Promise<Conclusion> {
  try {
    await advise(judge as () => unknown, isAdvice(rule as Rule, features));
    return { status: 'PASS' };
  } catch (error) {
    return conclusionOf(error, declaration);
  }
}

async function runChecks(checks: Case[], run: CaseRun): Promise<void> {
  const { features } = run.subject;
  const running = new Set<Case>();
  for (const check of checks) {
    const unmet = inapplicable(check.rule?.when, features);
    if (unmet) run.onConclusion(check, unmet);
    else running.add(check);
  }
  if (running.size === 0) return;
  const watchdog = startWatchdog(run);
  const finish = (check: Case, conclusion: Conclusion): void => {
    if (running.delete(check)) run.onConclusion(check, conclusion);
    watchdog.noteProgress();
  };
  const endings = [...running].map(async (check) => finish(check, await judged(check, features)));
  await Promise.race([Promise.all(endings), watchdog.stalled]).catch((error) => {
    for (const check of running) finish(check, conclusionOf(error));
  });
  watchdog.stop();
}

/** `cases` are those of `declared` that were selected. */
export async function runCases(declared: Declared, cases: Case[], run: CaseRun): Promise<void> {
  const [checks, tests] = [cases.filter(({ rule }) => rule), cases.filter(({ rule }) => !rule)];
  await Promise.all([
    checks.length > 0 && runChecks(checks, run),
    tests.length > 0 && declared.mochaTests?.run(tests, run),
  ]);
}
