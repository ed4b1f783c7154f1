/** Runs one subject's cases under mocha, and gives each a finding. */
import { Runner } from 'mocha/lib/runner.js';
import { Test } from 'mocha/lib/test.js';
import type { Features, Subject } from '../backends/subject.ts';
import { evaluate } from '../lit/expression.ts';
import type { Case, Check, Declared } from './cases.ts';
import { advise, findingOf, type Finding } from './verdict.ts';

// Mocha yields to the event loop four times a test, which would be most of a run's time.
Object.assign(Runner, { immediately: (next: () => void) => void Promise.resolve().then(next) });

const PASS: Finding = { status: 'PASS' };

export interface CaseRun {
  subject: Subject;
  /** How long a case may stay silent. */
  seconds: number;
  onFinding(finished: Case, finding: Finding): void;
}

/** Why a check cannot be run with these features, if it cannot. */
function inapplicable(when: string | undefined, features: Features): Finding | undefined {
  const applies = when === undefined || evaluate(when, features);
  if (applies) return undefined;
  return {
    status: 'UNSUPPORTED',
    message: applies === false ? `needs ${when}` : `cannot tell whether ${when} holds`,
  };
}

async function judge({ rule, judge: body }: Check, features: Features): Promise<void> {
  const { advisory = 'false' } = rule;
  await (advisory === true || evaluate(advisory, features) !== false ? advise(body) : body());
}

/** Starts a check now, and gives the mocha test that takes up its ending. */
function started(check: Check, features: Features): Mocha.Test {
  const test = new Test(check.title, () => undefined);
  check.suite.addTest(test);
  if (test.isPending()) return test;
  const judging = judge(check, features);
  test.fn = () => judging;
  // Most have passed before their turn, and mocha sets a timer for every promise that it is given.
  judging.then(
    () => (test.fn = () => undefined),
    () => undefined,
  );
  return test;
}

function keepOnly(suite: Mocha.Suite, tests: { has(test: Mocha.Test): boolean }): void {
  suite.tests = suite.tests.filter((test) => tests.has(test));
  suite.suites.forEach((inner) => keepOnly(inner, tests));
}

export async function runCases(
  { root, cases }: Declared,
  { subject, seconds, onFinding }: CaseRun,
): Promise<void> {
  const { features } = subject;
  const running = new Map<Mocha.Runnable, Case>();
  for (const one of cases) {
    const finding = inapplicable(one.check?.rule.when, features);
    if (finding) onFinding(one, finding);
    else running.set(one.check ? started(one.check, features) : one.test, one);
  }
  if (running.size === 0) return;
  keepOnly(root, running);

  const finish = (test: Mocha.Runnable, finding: Finding): void => {
    const finished = running.get(test);
    if (running.delete(test) && finished) onFinding(finished, finding);
  };
  let leftover: Finding = { status: 'UNRESOLVED', message: 'mocha did not reach it' };
  let lateHookFailure: Error | undefined;
  const runner = Object.assign(new Runner(root), { fullStackTrace: true });
  await new Promise<void>((resolve) => {
    const deadline = setTimeout(() => {
      if (subject.isAwaitingDriver) return void deadline.refresh();
      leftover = { status: 'TIMEOUT', message: `a case of its file did not end in ${seconds} s` };
      runner.abort();
      resolve();
    }, seconds * 1000);
    runner.on('test end', () => deadline.refresh());
    runner.on('pass', (test) => finish(test, PASS));
    runner.on('pending', (test) => finish(test, { status: 'UNSUPPORTED', message: 'skipped by its file' }));
    runner.on('fail', (test: Mocha.Runnable, error) => {
      if (running.has(test)) return finish(test, findingOf(error));
      const { status, message } = findingOf(error);
      leftover = {
        status: status === 'UNSUPPORTED' ? status : 'UNRESOLVED',
        message: `${test.title}: ${message}`,
      };
      lateHookFailure = new TypeError(leftover.message);
    });
    runner.run(() => {
      clearTimeout(deadline);
      resolve();
    });
  });
  runner.dispose();
  // With no case left to carry it, a hook's failure is the file's.
  if (lateHookFailure && running.size === 0) throw lateHookFailure;
  for (const test of [...running.keys()]) finish(test, leftover);
}
