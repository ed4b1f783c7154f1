/** SYCL's platform, device and other objects as a suite file sees them. */
import { expectStarted } from '../../core/suite/survival.ts';
import { describeMaking } from '../cpp/objects.ts';
import { describeCall, shortName } from '../cpp/questions.ts';
import { DECLARES_BACKEND_INFO, keyOf, MAKE, NOT_DECLARED, OPENCL, type Outcome } from '../evidence.ts';
import { SyclSubject } from '../subject.ts';
import type { Subject } from '../../core/subject.ts';
import type { Descriptor } from '../catalogue/model.ts';
import { conforms, descriptorNamed, fullName } from '../catalogue/descriptors.ts';
import { REVISION_PARAM, revisionOf } from '../catalogue/revisions.ts';
import type { Truth } from '../../lit/expression.ts';
import type { Value } from '../../report/model.ts';
import type { Fact } from '../../core/suite/fact.ts';
import { param } from '../../core/suite/params.ts';
import {
  notCaptured,
  unresolved,
  unsupported,
  type Citable,
  type Verdict,
} from '../../core/suite/verdict.ts';
import { openclAnswer, SyclAnswer, type OpenclAnswer } from './answer.ts';

/** The revision of SYCL 2020 that the run judges by. Undefined stands for any of them. */
export function syclRevision(): number | undefined {
  return revisionOf(param(REVISION_PARAM));
}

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
      unsupported(`the probe cannot make a ${this.name} with this toolchain`);
    return answer;
  }

  /** Takes a descriptor, or its name such as `queue::device`. */
  async ask<T = Value>(what: Descriptor | string): Promise<SyclAnswer<T>> {
    const descriptor =
      typeof what === 'string' ? descriptorNamed(...(what.split('::') as [string, string])) : what;
    await this.expectMade();
    return this.question(fullName(descriptor), describeCall(this.name, descriptor), descriptor.volatile);
  }

  /** Its `has()`, for a platform or a device. */
  async hasAspect(aspect: string): Promise<SyclAnswer<boolean>> {
    await this.expectMade();
    return this.question(`has(${aspect})`, `${this.name}.has(aspect::${aspect})`);
  }

  /** One of the member functions that docs/sycl-suites.md lists, such as `get_backend()`. */
  async call<T = Value>(member: string): Promise<SyclAnswer<T>> {
    await this.expectMade();
    return this.question(member, `${this.name}.${member}`);
  }

  /** What the native object behind it says to OpenCL itself. */
  async askOpencl<T = Value>(query: string): Promise<OpenclAnswer<T>> {
    const question = `${OPENCL}(${query})`;
    return openclAnswer(query, keyOf(this.name, question), await this.subject.observe(this.name, question));
  }

  /** That answer, for a rule that builds on it. */
  async openclFact<T = Value>(query: string): Promise<Fact<T>> {
    const { fact, isCaptured } = await this.askOpencl<T>(query);
    if (!isCaptured) notCaptured(`the OpenCL driver's ${query}`);
    return fact ?? unsupported(`needs the OpenCL driver's answer to ${query}`);
  }

  protected async question<T = Value>(
    question: string,
    description: string,
    volatile?: boolean,
  ): Promise<SyclAnswer<T>> {
    const outcome = await this.subject.observe(this.name, question, volatile);
    return new SyclAnswer(keyOf(this.name, question), description, outcome);
  }

  /** An object that cannot be made fails its own check, and leaves those that need it unresolved. */
  private async expectMade(): Promise<void> {
    if (this.name === this.subject.record.kind) return;
    const blocked = (reason: string, cause: Citable): never =>
      unresolved(`could not be set up: ${reason}`, cause);
    const made = await this.make().catch((verdict: Verdict) =>
      verdict.status === 'UNSUPPORTED' ? Promise.reject(verdict) : blocked(verdict.message, verdict),
    );
    if (made.lack) unsupported(`needs the ${this.name}, but ${made.lack}`);
    if (made.thrown) blocked(`${made.description} ${made.ending}`, made);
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
    return this.subject.features.holds(expression);
  }

  /** Like `has`, but ends the case where it cannot tell. */
  holds(expression: string): boolean {
    return this.has(expression) ?? notCaptured(`whether ${expression} holds`);
  }

  /** Ends the case if the runtime did not come up with its driver. */
  expectStarted(): void {
    expectStarted(this.subject);
  }

  /** How it answered one of its own descriptors when the run began, exceptions included. */
  answer<T = Value>(name: string): SyclAnswer<T> {
    const descriptor = descriptorNamed(this.name, name);
    const key = keyOf(this.name, fullName(descriptor));
    return new SyclAnswer(key, describeCall(this.name, descriptor), this.ownOutcome(name, key));
  }

  /** A value that another rule builds on. If it is missing or ill-formed, that is its own descriptor's failure. */
  reported<T = Value>(name: string): Fact<T> {
    const { values, errors } = this.subject.record;
    if (!(name in values || name in errors) && this.subject.ledger.isReplay) notCaptured(name);
    if (!conforms(descriptorNamed(this.name, name), values[name])) unsupported(`needs an answer to ${name}`);
    return this.answer<T>(name).fact;
  }

  /** The spellings of a descriptor's `return_type`, and of the type that the call returns. */
  typeOf(descriptor: Descriptor): Promise<SyclAnswer<{ declared: string[]; returned: string[] }>> {
    return this.question(`type(${fullName(descriptor)})`, shortName(descriptor));
  }

  /** Whether a class, such as `queue`, declares `get_backend_info`. The value is null if the probe cannot tell. */
  declaresBackendInfo(owner: string): Promise<SyclAnswer<boolean | null>> {
    return this.question(DECLARES_BACKEND_INFO + owner, `${owner}::get_backend_info`);
  }

  override askOpencl<T = Value>(query: string): Promise<OpenclAnswer<T>> {
    const key = keyOf(OPENCL, query);
    return Promise.resolve(openclAnswer(query, key, this.subject.recorded(key)));
  }

  /** An object that is made on this platform or device. */
  object(name: string): SyclObject {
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
