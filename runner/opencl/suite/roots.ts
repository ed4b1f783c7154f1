/** The platform and the device as a suite file sees them. */
import { queryStep } from '../answers.ts';
import type { FunctionName } from '../functions.ts';
import { CALLBACK_OBJECT, type Evidence, type QueryStep, type StartUp } from '../recipe.ts';
import { OpenclSubject } from '../subject.ts';
import type { Subject } from '../../core/subject.ts';
import type { Query } from '../catalogue/model.ts';
import { queryNamed, valueCheckOf, type QueryName, type QueryValues } from '../catalogue/queries.ts';
import type { Truth } from '../../lit/expression.ts';
import { isHidden } from '../../report/hidden.ts';
import type { Abi, Host, Measurement } from '../../report/model.ts';
import { Fact } from '../../core/suite/fact.ts';
import { expectStarted } from '../../core/suite/survival.ts';
import { expectMet, holds, unmet } from '../../core/suite/features.ts';
import {
  blocked,
  end,
  ignoreVerdict,
  notCaptured,
  untested,
  type Citable,
} from '../../core/suite/verdict.ts';
import { Answer } from './answer.ts';
import { array, type Input } from './arguments.ts';
import { judgeable } from './evidence.ts';
import { Call, Handle, type CallSettings } from './handle.ts';
import { planKernel } from './kernel.ts';

function root(subject: OpenclSubject, ref: string, meaning = ref): Handle {
  return new Handle(subject, { reference: { ref }, earlier: [], meaning });
}

const devicesOf = (subject: OpenclSubject, length = 0): Handle[] =>
  Array.from({ length }, (_, index) => root(subject, `device-${index}`, 'device'));

export abstract class OpenclRoot extends Handle {
  private readonly facts = new Map<string, Fact>();

  constructor(subject: OpenclSubject) {
    const { kind } = subject.record;
    super(subject, { reference: { ref: kind }, earlier: [], meaning: kind });
  }

  /** Whether the values come from a dump, whose text a paste may have altered. */
  get isImported(): boolean {
    return this.subject.record.importedFrom !== undefined;
  }

  /**
   * A result can cite only its own record, so this asks again what another platform or device has answered.
   * Where that cannot be done, as with a dump, there is nothing to cite.
   */
  async evidenceOf(other: Handle, name: string): Promise<Citable> {
    const { ledger } = this.subject;
    const key = ledger.define(queryStep(queryNamed(name), 'value', [other.reference]));
    const answer = ledger.isReplay && !ledger.recorded(key) ? undefined : other.ask(name);
    return (await answer?.catch(ignoreVerdict)) ?? { citations: [] };
  }

  /** Whether an ICD loader stands between applications and the driver. */
  get isBehindLoader(): boolean {
    return (this.subject.platform ?? this.subject).startUp.isIcd === true;
  }

  /** The width of a pointer and the byte order, as the driver has them. */
  get abi(): Abi {
    return this.subject.abi;
  }

  /** The machine that the driver ran on. A dump has none. */
  get host(): Host | undefined {
    return this.subject.record.host;
  }

  /** Evaluates a feature expression. Undefined when an answer that would tell is missing. */
  has(expression: string): Truth {
    return holds(expression, this.subject.features);
  }

  /** Ends the case unless a feature expression holds, with the reason why it does not. */
  needs(expression = 'true'): true {
    return expectMet(expression, this.subject.features);
  }

  /** Whether a paste may have cut off a name that would change the expression's truth. */
  restsOnOpenEnd(expression: string): boolean {
    return this.subject.features.restsOnOpenEnd(expression);
  }

  /** Whether a paste may have cut names off the end of this list. */
  isOpenEnded(name: string): boolean {
    return this.subject.record.openEnded?.includes(name) === true;
  }

  /** Whether a saved report holds only a digest of the query's value. It can be compared with another digest. */
  isHidden(name: string): boolean {
    return isHidden(this.subject.record, name);
  }

  /** Plans a call. Its `errcode_ret` is left out. */
  call(name: FunctionName | (string & {}), args: Input[], settings?: CallSettings): Call {
    return new Call(this.subject, name, args, settings);
  }

  /** @internal How it answered one of its own queries when the run began, failures included. */
  answer(name: string): Answer {
    const { record, ledger } = this.subject;
    const query = this.ownQuery(name);
    const key = this.subject.inventoryKey(query);
    const value = record.partialValues?.[query.name] ?? record.values[query.name];
    const error = record.errors[query.name];
    if (value === undefined && error === undefined) notCaptured(name);
    const evidence = judgeable(ledger.recorded(key) ?? ledger.step(key), key, ledger) as Evidence & QueryStep;
    return new Answer(key, evidence, this.abi, value === undefined ? { error: error as string } : { value });
  }

  /**
   * A value that a rule builds on. If it is missing or ill-formed, that is its own query's failure, and the check
   * goes on with `otherwise`, or is UNSUPPORTED.
   */
  reported<Name extends QueryName>(name: Name, otherwise?: QueryValues[Name]): Fact<QueryValues[Name]>;
  reported<Name extends QueryName>(name: Name, otherwise: null): Fact<QueryValues[Name] | null>;
  reported(name: QueryName, otherwise?: unknown): Fact<unknown> {
    if (!this.facts.has(name) && this.subject.features.wellFormed(this.ownQuery(name).name) !== undefined)
      this.facts.set(name, this.answer(name).fact);
    const fact = this.facts.get(name) ?? (otherwise !== undefined && new Fact(name, otherwise, []));
    if (fact) return fact;
    const message = `needs an answer to ${name}`;
    const query = queryNamed(name);
    if (this.subject.features.hasFailed(query)) blocked(message, valueCheckOf(query));
    const ending = unmet(query.when, this.subject.features);
    if (ending) end({ ...ending, message, needs: undefined });
    return this.subject.ledger.isReplay ? notCaptured(name) : untested(message);
  }

  private ownQuery(name: string): Query {
    const query = queryNamed(name);
    if (query.object !== this.meaning) throw new TypeError(`${name} is not a ${this.meaning} query`);
    return query;
  }

  /** Adds a timing to the report. */
  measure(measurement: Measurement): void {
    const { record } = this.subject;
    const others = (record.measurements ?? []).filter(({ name }) => name !== measurement.name);
    record.measurements = [...others, measurement];
  }
}

export class OpenclPlatform extends OpenclRoot {
  get startUp(): StartUp {
    return this.subject.startUp;
  }

  /** Ends the check if its driver did not load, or died while it started. */
  expectStarted(): void {
    expectStarted(this.subject);
  }

  /** Handles of all its devices, whether or not they are in the run. */
  get deviceHandles(): Handle[] {
    return devicesOf(this.subject, this.startUp.deviceCount);
  }

  /** Those of its devices that are in the run. */
  get devices(): OpenclDevice[] {
    return this.subject.devices.map((device) => new OpenclDevice(device));
  }
}

export class OpenclDevice extends OpenclRoot {
  private sharedContext?: Call;
  private sharedQueue?: Call;

  /** For its values. In a call that is made for this device, pass `platformHandle`. */
  get platform(): OpenclPlatform {
    return new OpenclPlatform(this.subject.platform ?? notCaptured('the platform'));
  }

  get platformHandle(): Handle {
    return root(this.subject, 'platform');
  }

  /** In the questions of a callback: its first argument. */
  get callbackObject(): Handle {
    return root(this.subject, CALLBACK_OBJECT, 'ptr');
  }

  /** The other devices of its platform. */
  get siblings(): Handle[] {
    const all = devicesOf(this.subject, this.subject.platform?.startUp.deviceCount);
    return all.filter((_, index) => index !== this.subject.startUp.deviceIndex);
  }

  /** One of those. Without one, the check is UNSUPPORTED. */
  get sibling(): Handle {
    return this.siblings[0] ?? untested('the platform has one device');
  }

  /** A context of this device alone, shared by all checks. */
  get context(): Call {
    return (this.sharedContext ??= this.makeContext('context'));
  }

  /** An in-order queue on `context`, shared by all checks. */
  get queue(): Call {
    return (this.sharedQueue ??= this.makeQueue('queue'));
  }

  makeContext(name: string, devices: Handle[] = [this], settings?: CallSettings): Call {
    const properties = array('cl_context_properties', ['CL_CONTEXT_PLATFORM', this.platformHandle, 0]);
    const rest = [devices.length, array('cl_device_id', devices), null, null];
    const fallback = (): Call => this.call('clCreateContext', [null, ...rest], { ...settings, name });
    return this.call('clCreateContext', [properties, ...rest], { ...settings, name, fallback });
  }

  makeQueue(
    name: string,
    properties: Input = 0,
    context: Handle = this.context,
    device: Handle = this,
  ): Call {
    const list = array('cl_queue_properties', ['CL_QUEUE_PROPERTIES', properties, 0]);
    const withList = (): Call =>
      this.call('clCreateCommandQueueWithProperties', [context, device, list], { name });
    const fallback = this.has('opencl-2.0+ && platform-opencl-2.0+') ? withList : undefined;
    return this.call('clCreateCommandQueue', [context, device, properties], { name, fallback });
  }

  makeBuffer(name: string | undefined, flags: Input, size: Input, host: Input = null): Call {
    return this.call('clCreateBuffer', [this.context, flags, size, host], { name });
  }

  /** Builds OpenCL C, and makes its kernel of this name. A build that fails leaves what needs it UNRESOLVED. */
  makeKernel(name: string, source: string, options = ''): Call {
    return planKernel(this.subject, this, name, source, options);
  }
}

const views = new WeakMap<Subject, OpenclPlatform | OpenclDevice>();

export function openclView(subject: Subject): OpenclPlatform | OpenclDevice {
  if (!(subject instanceof OpenclSubject))
    throw new TypeError(`${subject.record.id} is not an OpenCL subject`);
  const view =
    views.get(subject) ?? new (subject.record.kind === 'platform' ? OpenclPlatform : OpenclDevice)(subject);
  views.set(subject, view);
  return view;
}
