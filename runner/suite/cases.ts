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

export interface Check extends Rule {
  judge(): unknown;
}

export interface Case {
  id: string;
  test: Mocha.Test;
  /** Absent for a plain `it`. */
  check?: Check;
}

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

let declaring: MochaFunctions | undefined;
const checks = new WeakMap<Mocha.Test, Check>();

function current(name: string): MochaFunctions {
  if (!declaring)
    throw new TypeError(`call ${name}() inside eachDevice() or eachPlatform(), and before any await`);
  return declaring;
}

function forwarder(name: keyof MochaFunctions): unknown {
  type Forwarded = Record<string, (...args: unknown[]) => unknown>;
  const to =
    (variant?: string) =>
    (...args: unknown[]): unknown => {
      const functions = current(name) as unknown as Forwarded;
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
  checks.set(
    current('check').it(title, () => undefined),
    { ...rule, judge },
  );
}

/** `filePart` keeps apart the cases of different files that have one title. */
export function declareCases(factory: Factory, subject: Subject, filePart?: string): Declared {
  const root = new Suite('', new Context());
  // The probes have deadlines of their own, and a case may wait behind a slow one.
  root.timeout(0);
  bddInterface(root);
  const functions = {} as Mocha.MochaGlobals;
  root.emit('pre-require', functions, '', { options: { forbidOnly: true } } as Mocha);
  declaring = functions;
  try {
    if (factory.declare(subject) instanceof Promise)
      throw new TypeError('a factory must not be async; its cases may');
  } finally {
    declaring = undefined;
  }
  const cases: Case[] = [];
  root.eachTest((test) => {
    const parts = [factory.prefix, filePart ?? '', ...test.titlePath()].filter(Boolean);
    cases.push({ id: parts.map(idPart).join('/'), test, check: checks.get(test) });
  });
  return { root, cases };
}
