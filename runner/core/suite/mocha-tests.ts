/** Mocha's `describe`, `it` and hooks. */
import Mocha from 'mocha';
import { endingsAfter } from './cases.ts';
import { currentDeclarations, type Check, type CheckRun, type Declared } from './checks.ts';
import { endingsOf, worstOf, type Ending } from './verdict.ts';
import { startWatchdog } from './watchdog.ts';

const BLOCKS = ['describe', 'context'];
const NAMES = [...BLOCKS, 'it', 'specify', 'before', 'after', 'beforeEach', 'afterEach'];

const SKIPPED: Ending = {
  case: [],
  status: 'UNSUPPORTED',
  reason: 'left-out',
  message: 'skipped by its file',
};

type Body = (this: Mocha.Context | Mocha.Suite, done?: Mocha.Done) => unknown;
type Declarer = ((...args: unknown[]) => unknown) & Record<'skip' | 'only', (...args: unknown[]) => unknown>;

class MochaTests {
  private readonly mocha = new Mocha({ timeout: 0, forbidOnly: true });
  private readonly functions: Record<string, Declarer> = {};
  private readonly tests = new Map<Check, Mocha.Test>();
  private running?: CheckRun;

  constructor(private readonly declared: Declared) {
    this.mocha.suite.emit(Mocha.Suite.constants.EVENT_FILE_PRE_REQUIRE, this.functions, '', this.mocha);
  }

  declare(name: string, variant: 'skip' | 'only' | undefined, args: unknown[]): unknown {
    const declarer = this.functions[name] as Declarer;
    const wrap = (body: Body): Body => (BLOCKS.includes(name) ? this.block(body) : this.watched(body));
    const made = (variant ? declarer[variant] : declarer)(
      ...args.map((one) => (typeof one === 'function' ? wrap(one as Body) : one)),
    );
    if (made instanceof Mocha.Test) this.tests.set(this.declared.add(made.title), made);
    return made;
  }

  async run(checks: Check[], run: CheckRun): Promise<void> {
    this.running = run;
    const waiting = new Map(checks.map((one) => [this.tests.get(one)?.fullTitle() ?? '', one]));
    const titles = [...waiting.keys()].map((title) => title.replace(/\W/g, '\\$&'));
    const finish = (title: string, endings: Ending[]): void => {
      const finished = waiting.get(title);
      if (waiting.delete(title) && finished) run.onEnd(finished, endings);
    };
    let hookFailure: Ending | undefined;
    const runner = new Mocha.Runner(this.mocha.suite).grep(new RegExp(`^(${titles.join('|')})$`), false);
    runner.on('pass', (test) => finish(test.fullTitle(), [{ case: [], status: 'PASS' }]));
    runner.on('pending', (test) => finish(test.fullTitle(), [SKIPPED]));
    runner.on('fail', (test: Mocha.Runnable, error) => {
      if (test instanceof Mocha.Test) return finish(test.fullTitle(), endingsOf(error));
      const worst = worstOf(endingsOf(error));
      const status = worst.status === 'UNSUPPORTED' ? worst.status : 'UNRESOLVED';
      hookFailure = { ...worst, status, message: `${test.title}: ${worst.message}` };
    });
    await new Promise((resolve) => runner.run(resolve));
    runner.dispose();
    // With no check left to carry it, a hook's failure is the file's.
    if (hookFailure && waiting.size === 0 && !hookFailure.isNotCaptured)
      throw new TypeError(hookFailure.message);
    for (const title of waiting.keys())
      finish(title, [hookFailure ?? { case: [], status: 'UNRESOLVED', message: 'mocha did not reach it' }]);
  }

  /** Makes a `describe` lend its title to the checks in it. */
  private block(body: Body): Body {
    const { declared } = this;
    return function () {
      const { isSkipping } = declared;
      declared.titles.push((this as Mocha.Suite).title);
      declared.isSkipping = (this as Mocha.Suite).isPending();
      body.call(this);
      declared.titles.pop();
      declared.isSkipping = isSkipping;
    };
  }

  /** Makes a test or hook end if it stalls. */
  private watched(body: Body): Body {
    const start = (): ReturnType<typeof startWatchdog> => startWatchdog(this.running as CheckRun);
    return function () {
      const ending =
        body.length === 0
          ? body.call(this)
          : new Promise((resolve, reject) => {
              Promise.resolve(body.call(this, (error) => (error ? reject(error) : resolve(undefined)))).catch(
                reject,
              );
            });
      // With no timeout, mocha still sets a timer, which would hide from the watchdog that nothing is left to wait for.
      const runnable = (this as Mocha.Context).runnable();
      setImmediate(() => runnable.timeout() === 0 && runnable.clearTimeout());
      const { stalled, stop } = start();
      return Promise.race([ending, stalled]).then(endingsAfter).finally(stop);
    };
  }
}

function forwarder(name: string): Declarer {
  const to =
    (variant?: 'skip' | 'only') =>
    (...args: unknown[]): unknown => {
      const declared = currentDeclarations(name);
      return ((declared.mochaTests ??= new MochaTests(declared)) as MochaTests).declare(name, variant, args);
    };
  return Object.assign(to(), { skip: to('skip'), only: to('only') });
}

/** They add to whichever factory is running. */
export const mochaFunctions = Object.fromEntries(NAMES.map((name) => [name, forwarder(name)]));
