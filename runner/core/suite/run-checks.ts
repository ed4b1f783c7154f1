/** Runs one subject's checks, and gives each its conclusion. */
import { evaluate } from '../../lit/expression.ts';
import type { Features } from '../subject.ts';
import { isAdvice, type Check, type CheckRun, type Declared, type Rule } from './checks.ts';
import { advise, conclusionOf, type Conclusion } from './verdict.ts';
import { startWatchdog } from './watchdog.ts';

/** Why a check cannot be run with these features, if it cannot. */
function inapplicable(when: string | undefined, features: Features): Conclusion | undefined {
  const applies = when === undefined || evaluate(when, features);
  if (applies) return undefined;
  if (applies === false) return { status: 'UNSUPPORTED', message: `needs ${when}`, needs: when };
  return { status: 'UNSUPPORTED', message: `cannot tell whether ${when} holds`, isNotCaptured: true };
}

async function judged({ rule, judge, declaration }: Check, features: Features): Promise<Conclusion> {
  try {
    await advise(judge as () => unknown, isAdvice(rule as Rule, features));
    return { status: 'PASS' };
  } catch (error) {
    return conclusionOf(error, declaration);
  }
}

async function runTogether(checks: Check[], run: CheckRun): Promise<void> {
  const { features } = run.subject;
  const running = new Set<Check>();
  for (const check of checks) {
    const unmet = inapplicable(check.rule?.when, features);
    if (unmet) run.onConclusion(check, unmet);
    else running.add(check);
  }
  if (running.size === 0) return;
  const watchdog = startWatchdog(run);
  const finish = (check: Check, conclusion: Conclusion): void => {
    if (running.delete(check)) run.onConclusion(check, conclusion);
    watchdog.noteProgress();
  };
  const endings = [...running].map(async (check) => finish(check, await judged(check, features)));
  await Promise.race([Promise.all(endings), watchdog.stalled]).catch((error) => {
    for (const check of running) finish(check, conclusionOf(error));
  });
  watchdog.stop();
}

/** `checks` are those of `declared` that were selected. */
export async function runChecks(declared: Declared, checks: Check[], run: CheckRun): Promise<void> {
  const [ruled, tests] = [checks.filter(({ rule }) => rule), checks.filter(({ rule }) => !rule)];
  await Promise.all([
    ruled.length > 0 && runTogether(ruled, run),
    tests.length > 0 && declared.mochaTests?.run(tests, run),
  ]);
}
