/** Runs a factory for one subject, and gives the mocha tests that it declares as cases with ids. */
import { Context } from 'mocha/lib/context.js';
import { bddInterface } from 'mocha/lib/interfaces/bdd.js';
import { Suite } from 'mocha/lib/suite.js';
import type { Subject } from '../backends/subject.ts';
import type { Factory } from './factories.ts';
import { idPart } from './ids.ts';

/** What a check holds a driver to. `explain` prints it. */
export interface Rule {
  /** One sentence. */
  rule: string;
  /** An anchor in the backend's specification, or a whole address. */
  spec?: string;
  /** The features with which it applies. */
  when?: string;
  /** Breaking it is only a warning: always, or where these features hold. */
  advisory?: true | string;
  /** The requirements that it checks, such as `CTX-05`. */
  covers?: string[];
}

export interface Check {
  rule: Rule;
  judge(): unknown;
  title: string;
  /** Where its mocha test goes if it is run. Most checks of a device are not. */
  suite: Mocha.Suite;
}

export type Case = { id: string } & (
  { check: Check; test?: undefined } | { check?: undefined; test: Mocha.Test }
);

export interface Declared {
  root: Mocha.Suite;
  cases: Case[];
}

const MOCHA_FUNCTIONS = [
  'describe',
  'context',
  'it',
  'specify',
  'before',
  'after',
  'beforeEach',
  'afterEach',
] as const;
type MochaFunctions = Pick<Mocha.MochaGlobals, (typeof MOCHA_FUNCTIONS)[number]>;

/** The factory that is running. */
interface Declaring {
  functions: MochaFunctions;
  /** The `describe` that is open. */
  suite: Mocha.Suite;
  checks: Check[];
}

let declaring: Declaring | undefined;

function current(name: string): Declaring {
  if (!declaring)
    throw new TypeError(`call ${name}() inside eachDevice() or eachPlatform(), and before any await`);
  return declaring;
}

/** Makes a `describe`'s body note its suite, for the checks in it. */
function opening(body: unknown, state: Declaring): unknown {
  if (typeof body !== 'function') return body;
  return function (this: Mocha.Suite): void {
    state.suite = this;
    body.call(this);
    state.suite = this.parent ?? this;
  };
}

function forwarder(name: keyof MochaFunctions): unknown {
  type Forwarded = Record<string, (...args: unknown[]) => unknown>;
  const to =
    (variant?: string) =>
    (...args: unknown[]): unknown => {
      const state = current(name);
      const functions = state.functions as unknown as Forwarded;
      if (name === 'describe' || name === 'context') args[1] = opening(args[1], state);
      return (variant ? (functions[name] as unknown as Forwarded)[variant] : functions[name])?.(...args);
    };
  return Object.assign(to(), { skip: to('skip'), only: to('only') });
}

/** Mocha's functions, which add to whichever factory is running. */
export const mochaFunctions = Object.fromEntries(
  MOCHA_FUNCTIONS.map((name) => [name, forwarder(name)]),
) as unknown as MochaFunctions;

/**
 * An `it` that states its rule. Checks start together, so that their questions reach the driver in one
 * batch: one must not depend on another, or on a hook.
 */
export function check(title: string, rule: Rule, judge: () => unknown): void {
  if (typeof judge !== 'function') throw new TypeError(`check('${title}') needs a rule and a function`);
  const { suite, checks } = current('check');
  checks.push({ rule, judge, title, suite });
}

/** `filePart` keeps apart the cases of different files that have one title. */
export function declareCases(factory: Factory, subject: Subject, filePart?: string): Declared {
  const root = new Suite('', new Context());
  // The probes have deadlines of their own, and a case may wait behind a slow one.
  root.timeout(0);
  bddInterface(root);
  const functions = {} as Mocha.MochaGlobals;
  root.emit('pre-require', functions, '', { options: { forbidOnly: true } } as Mocha);
  const checks: Check[] = [];
  declaring = { functions, suite: root, checks };
  try {
    if (factory.declare(subject) instanceof Promise)
      throw new TypeError('a factory must not be async; its cases may');
  } finally {
    declaring = undefined;
  }
  const prefix = [factory.prefix, ...(filePart ? [filePart] : [])].map(idPart).join('/');
  const idOf = (suite: Mocha.Suite, title: string): string =>
    `${prefix}/${suite === root ? idPart(title) : [...suite.titlePath(), title].filter(Boolean).map(idPart).join('/')}`;
  const cases: Case[] = checks.map((one) => ({ id: idOf(one.suite, one.title), check: one }));
  root.eachTest((test) => cases.push({ id: idOf(test.parent ?? root, test.title), test }));
  return { root, cases };
}
