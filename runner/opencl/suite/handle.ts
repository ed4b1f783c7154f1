/** Symbolic handles. Nothing reaches the driver until a case asks for an answer or a result. */
import { queryStep, type Askable } from '../answers.ts';
import { signatureOf, type FunctionName } from '../functions.ts';
import type { OpenclSubject } from '../subject.ts';
import { argumentsOf, symbolOf } from '../recipe.ts';
import type { CallOptions, CallStep, QueryStep, Reference } from '../recipe.ts';
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import { queryNamed, type QueryName, type QueryValues } from '../catalogue/queries.ts';
import type { Fact } from '../../core/suite/fact.ts';
import { unsupported, warn } from '../../core/suite/verdict.ts';
import type { Value } from '../../report/model.ts';
import { answerTo, type Answer } from './answer.ts';
import { toArgument, type Input, type Referable } from './arguments.ts';
import { CallbackRun } from './callback-run.ts';
import { CallResult } from './call-result.ts';
import { observe } from './evidence.ts';
import { fallbacksOf } from './fallbacks.ts';
import { withholdsSize } from './old-size-wording.ts';

/** A query that the catalogue does not have. */
export interface OwnQuery {
  value: number;
  /** Such as `cl_uint`, `size_t[]` or `string`. */
  type: string;
  /** Needed only where the object's own entry point is not meant, such as `clGetImageInfo`. */
  entryPoint?: string;
  /** For an entry point that infocheck does not know. */
  prototype?: string;
  volatile?: boolean;
}

/** The entry point that answers for an object, by a word in the name of the function that made it. */
const ENTRY_POINTS: [RegExp, FunctionName][] = [
  [/^platform/, 'clGetPlatformInfo'],
  [/^device|SubDevices/, 'clGetDeviceInfo'],
  [/Enqueue|Event/, 'clGetEventInfo'],
  [/Context/, 'clGetContextInfo'],
  [/Queue/, 'clGetCommandQueueInfo'],
  [/CommandBuffer/, 'clGetCommandBufferInfoKHR'],
  [/Buffer|Image|Pipe/, 'clGetMemObjectInfo'],
  [/Sampler/, 'clGetSamplerInfo'],
  [/Kernel(sInProgram)?$/, 'clGetKernelInfo'],
  [/Program/, 'clGetProgramInfo'],
  [/Semaphore/, 'clGetSemaphoreInfoKHR'],
];

/** A call or an answer that something comes after. */
export interface Earlier {
  readonly key: string;
}

interface HandleState {
  reference: Reference;
  earlier: readonly string[];
  /** The function or root that it came from. */
  origin: string;
  /** A query's arguments: those before its name, if more than the handle, and those after it. */
  leading?: Input[];
  input?: Input[];
  direct?: boolean;
}

export class Handle implements Referable {
  constructor(
    protected readonly subject: OpenclSubject,
    protected readonly state: HandleState,
  ) {}

  get reference(): Reference {
    return this.state.reference;
  }

  /** How an answer that holds this handle writes it. */
  get symbol(): string {
    const ref = fallbacksOf(this.subject.ledger).taken.get(this.reference.ref);
    return symbolOf(ref ? { ...this.reference, ref } : this.reference);
  }

  get earlier(): readonly string[] {
    return this.state.earlier;
  }

  /** The same object once these calls have been made. */
  after(...calls: Earlier[]): Handle {
    return this.changed({ earlier: [...this.earlier, ...calls.map(({ key }) => key)] });
  }

  /** For entry points that take more before the query's name, such as a device or an argument's index. */
  with(...more: Input[]): Handle {
    return this.changed({ leading: [...(this.state.leading ?? [this]), ...more] });
  }

  /** For `clGetKernelSubGroupInfo`: its input's size and content. */
  withInput(size: number, input: Input): Handle {
    return this.changed({ input: [size, input] });
  }

  /** For asking with other arguments in this handle's place, such as NULL. */
  askedAs(...leading: Input[]): Handle {
    return this.changed({ leading: [...leading, ...(this.state.leading?.slice(leading.length) ?? [])] });
  }

  /** For asking the driver through its own dispatch table, so that no loader or layer can answer for it. */
  pastLoader(): Handle {
    return this.changed({ direct: true });
  }

  /** An address further on. */
  plus(offset: number): Handle {
    return this.changed({ reference: { ...this.reference, offset: (this.reference.offset ?? 0) + offset } });
  }

  /** Asks an info query. With `how`, it is asked in every way of the call protocol, or from several threads. */
  ask<Name extends QueryName>(query: Name, how?: QueryStep['ask']): Promise<Answer<QueryValues[Name]>>;
  ask(query: string | OwnQuery, how?: QueryStep['ask']): Promise<Answer>;
  async ask(query: string | OwnQuery, how: QueryStep['ask'] = 'value'): Promise<Answer<unknown>> {
    const answer = await answerTo(this.subject, this.question(query, how));
    if (answer.reportedSize !== 0) return answer;
    const inEveryShape = (): Promise<Answer> => answerTo(this.subject, this.question(query, 'protocol'));
    if (this.subject.features.holds('opencl-2.2+') || !(await withholdsSize(answer, inEveryShape)))
      return answer;
    const { description, cite } = answer.call('size-only');
    if (how !== 'protocol') unsupported(`${description} reports no size, so the answer cannot be read`);
    return warn(
      `${description} reports a size of 0; from OpenCL 2.2, it must be that of the answer`,
      cite('size', { atLeast: 1 }),
    );
  }

  /** A query that is not asked yet, for a call's `callback`. */
  question(query: string | OwnQuery, how: QueryStep['ask'] = 'value'): QueryStep {
    const askable = typeof query === 'string' ? queryNamed(query) : this.uncatalogued(query);
    const earlier = new Set(this.earlier);
    const leading = (this.state.leading ?? [this]).map((one) => toArgument(one, earlier));
    const input = this.state.input?.map((one) => toArgument(one, earlier));
    const step = queryStep(askable, how, leading, input);
    checkArity(step.call, argumentsOf(step).length + 3, step.prototype);
    if (earlier.size > 0) step.after = [...earlier];
    if (this.state.direct) step.direct = true;
    return step;
  }

  protected changed(changes: Partial<HandleState>): Handle {
    return new Handle(this.subject, { ...this.state, ...changes });
  }

  private uncatalogued({ value, type, entryPoint, ...more }: OwnQuery): Askable {
    const own = entryPoint ?? ENTRY_POINTS.find(([origin]) => origin.test(this.state.origin))?.[1];
    if (!Number.isInteger(value) || !answerType(String(type), ANY_ABI) || !own) {
      throw new TypeError("ask() takes a query's name, or { value, type } and perhaps an entryPoint");
    }
    return { name: `0x${value.toString(16).toUpperCase()}`, value, type, ...more, entryPoint: own };
  }
}

function checkArity(name: string, count: number, prototype?: string): void {
  const { parameters } = signatureOf(name, prototype);
  const wanted = parameters.length - Number(parameters.at(-1) === 'status');
  if (count !== wanted)
    throw new TypeError(`${name} takes ${wanted} arguments besides errcode_ret, not ${count}`);
}

export interface CallSettings extends CallOptions {
  /** Names the object in messages. Calls that are alike in name and arguments are one call. */
  name?: string;
  after?: Earlier[];
  /** Its outputs may differ between two runs. */
  volatile?: boolean;
  /** Gives it a callback that asks these. Pass NULL for the function and its data. */
  callback?: QueryStep[];
  /** Another way to make the object. If this call fails, what needs it goes on with that one. */
  fallback?(): Call;
}

/** A call, and the handle or address that it returns. */
export class Call extends Handle {
  readonly key: string;

  constructor(
    subject: OpenclSubject,
    call: string,
    inputs: Input[],
    { after = [], fallback, ...settings }: CallSettings = {},
  ) {
    checkArity(call, inputs.length, settings.prototype);
    const earlier = new Set(after.map(({ key }) => key));
    const step: CallStep = { call, args: inputs.map((input) => toArgument(input, earlier)), ...settings };
    if (earlier.size > 0) step.after = [...earlier];
    const key = subject.ledger.define(step);
    super(subject, { reference: { ref: key }, earlier: [], origin: call });
    this.key = key;
    if (fallback) fallbacksOf(subject.ledger).offered.set(key, () => fallback().key);
  }

  result(): Promise<CallResult> {
    const { ledger, abi } = this.subject;
    return observe(ledger, this.key, (key, evidence) => new CallResult(key, evidence, abi));
  }

  /** Plans to wait for its callback, once the calls that bring it about have been made. */
  calledBack(milliseconds: number, ...after: Earlier[]): CallbackRun {
    const wait = new Call(this.subject, 'awaitCallback', [this, milliseconds], { after, volatile: true });
    return new CallbackRun(this.subject, this.key, wait.key);
  }

  /** The decoded content of one of its `out()` arguments. A call that failed fails the case. */
  async read<T = Value>(output = 0): Promise<Fact<T>> {
    return (await this.result()).output<T>(output);
  }

  /** The address of one of its `out()` arguments, to pass on to a later call. */
  output(output = 0): Handle {
    return this.changed({ reference: { ref: this.key, output } });
  }

  /** A handle or number that it stored in one of its `out()` arguments. */
  element(element = 0, output = 0): Handle {
    return this.changed({ reference: { ref: this.key, output, element } });
  }
}
