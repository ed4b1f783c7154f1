/** Runs one subject's checks, and tells how the cases of each have ended. */
import { asAdvice, judged } from './cases.ts';
import { isAdvice, type Check, type CheckRun, type Declared, type Rule } from './checks.ts';
import { unmet } from './features.ts';
import { endingsOf, type Ending } from './verdict.ts';
import { startWatchdog } from './watchdog.ts';

async function endingsOfCheck({ rule, judge, declaration }: Check, { subject }: CheckRun): Promise<Ending[]> {
  try {
    const endings = await judged(judge as () => unknown);
    return isAdvice(rule as Rule, subject.features) ? endings.map(asAdvice) : endings;
  } catch (error) {
    return endingsOf(error, declaration);
  }
}

async function runTogether(checks: Check[], run: CheckRun): Promise<void> {
  const running = new Set<Check>();
  for (const check of checks) {
    const ending = unmet(check.rule?.when ?? 'true', run.subject.features);
    if (ending) run.onEnd(check, [ending]);
    else running.add(check);
  }
  if (running.size === 0) return;
  const watchdog = startWatchdog(run);
  const finish = (check: Check, endings: Ending[]): void => {
    if (running.delete(check)) run.onEnd(check, endings);
    watchdog.noteProgress();
  };
  const finishing = [...running].map(async (check) => finish(check, await endingsOfCheck(check, run)));
  await Promise.race([Promise.all(finishing), watchdog.stalled]).catch((error) => {
    for (const check of running) finish(check, endingsOf(error));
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
