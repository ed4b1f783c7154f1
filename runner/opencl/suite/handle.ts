/** Symbolic handles. Nothing reaches the driver until a check asks for an answer or a result. */
import { queryStep, type Askable } from '../answers.ts';
import { OBJECTS, signatureOf, CALLBACKS } from '../functions.ts';
import type { OpenclSubject } from '../subject.ts';
import { isOutput, symbolOf } from '../recipe.ts';
import type { Argument, CallOptions, CallStep, QueryStep, Reference } from '../recipe.ts';
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import { queryNamed, type QueryName, type QueryValues } from '../catalogue/queries.ts';
import type { Fact } from '../../core/suite/fact.ts';
import { fieldsOf, refuseUnknownFields, refuseUnknownName } from '../../core/suite/names.ts';
import { untested, warn } from '../../core/suite/verdict.ts';
import type { Value } from '../../report/model.ts';
import { answerTo, type Answer } from './answer.ts';
import { toArgument, type Input, type Referable } from './arguments.ts';
import { CallbackRun } from './callback-run.ts';
import { CallResult } from './call-result.ts';
import { observe } from './evidence.ts';
import { fallbacksOf } from './fallbacks.ts';
import { withholdsSize } from './old-size-wording.ts';
import { meaningOfElements, refuseMistakenArguments } from './parameters.ts';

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

const OWN_QUERY_FIELDS = fieldsOf<OwnQuery>({ value: 0, type: 0, entryPoint: 0, prototype: 0, volatile: 0 });

/** A call or an answer that something comes after. */
export interface Earlier {
  readonly key: string;
}

function keysOf(earlier: Earlier[]): string[] {
  if (Array.isArray(earlier) && earlier.every((one) => typeof one?.key === 'string'))
    return earlier.map(({ key }) => key);
  throw new TypeError('only a list of calls and awaited answers can come before a call');
}

interface HandleState {
  reference: Reference;
  earlier: readonly string[];
  /** What it stands for, such as `queue`; see parameters.ts. */
  meaning: string;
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

  get meaning(): string {
    return this.state.meaning;
  }

  get earlier(): readonly string[] {
    return this.state.earlier;
  }

  /** The same object once these calls have been made. */
  after(...calls: Earlier[]): Handle {
    return this.changed({ earlier: [...this.earlier, ...keysOf(calls)] });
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
  ask(query: string | OwnQuery, how: QueryStep['ask'] = 'value'): Promise<Answer<unknown>> {
    // A mistake is thrown at once, where no `catch` for the driver's faults can hide it.
    return this.answerTo(this.question(query, how));
  }

  private async answerTo(step: QueryStep): Promise<Answer> {
    const answer = await answerTo(this.subject, step);
    if (answer.reportedSize !== 0) return answer;
    const inEveryShape = (): Promise<Answer> => answerTo(this.subject, { ...step, ask: 'protocol' });
    if (this.subject.features.holds('opencl-2.2+') || !(await withholdsSize(answer, inEveryShape)))
      return answer;
    const { description, cite } = answer.call('size-only');
    if (step.ask !== 'protocol') untested(`${description} reports no size, so the answer cannot be read`);
    return warn(
      `${description} reports a size of 0; from OpenCL 2.2, it must be that of the answer`,
      cite('size', { atLeast: 1 }),
    );
  }

  /** A query that is not asked yet, for a call's `callback`. */
  question(query: string | OwnQuery, how: QueryStep['ask'] = 'value'): QueryStep {
    const askable = typeof query === 'string' ? queryNamed(query) : this.uncatalogued(query);
    refuseUnknownName('way to ask', how, ['value', 'protocol', 'concurrently']);
    const { leading = [this], input } = this.state;
    const earlier = new Set(this.earlier);
    const [before, after] = [leading, input].map((inputs) => inputs?.map((one) => toArgument(one, earlier)));
    const step = queryStep(askable, how, before as Argument[], after);
    const given = [...leading, askable.value, ...(input ?? []), 0, null, null];
    if (given.length < signatureOf(step.call, step.prototype).parameters.length)
      throw new TypeError(
        `${step.call} takes more than the object; pass it as in kernel.with(device).ask(...)`,
      );
    refuseMistakenArguments(step.call, given, step.prototype);
    if (earlier.size > 0) step.after = [...earlier];
    if (this.state.direct) step.direct = true;
    return step;
  }

  protected changed(changes: Partial<HandleState>): Handle {
    return new Handle(this.subject, { ...this.state, ...changes });
  }

  private uncatalogued(query: OwnQuery): Askable {
    refuseUnknownFields('field of a query', query, OWN_QUERY_FIELDS);
    const { value, type, entryPoint, ...more } = query;
    const own = entryPoint ?? OBJECTS[this.meaning]?.entryPoint;
    if (!Number.isInteger(value) || !answerType(String(type), ANY_ABI) || !own) {
      throw new TypeError("ask() takes a query's name, or { value, type } and perhaps an entryPoint");
    }
    return { name: `0x${value.toString(16).toUpperCase()}`, value, type, ...more, entryPoint: own };
  }
}

export interface CallSettings extends CallOptions {
  /** Names the object in messages. Calls that are alike in name and arguments are one call. */
  name?: string;
  /** @internal Sets apart the objects of a sweep. */
  case?: string;
  after?: Earlier[];
  /** Its outputs may differ between two runs. */
  volatile?: boolean;
  /** Gives it a callback that asks these. Pass NULL for the function and its data. */
  callback?: QueryStep[];
  /** Another way to make the object. If this call fails, what needs it goes on with that one. */
  fallback?(): Call;
}

const CALL_SETTINGS = fieldsOf<CallSettings>({
  name: 0,
  case: 0,
  after: 0,
  volatile: 0,
  callback: 0,
  fallback: 0,
  prototype: 0,
  direct: 0,
  lane: 0,
  ownProcess: 0,
  mayFail: 0,
  mayWait: 0,
  extent: 0,
  prompt: 0,
  timed: 0,
});

/** A call, and the handle or address that it returns. */
export class Call extends Handle {
  readonly key: string;
  /** What the elements of each of its `out()` arguments stand for. */
  private readonly outputs: string[];

  constructor(subject: OpenclSubject, call: string, inputs: Input[], given: CallSettings = {}) {
    refuseUnknownFields('setting of a call', given, CALL_SETTINGS);
    const { after = [], fallback, ...settings } = given;
    const earlier = new Set(keysOf(after));
    const step: CallStep = { call, args: inputs.map((input) => toArgument(input, earlier)), ...settings };
    refuseMistakenArguments(call, inputs, settings.prototype);
    if (settings.callback && !CALLBACKS[call]) throw new TypeError(`${call} takes no callback`);
    if (earlier.size > 0) step.after = [...earlier];
    const key = subject.ledger.define(step);
    const { declared } = signatureOf(call, settings.prototype);
    const isAddress = declared.result === 'ptr' && !settings.prototype;
    super(subject, {
      reference: { ref: key },
      earlier: [],
      meaning: isAddress ? 'address' : declared.result,
    });
    this.key = key;
    this.outputs = step.args.flatMap((argument, index) =>
      isOutput(argument) ? meaningOfElements(declared.parameters[index], argument.out) : [],
    );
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

  /** The decoded content of one of its `out()` arguments. A call that failed fails the check. */
  async read<T = Value>(output = 0): Promise<Fact<T>> {
    return (await this.result()).output<T>(output);
  }

  /** The address of one of its `out()` arguments, to pass on to a later call. */
  output(output = 0): Handle {
    return this.changed({ reference: { ref: this.key, output }, meaning: 'address' });
  }

  /** A handle or number that it stored in one of its `out()` arguments. */
  element(element = 0, output = 0): Handle {
    const meaning = this.outputs[output];
    if (!meaning) throw new TypeError(`${this.key} has no output ${output}`);
    return this.changed({ reference: { ref: this.key, output, element }, meaning });
  }
}
