/** What a driver said to one info query. */
import { answeringCall, offeredSize, readAnswer } from '../answers.ts';
import type { Evidence, QueryCall, QueryStep } from '../recipe.ts';
import { answerType, statusName, type AnswerType } from '../catalogue/c-types.ts';
import { findQuery, valueCheckOf } from '../catalogue/queries.ts';
import type { Abi, Citation, Value } from '../../report/model.ts';
import { expect } from '../../core/suite/expect.ts';
import { Fact, type HasFact } from '../../core/suite/fact.ts';
import { blocked, notCaptured, unresolved, type Citable } from '../../core/suite/verdict.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { CALL_SHAPES } from '../query-calls.ts';
import { describeStep } from '../describe.ts';
import type { OpenclSubject } from '../subject.ts';
import { observe, statusFact } from './evidence.ts';
import { expectedAs } from './expected-value.ts';

const SHAPES = Object.keys(CALL_SHAPES);

type Decoded = ReturnType<typeof readAnswer>;

/** One of the calls that were made for a query. */
export interface AnswerCall extends QueryCall {
  name: string;
  description: string;
  statusFact: Fact<string>;
  cite(facet: Citation['facet'], expected?: Citation['expected']): Citable;
}

export class Answer<T = Value> implements HasFact<T>, Citable {
  readonly succeeded: boolean;
  /** Its C type, laid out as the driver has it. */
  readonly type: AnswerType;
  private readonly decoded: Decoded;

  /** `evidence` has no calls, and `decoded` is given, where only a value was recorded. */
  constructor(
    readonly key: string,
    readonly evidence: Evidence & QueryStep,
    private readonly abi: Abi,
    decoded?: Decoded,
  ) {
    this.decoded = decoded ?? readAnswer(evidence, evidence.type, abi);
    this.succeeded = 'value' in this.decoded;
    this.type = answerType(evidence.type, abi);
  }

  get description(): string {
    return describeStep(this.evidence);
  }

  /** Such as `CL_SUCCESS`. */
  get status(): Fact<string> {
    const status = 'error' in this.decoded ? this.decoded.error : 'CL_SUCCESS';
    return statusFact(this, status, { step: this.key, call: answeringCall(this.evidence) });
  }

  /** The decoded value with its origin. A query that failed fails the check. */
  get fact(): Fact<T> {
    if (!this.succeeded) expect(this.status).to.equal('CL_SUCCESS');
    const { value } = this.decoded as { value: T };
    return new Fact(() => this.description, value, this.citations, { decodeExpected: expectedAs(this.type) });
  }

  /** The same for an answer that a rule only builds on: a query that failed is its own check's finding. */
  get needed(): Fact<T> {
    const { query } = this.evidence;
    const known = findQuery(query);
    if (this.succeeded) return this.fact;
    return known
      ? blocked(`needs an answer to ${query}`, valueCheckOf(known))
      : unresolved(`needs an answer to ${query}`, this);
  }

  get value(): T {
    return 'value' in this.decoded ? (this.decoded.value as T) : this.fact.value;
  }

  get citations(): Citation[] {
    return [
      { step: this.key, facet: this.succeeded ? 'value' : 'status', call: answeringCall(this.evidence) },
    ];
  }

  /** The size in bytes that the driver reported, where the calls were recorded. */
  get reportedSize(): number | undefined {
    const { calls } = this.evidence;
    const size = calls?.['size-only']?.size ?? calls?.exact?.size;
    return size === undefined ? undefined : Number(size);
  }

  get size(): Fact<number> {
    if (!this.succeeded) expect(this.status).to.equal('CL_SUCCESS');
    const citation: Citation = { step: this.key, call: 'size-only', facet: 'size' };
    return new Fact(() => `the size of ${this.description}`, this.reportedSize ?? notCaptured('its size'), [
      citation,
    ]);
  }

  /** It ends in a part of an element, or is a text that does not end at its size. Such bytes often differ by chance. */
  get isMalformed(): boolean {
    const { element, isArray } = this.type;
    if (element.form === 'text') return this.bytes.indexOf(0) !== this.bytes.length - 1;
    return isArray && (this.reportedSize ?? 0) % element.width !== 0;
  }

  /** What the driver wrote, with addresses zeroed. */
  get bytes(): Buffer {
    return Buffer.from(this.evidence.calls?.exact?.bytes ?? '', 'hex');
  }

  call(name: string): AnswerCall {
    const shape = name.startsWith('thread-') ? 'no-size-pointer' : name;
    refuseUnknownName('shape of call', shape, SHAPES);
    const call = this.evidence.calls?.[name] ?? notCaptured(`the ${name} call`);
    const { evidence, abi } = this;
    const named = {
      ...call,
      name,
      get description(): string {
        return describeStep(evidence, shape, offeredSize(evidence, abi));
      },
    };
    const place = { step: this.key, call: name };
    return Object.assign(named, {
      statusFact: statusFact(named, statusName(call.status), place),
      cite: (facet, expected) => ({ citations: [{ ...place, facet, expected }] }),
    } satisfies Partial<AnswerCall>);
  }
}

export function answerTo({ ledger, abi }: OpenclSubject, step: QueryStep): Promise<Answer> {
  return observe(
    ledger,
    ledger.define(step),
    (key, evidence) => new Answer(key, evidence as Evidence & QueryStep, abi),
  );
}
