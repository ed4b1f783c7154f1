/** One of the objects that the probe can make, as a suite file sees it. docs/sycl-suites.md lists them. */
import { setUp } from '../../core/suite/cases.ts';
import { Fact } from '../../core/suite/fact.ts';
import { holds } from '../../core/suite/features.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { blocked, notCaptured, unresolved, unsupported, untested } from '../../core/suite/verdict.ts';
import type { Value } from '../../report/model.ts';
import { nearMiss } from '../../suggest.ts';
import { allDescriptors, ASPECTS, fullName, syclEnums } from '../catalogue/descriptors.ts';
import { elementOf, isWord, shortened } from '../catalogue/functions.ts';
import type { Descriptor, SyclFunction } from '../catalogue/model.ts';
import { describeMaking } from '../cpp/objects.ts';
import { allFunctions, describe, getterOf, overloadsOf, ownerOf } from '../cpp/questions.ts';
import { plainNameOf, questionFor, withoutLabels, type Call } from '../cpp/questions.ts';
import { keyOf, MAKE, NAMESPACE, OPENCL, type Outcome, type Question } from '../evidence.ts';
import type { SyclSubject } from '../subject.ts';
import { SyclAnswer } from './answer.ts';
import { openclQueriesOf } from './names.ts';

/** An object, an enumerator's name, a text of one word, or a list of those. */
export type SyclArgument = SyclObject | string | (SyclObject | string)[];

/** A call with the objects that it needs. */
interface Making extends Call {
  objects: SyclObject[];
}

const ROOTS = ['platform', 'device'];
const WORD = /^[\w.-]+$/;

function fits(argument: SyclArgument, type: string): boolean {
  if (Array.isArray(argument))
    return type.endsWith('[]') && argument.every((one) => fits(one, elementOf(type)));
  if (typeof argument !== 'string') return argument.type === shortened(type);
  return isWord(type) && !type.endsWith('[]') && WORD.test(argument);
}

/** Takes the first overload that fits. */
function makingOf(name: string, args: SyclArgument[], isMember: boolean): Making {
  const owner = isMember ? (args[0] as SyclObject).type : undefined;
  const isOwn = (one: SyclFunction): boolean => ownerOf(one) === owner && !one.descriptor;
  const overloads = [name, name.replace(/\(\)$/, '')].flatMap(overloadsOf).filter(isOwn);
  if (overloads.length === 0) {
    const known = allFunctions().filter((one) => isOwn(one) && !one.name.startsWith(OPENCL));
    const kind = `${owner ? `member function of the ${owner}` : 'function'} that infocheck can call`;
    refuseUnknownName(kind, name, [...new Set(known.map((one) => one.name))]);
  }
  const callee = overloads.find(
    ({ parameters }) =>
      parameters.length === args.length && parameters.every((type, at) => fits(args[at]!, type)),
  );
  if (!callee)
    throw new TypeError(
      `those arguments fit none of ${[...new Set(overloads.map(({ key }) => key))].join('; ')}`,
    );
  const nameOf = (one: SyclObject | string): string => (typeof one === 'string' ? one : one.name);
  return {
    callee,
    args: args.map((one) => (Array.isArray(one) ? one.map(nameOf) : nameOf(one))),
    objects: args.flat().filter((one) => typeof one !== 'string'),
  };
}

/** The id of the check that a function of the catalogue is declared. */
function typeCheckOfFunction(callee: SyclFunction): string | undefined {
  return callee.topic && `sycl/${callee.topic}/type/${plainNameOf(callee)}`;
}

export class SyclObject {
  constructor(
    protected readonly subject: SyclSubject,
    readonly name: string,
    /** Such as `queue` or `kernel_bundle<input>`. */
    readonly type: string,
    private readonly making?: Making,
  ) {}

  /** What came of making it, or of making the first object that it needs and that could not be made. */
  async make(): Promise<SyclAnswer> {
    const { name, making } = this;
    for (const needed of await Promise.all(making?.objects.map((one) => one.make()) ?? []))
      if (!needed.isDeclared || needed.thrown) return needed;
    const step = { object: name, question: MAKE, call: making?.callee.key, args: making?.args };
    const declaredBy = making && typeCheckOfFunction(making.callee);
    const answer = await this.answerTo(step, withoutLabels(describeMaking(name)), declaredBy);
    if (!answer.isDeclared && !answer.lack && !making)
      untested(`the probe cannot make a ${name} with this toolchain`);
    return answer;
  }

  /** Takes a descriptor, or its name such as `queue::device`. */
  async ask<T = Value>(what: Descriptor | string): Promise<SyclAnswer<T>> {
    const name = typeof what === 'string' ? what : fullName(what);
    const callee = overloadsOf(name).find((one) => one.descriptor && ownerOf(one) === this.type);
    if (!callee?.descriptor) {
      const own = allDescriptors().filter(({ object }) => getterOf(object).owner === this.type);
      refuseUnknownName(`descriptor of the ${this.name}`, name, own.map(fullName));
    }
    const descriptor = callee?.descriptor as Descriptor;
    await this.expectMade();
    const step = { object: this.name, question: name, volatile: descriptor.volatile };
    return this.answerTo(
      step,
      describe({ callee: callee!, args: [this.name] }),
      this.typeCheckOf(descriptor),
    );
  }

  /** Its `has()`, for a platform or a device. */
  async hasAspect(aspect: string): Promise<SyclAnswer<boolean>> {
    if (!ROOTS.includes(this.type)) throw new TypeError(`the ${this.name} has no aspects`);
    const known = [...Object.keys(syclEnums.aspect ?? {}), ...(this.subject.startUp.aspects ?? [])];
    // An extension's aspect may be newer than the catalogue and the implementation.
    if (!/^(ext|khr)_/.test(aspect) || nearMiss(aspect, known)) refuseUnknownName('aspect', aspect, known);
    await this.expectMade();
    const isDue = this.subject.record.kind === 'device' && ASPECTS.includes(aspect);
    const { callee, args } = makingOf('has', [this, aspect], true);
    const step = { object: this.name, question: `has(${aspect})`, call: callee.key, args };
    return this.answerTo(
      step,
      `${this.name}.has(aspect::${aspect})`,
      isDue ? `sycl/device/aspect/${aspect}` : undefined,
    );
  }

  /** What a member function returns, such as `get_device` or `has_property<in_order>`. */
  call<T = Value>(member: string, ...args: SyclArgument[]): Promise<SyclAnswer<T>> {
    return this.askFunction(member, [this, ...args], true);
  }

  /** The object that a member function returns. */
  resultOf(member: string, ...args: SyclArgument[]): SyclObject {
    return this.resultOfFunction(member, [this, ...args], true);
  }

  /** Another object that is made in the same way, so that what is done to one leaves the other as it is. */
  apart(label: string): SyclObject {
    if (!this.making || !/^[\w-]+$/.test(label))
      throw new TypeError('apart() takes a word, on what a function returns');
    return new SyclObject(this.subject, `${this.name}#${label}`, this.type, this.making);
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

  private async askOpencl(query: string): Promise<[key: string, Outcome | undefined]> {
    const isRoot = this.name === this.subject.record.kind;
    const known = isRoot || !ROOTS.includes(this.type) ? openclQueriesOf(this.type) : [];
    refuseUnknownName(`OpenCL query that can be asked of the ${this.name}`, query, known);
    if (isRoot) return [keyOf(OPENCL, query), this.subject.recorded(keyOf(OPENCL, query))];
    const question = `${OPENCL}(${query})`;
    await this.expectMade();
    return [keyOf(this.name, question), await this.subject.observe({ object: this.name, question })];
  }

  protected async askFunction<T>(
    name: string,
    args: SyclArgument[],
    isMember: boolean,
  ): Promise<SyclAnswer<T>> {
    const call = makingOf(name, args, isMember);
    const { callee } = call;
    await Promise.all(call.objects.map((one) => one.expectMade()));
    const step = {
      object: isMember ? this.name : NAMESPACE,
      question: questionFor(call),
      call: callee.key,
      args: call.args,
      volatile: callee.isVolatile,
    };
    return this.answerTo(step, describe(call), typeCheckOfFunction(callee));
  }

  protected resultOfFunction(name: string, args: SyclArgument[], isMember: boolean): SyclObject {
    const making = makingOf(name, args, isMember);
    const ownName = `${isMember ? `${this.name}.` : ''}${questionFor(making)}`;
    return new SyclObject(this.subject, ownName, shortened(making.callee.returns), making);
  }

  protected async answerTo<T = Value>(
    step: Question,
    description: string,
    declaredBy?: string,
  ): Promise<SyclAnswer<T>> {
    const outcome = await this.subject.observe(step);
    return new SyclAnswer(keyOf(step.object, step.question), description, outcome, declaredBy);
  }

  /** The id of the check that a descriptor is declared, if the implementation must declare it. */
  protected typeCheckOf({ object, name, extension, advisory }: Descriptor): string | undefined {
    if (extension && (advisory || !holds(extension, this.subject.features))) return undefined;
    return `sycl/${object === 'event_profiling' ? 'profiling' : getterOf(object).owner}/type/${name}`;
  }

  /** An object that cannot be made fails its own check, and leaves those that need it unresolved. */
  private async expectMade(): Promise<void> {
    if (ROOTS.includes(this.name)) return;
    const made = await setUp(() => this.make());
    const lack = `needs the ${withoutLabels(this.name)}, but ${made.lack ?? `${made.description} does not compile`}`;
    if (!made.isDeclared && made.declaredBy) blocked(lack, made.declaredBy);
    if (!made.isDeclared) unsupported(lack);
    if (made.thrown) unresolved(`could not be set up: ${made.description} ${made.ending}`, made);
  }
}
