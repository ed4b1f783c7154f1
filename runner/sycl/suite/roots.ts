/** SYCL's platform, device and other objects as a suite file sees them. */
import type { Subject } from '../../core/subject.ts';
import type { Rule } from '../../core/suite/checks.ts';
import type { Fact } from '../../core/suite/fact.ts';
import { expectMet, holds } from '../../core/suite/features.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { param } from '../../core/suite/params.ts';
import { expectStarted } from '../../core/suite/survival.ts';
import { blocked, notCaptured, unsupported, type Citable } from '../../core/suite/verdict.ts';
import type { Truth } from '../../lit/expression.ts';
import { isHidden } from '../../report/hidden.ts';
import type { Value } from '../../report/model.ts';
import { judgeEntry, ruleOfEntry } from '../../schemas/judge.ts';
import { satisfies } from '../../schemas/validators.ts';
import {
  allDescriptors,
  ASPECTS,
  descriptorNamed,
  descriptorsOf,
  EXTENSION_ASPECTS,
  fullName,
} from '../catalogue/descriptors.ts';
import { cppType } from '../catalogue/functions.ts';
import type { Descriptor, SyclFunction } from '../catalogue/model.ts';
import { REVISION_PARAM, revisionOf } from '../catalogue/revisions.ts';
import { MAKERS, OTHER_ROOT, typeOfObject } from '../cpp/objects.ts';
import {
  allFunctions,
  BACKEND_CLASSES,
  describeCall,
  plainNameOf,
  shortName,
  titleOf,
} from '../cpp/questions.ts';
import { DECLARES_BACKEND_INFO, keyOf, NOT_DECLARED, type Outcome, type Types } from '../evidence.ts';
import { descriptorChecks } from '../features/index.ts';
import { SyclSubject } from '../subject.ts';
import { SyclAnswer } from './answer.ts';
import { SyclObject, type SyclArgument } from './object.ts';
import { SyclSweep, type SyclTables } from './sweep.ts';

export class SyclRoot extends SyclObject {
  constructor(subject: SyclSubject) {
    super(subject, subject.record.kind, subject.record.kind);
  }

  /** How many devices the platform has. */
  get deviceCount(): number {
    return this.subject.startUp.deviceCount ?? notCaptured('the count of devices');
  }

  /** The names of the platform's root devices, as answers give them. */
  get deviceNames(): string[] {
    const { record, startUp } = this.subject;
    const own = record.kind === 'device' ? this.subject.place : undefined;
    return Array.from({ length: startUp.deviceCount ?? 0 }, (_, at) =>
      at === own ? 'device' : `device-${at}`,
    );
  }

  /** Evaluates a feature expression. Undefined when an answer that would tell is missing. */
  has(expression: string): Truth {
    return holds(expression, this.subject.features);
  }

  /** Ends the check, or its case, unless the feature expression holds. */
  needs(expression: string): true {
    return expectMet(expression, this.subject.features);
  }

  /** The revision of SYCL 2020 that the run judges by. Undefined stands for any of them. */
  get revision(): number | undefined {
    return revisionOf(param(REVISION_PARAM));
  }

  /** The aspects that infocheck knows. One that is not SYCL's own has the feature that adds it. */
  get knownAspects(): { name: string; extension?: string }[] {
    return [...ASPECTS, ...Object.keys(EXTENSION_ASPECTS)].map((name) => ({
      name,
      extension: EXTENSION_ASPECTS[name],
    }));
  }

  /** The catalogue's entries for a namespace of `sycl::info`, such as `queue`. */
  descriptorsOf(namespace: string): Descriptor[] {
    const namespaces = new Set(allDescriptors().map(({ object }) => object));
    refuseUnknownName('namespace of sycl::info', namespace, [...namespaces]);
    return descriptorsOf(namespace);
  }

  /** The rule that `judgeValue` holds an answer to. `more` adds a sentence, a condition or other fields. */
  valueRule(descriptor: Descriptor, more: Partial<Rule> = {}): Rule {
    const opening = `${descriptor.cpp.replace('sycl::', '')} gives a ${descriptor.type}.`;
    return ruleOfEntry(descriptor, opening, more);
  }

  /** Ends the check unless the catalogue allows the answer here. `note` ends the message of a broken limit. */
  judgeValue({ fact }: SyclAnswer, descriptor: Descriptor, note?: string): Promise<void> | void {
    if (isHidden(this.subject.record, descriptor.name)) notCaptured('its hidden value');
    // An implementation cannot be held to one revision unless the run names it.
    const limits = descriptor.limits.filter(({ revision }) => !revision || revision === this.revision);
    const has = (expression: string): boolean =>
      this.has(expression) ?? notCaptured(`whether ${expression} holds`);
    // An aspect that is wrongly denied breaks each limit that holds without it.
    const suspects = (condition: string): Citable[] =>
      [...condition.matchAll(/!aspect-(\w+)/g)].map(([, aspect]) => ({
        citations: [{ step: keyOf(this.name, `has(${aspect})`), facet: 'value' }],
      }));
    return judgeEntry(fact, { ...descriptor, limits }, { has, suspects, note });
  }

  /** Ends the check if the runtime did not come up with its driver. */
  expectStarted(): void {
    expectStarted(this.subject);
  }

  /** How it answered one of its own descriptors when the run began, exceptions included. */
  answer<T = Value>(name: string): SyclAnswer<T> {
    const descriptor = descriptorNamed(this.name, name);
    const key = keyOf(this.name, fullName(descriptor));
    return new SyclAnswer(
      key,
      describeCall(this.name, descriptor),
      this.ownOutcome(name, key),
      this.typeCheckOf(descriptor),
    );
  }

  /** A value that another rule builds on. If it is missing or ill-formed, that is its own descriptor's failure. */
  reported<T = Value>(name: string): Fact<T> {
    const { schema } = descriptorNamed(this.name, name);
    const { values, errors } = this.subject.record;
    if (!(name in values || name in errors) && this.subject.ledger.isReplay) notCaptured(name);
    const message = `needs an answer to ${name}`;
    if (!(name in values || name in errors)) unsupported(message);
    if (!satisfies(schema.validator, values[name])) blocked(message, ...descriptorChecks(this.name, name));
    return this.answer<T>(name).fact;
  }

  /** The catalogue's functions that report on a topic, such as `queue`, each with its names and what it must return in C++. */
  functionsOf(topic: string): (SyclFunction & { title: string; plainName: string; type: string })[] {
    refuseUnknownName('topic', topic, [...new Set(allFunctions().flatMap((one) => one.topic ?? []))]);
    const own = allFunctions().filter((one) => one.topic === topic);
    return own.map((one) => ({
      ...one,
      title: titleOf(one),
      plainName: plainNameOf(one),
      type: cppType(one.returns),
    }));
  }

  typeOf(entry: Descriptor | SyclFunction): Promise<SyclAnswer<Types>> {
    const [key, description] = 'key' in entry ? [entry.key, entry.key] : [fullName(entry), shortName(entry)];
    return this.answerTo({ object: this.name, question: `type(${key})` }, description);
  }

  /** Whether a class, such as `queue`, declares `get_backend_info`. The value is null if the probe cannot tell. */
  declaresBackendInfo(owner: string): Promise<SyclAnswer<boolean | null>> {
    refuseUnknownName('class that has a backend', owner, BACKEND_CLASSES);
    return this.answerTo(
      { object: this.name, question: DECLARES_BACKEND_INFO + owner },
      `${owner}::get_backend_info`,
    );
  }

  /** An object that has a name of its own. */
  object(name: string): SyclObject {
    if (!OTHER_ROOT.test(name))
      refuseUnknownName('object that infocheck can make', name, [
        'platform',
        'device',
        ...Object.keys(MAKERS),
      ]);
    return new SyclObject(this.subject, name, typeOfObject(name));
  }

  /** What a function that belongs to no object returns, such as `device::get_devices` or `get_pointer_type`. */
  invoke<T = Value>(name: string, ...args: SyclArgument[]): Promise<SyclAnswer<T>> {
    return this.askFunction(name, args, false);
  }

  /** The object that such a function returns, such as a constructor. */
  construct(name: string, ...args: SyclArgument[]): SyclObject {
    return this.resultOfFunction(name, args, false);
  }

  /** Generates objects from tables, and declares the check that they can be made. */
  sweep<Way, State = object>(tables: SyclTables<Way, State>): SyclSweep<Way, State> {
    return new SyclSweep(this.subject.features, tables);
  }

  /** The record's values and errors come first, and the evidence adds the details. */
  private ownOutcome(name: string, key: string): Outcome | undefined {
    const { values, errors } = this.subject.record;
    const [value, error, recorded] = [values[name], errors[name], this.subject.recorded(key)];
    if (value !== undefined) return { value };
    if (error === undefined) return recorded?.absent ? recorded : undefined;
    if (error === NOT_DECLARED) return { absent: true, message: recorded?.message };
    return recorded?.death || recorded?.abandoned || recorded?.thrown === error
      ? recorded
      : { thrown: error };
  }
}

export class SyclDevice extends SyclRoot {
  get platform(): SyclRoot {
    return new SyclRoot(this.subject.platform ?? notCaptured('the platform'));
  }
}

export function syclView(subject: Subject): SyclRoot {
  if (!(subject instanceof SyclSubject)) throw new TypeError(`${subject.record.id} is not a SYCL subject`);
  return subject.record.kind === 'platform' ? new SyclRoot(subject) : new SyclDevice(subject);
}
