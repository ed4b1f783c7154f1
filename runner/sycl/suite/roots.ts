/** SYCL's platform, device and other objects as a suite file sees them. */
import type { Subject } from '../../core/subject.ts';
import type { Rule } from '../../core/suite/checks.ts';
import { setUp } from '../../core/suite/cases.ts';
import { Fact } from '../../core/suite/fact.ts';
import { holds } from '../../core/suite/features.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { param } from '../../core/suite/params.ts';
import { expectStarted } from '../../core/suite/survival.ts';
import { blocked, notCaptured, unresolved, unsupported, untested } from '../../core/suite/verdict.ts';
import type { Truth } from '../../lit/expression.ts';
import { isHidden } from '../../report/hidden.ts';
import type { Value } from '../../report/model.ts';
import { judgeEntry, ruleOfEntry } from '../../schemas/judge.ts';
import { nearMiss } from '../../suggest.ts';
import { satisfies } from '../../schemas/validators.ts';
import {
  allDescriptors,
  ASPECTS,
  descriptorNamed,
  descriptorsOf,
  EXTENSION_ASPECTS,
  fullName,
  syclEnums,
} from '../catalogue/descriptors.ts';
import type { Descriptor } from '../catalogue/model.ts';
import { REVISION_PARAM, revisionOf } from '../catalogue/revisions.ts';
import { describeMaking, MAKERS, typeOfObject } from '../cpp/objects.ts';
import { BACKEND_CLASSES, describeCall, getterOf, shortName } from '../cpp/questions.ts';
import { DECLARES_BACKEND_INFO, keyOf, MAKE, NOT_DECLARED, OPENCL, type Outcome } from '../evidence.ts';
import { descriptorChecks } from '../features/index.ts';
import { SyclSubject } from '../subject.ts';
import { SyclAnswer } from './answer.ts';
import { callsOf, openclQueriesOf } from './names.ts';

const ROOTS = ['platform', 'device'];

/** One of the objects that the probe can make. docs/sycl-suites.md lists them. */
export class SyclObject {
  constructor(
    protected readonly subject: SyclSubject,
    readonly name: string,
  ) {}

  /** What came of making it. */
  async make(): Promise<SyclAnswer> {
    const answer = await this.question(MAKE, describeMaking(this.name));
    if (!answer.isDeclared && !answer.lack)
      untested(`the probe cannot make a ${this.name} with this toolchain`);
    return answer;
  }

  /** Takes a descriptor, or its name such as `queue::device`. */
  async ask<T = Value>(what: Descriptor | string): Promise<SyclAnswer<T>> {
    const name = typeof what === 'string' ? what : fullName(what);
    const own = allDescriptors().filter(({ object }) => getterOf(object).owner === this.className);
    refuseUnknownName(`descriptor of the ${this.name}`, name, own.map(fullName));
    const descriptor = own.find((one) => fullName(one) === name) as Descriptor;
    await this.expectMade();
    return this.question(
      name,
      describeCall(this.name, descriptor),
      descriptor.volatile,
      this.typeCheckOf(descriptor),
    );
  }

  /** Its `has()`, for a platform or a device. */
  async hasAspect(aspect: string): Promise<SyclAnswer<boolean>> {
    if (!ROOTS.includes(this.className)) throw new TypeError(`the ${this.name} has no aspects`);
    const known = [...Object.keys(syclEnums.aspect ?? {}), ...(this.subject.startUp.aspects ?? [])];
    // An extension's aspect may be newer than the catalogue and the implementation.
    if (!/^(ext|khr)_/.test(aspect) || nearMiss(aspect, known)) refuseUnknownName('aspect', aspect, known);
    await this.expectMade();
    const isDue = this.subject.record.kind === 'device' && ASPECTS.includes(aspect);
    const declaredBy = isDue ? `sycl/device/aspect/${aspect}` : undefined;
    return this.question(`has(${aspect})`, `${this.name}.has(aspect::${aspect})`, undefined, declaredBy);
  }

  /** One of the member functions that docs/sycl-suites.md lists, such as `get_backend()`. */
  async call<T = Value>(member: string): Promise<SyclAnswer<T>> {
    const members = callsOf(this.className).filter((call) => !call.startsWith(OPENCL));
    refuseUnknownName(`member function of the ${this.name} that infocheck can call`, member, members);
    await this.expectMade();
    return this.question(member, `${this.name}.${member}`);
  }

  /** What the native object behind it says to OpenCL itself. Its faults are the OpenCL suites' to find. */
  async openclFact<T = Value>(query: string): Promise<Fact<T>> {
    const description = `the OpenCL driver's ${query}`;
    const [step, outcome] = await this.askOpencl(query);
    const { value } = outcome ?? notCaptured(description);
    if (value === undefined) untested(`needs the OpenCL driver's answer to ${query}`);
    return new Fact(description, value as T, [{ step, facet: 'value' }]);
  }

  /** The error that OpenCL gives in place of that answer, if it gives one. */
  async openclError(query: string): Promise<string | undefined> {
    const [, { thrown, message } = {}] = await this.askOpencl(query);
    return thrown && (message ?? thrown);
  }

  /** Such as `queue`. */
  private get className(): string {
    return typeOfObject(this.name).replace('sycl::', '');
  }

  private async askOpencl(query: string): Promise<[key: string, Outcome | undefined]> {
    const isRoot = this.name === this.subject.record.kind;
    const known = isRoot || !ROOTS.includes(this.className) ? openclQueriesOf(this.className) : [];
    refuseUnknownName(`OpenCL query that can be asked of the ${this.name}`, query, known);
    if (isRoot) return [keyOf(OPENCL, query), this.subject.recorded(keyOf(OPENCL, query))];
    const question = `${OPENCL}(${query})`;
    return [keyOf(this.name, question), await this.subject.observe(this.name, question)];
  }

  protected async question<T = Value>(
    question: string,
    description: string,
    volatile?: boolean,
    declaredBy?: string,
  ): Promise<SyclAnswer<T>> {
    const outcome = await this.subject.observe(this.name, question, volatile);
    return new SyclAnswer(keyOf(this.name, question), description, outcome, declaredBy);
  }

  /** The id of the check that a descriptor is declared, if the implementation must declare it. */
  protected typeCheckOf({ object, name, extension, advisory }: Descriptor): string | undefined {
    if (extension && (advisory || !holds(extension, this.subject.features))) return undefined;
    return `sycl/${object === 'event_profiling' ? 'profiling' : getterOf(object).owner}/type/${name}`;
  }

  /** An object that cannot be made fails its own check, and leaves those that need it unresolved. */
  private async expectMade(): Promise<void> {
    if (this.name === this.subject.record.kind) return;
    const made = await setUp(() => this.make());
    if (made.lack) unsupported(`needs the ${this.name}, but ${made.lack}`);
    if (made.thrown) unresolved(`could not be set up: ${made.description} ${made.ending}`, made);
  }
}

export class SyclRoot extends SyclObject {
  constructor(subject: SyclSubject) {
    super(subject, subject.record.kind);
  }

  /** How many devices the platform has. */
  get deviceCount(): number {
    return this.subject.startUp.deviceCount ?? notCaptured('the count of devices');
  }

  /** Evaluates a feature expression. Undefined when an answer that would tell is missing. */
  has(expression: string): Truth {
    return holds(expression, this.subject.features);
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
    const limits = descriptor.limits.flatMap((limit) => {
      if (limit.revision === undefined || limit.revision === this.revision) return limit;
      // An implementation cannot be held to one revision unless the run names it.
      return this.revision ? [] : { ...limit, advisory: 'true' };
    });
    const has = (expression: string): boolean =>
      this.has(expression) ?? notCaptured(`whether ${expression} holds`);
    return judgeEntry(fact, { ...descriptor, limits }, { has, note });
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

  /** The spellings of a descriptor's `return_type`, and of the type that the call returns. */
  typeOf(descriptor: Descriptor): Promise<SyclAnswer<{ declared: string[]; returned: string[] }>> {
    return this.question(`type(${fullName(descriptor)})`, shortName(descriptor));
  }

  /** Whether a class, such as `queue`, declares `get_backend_info`. The value is null if the probe cannot tell. */
  declaresBackendInfo(owner: string): Promise<SyclAnswer<boolean | null>> {
    refuseUnknownName('class that has a backend', owner, BACKEND_CLASSES);
    return this.question(DECLARES_BACKEND_INFO + owner, `${owner}::get_backend_info`);
  }

  /** An object that is made on this platform or device. */
  object(name: string): SyclObject {
    if (!/^device-\d+$/.test(name))
      refuseUnknownName('object that infocheck can make', name, [...ROOTS, ...Object.keys(MAKERS)]);
    return new SyclObject(this.subject, name);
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
