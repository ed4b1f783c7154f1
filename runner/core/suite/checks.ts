/** Runs a factory for one subject, and gives the checks that it declares, with their ids. */
import { FAULTS, type Fault } from '../../report/failure.ts';
import type { Features, Subject } from '../subject.ts';
import type { Factory } from './factories.ts';
import { holds, refuseMistakenExpression } from './features.ts';
import { fieldsOf, refuseUnknownFields } from './names.ts';
import { untested, type Ending } from './verdict.ts';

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
  /** The version from which it is a *must*, such as `opencl-3.0`. Before that, breaking it is only a warning. */
  mustSince?: string;
  /** What goes wrong in an application when it is broken, as one sentence. */
  impact?: string;
  /** The function that it judges, or how the names of several start, and what is special about the call, such as `a NULL property list`. */
  tries?: [call: string, situation: string];
  /** The title of its finding, by kind of fault, where the evidence would mislead. One title is one finding. */
  titles?: Partial<Record<Fault, string>>;
  /** The requirements that it checks, such as `CTX-05`. */
  covers?: string[];
}

const RULE_FIELDS = fieldsOf<Rule>({
  rule: 0,
  spec: 0,
  when: 0,
  advisory: 0,
  mustSince: 0,
  impact: 0,
  tries: 0,
  titles: 0,
  covers: 0,
});

/** Whether breaking a rule is only a warning. */
export function isAdvice({ advisory = 'false', mustSince }: Rule, features: Features): boolean {
  const isEarlier = mustSince !== undefined && holds(`${mustSince}+`, features) !== true;
  return holds(String(advisory), features) !== false || isEarlier;
}

export function refuseMistakenRule(rule: Rule): void {
  const { features } = currentDeclarations('check');
  refuseUnknownFields('field of a rule', rule, RULE_FIELDS);
  refuseUnknownFields('kind of fault', rule.titles ?? {}, FAULTS);
  for (const expression of [rule.when ?? 'true', String(rule.advisory ?? false)])
    refuseMistakenExpression(expression, features);
  if (rule.mustSince !== undefined) refuseMistakenExpression(`${rule.mustSince}+`, features);
}

export interface Check {
  id: string;
  title: string;
  /** Only a check has these. Any other check is one of mocha's tests. */
  rule?: Rule;
  judge?(): unknown;
  /** Its stack says where the check was declared. */
  declaration?: Error;
}

export interface CheckRun {
  subject: Subject;
  /** How long a check may stay silent. */
  seconds: number;
  onEnd(finished: Check, endings: Ending[]): void;
}

/** Text as a part of an id, which holds no space, comma or control character. */
export function idPart(text: string): string {
  return text.trim().replace(/[\s,#\p{C}]+/gu, '-');
}

/** What one factory has declared for one subject. */
export class Declared {
  readonly checks: Check[] = [];
  /** The titles of the `describe` blocks that are open. */
  readonly titles: string[] = [];
  /** One of those blocks is skipped. */
  isSkipping = false;
  /** There once the factory has called one of mocha's functions. */
  mochaTests?: { run(checks: Check[], run: CheckRun): Promise<void> };

  constructor(
    readonly prefix: string,
    readonly features: Features,
  ) {}

  add(title: string, check?: Pick<Check, 'rule' | 'judge' | 'declaration'>): Check {
    const path =
      this.titles.length > 0 ? [...this.titles, title].filter(Boolean).map(idPart).join('/') : idPart(title);
    const added = { id: `${this.prefix}/${path}`, title, ...check };
    this.checks.push(added);
    return added;
  }
}

let declaring: Declared | undefined;

/** The declarations of the factory that is running. */
export function currentDeclarations(caller: string): Declared {
  if (!declaring)
    throw new TypeError(`call ${caller}() inside eachDevice() or eachPlatform(), and before any await`);
  return declaring;
}

/**
 * A check that states its rule. Checks start together, so that their questions reach the driver in one
 * batch: one must not depend on another, or on a hook.
 */
export function check(title: string, rule: Rule, judge: () => unknown): void {
  if (typeof title !== 'string' || !rule || !('rule' in Object(rule)) || typeof judge !== 'function')
    throw new TypeError("check() takes a title, { rule: '...' } and a function");
  const declared = currentDeclarations('check');
  refuseMistakenRule(rule);
  declared.add(title, {
    rule,
    judge: declared.isSkipping ? () => untested('skipped by its file') : judge,
    declaration: new Error(),
  });
}

/** `filePart` keeps apart the checks of different files that have one title. */
export function declareChecks(factory: Factory, subject: Subject, filePart?: string): Declared {
  const prefix = [factory.prefix, ...(filePart ? [filePart] : [])].map(idPart).join('/');
  const declared = new Declared(prefix, subject.features);
  declaring = declared;
  try {
    if (factory.declare(subject) instanceof Promise)
      throw new TypeError('a factory must not be async; its checks may');
  } finally {
    declaring = undefined;
  }
  return declared;
}
