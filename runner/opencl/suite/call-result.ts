import { isOutput, type Evidence } from '../recipe.ts';
import { answerType, statusName } from '../catalogue/c-types.ts';
import { decode } from '../catalogue/decode.ts';
import type { Abi, Citation, Value } from '../../report/model.ts';
import { expect } from '../../core/suite/expect.ts';
import { Fact } from '../../core/suite/fact.ts';
import { notCaptured, type Citable } from '../../core/suite/verdict.ts';
import { describeStep } from '../describe.ts';
import { statusFact } from './evidence.ts';
import { expectedAs } from './expected-value.ts';

/** What came of a call that is not an info query. */
export class CallResult implements Citable {
  constructor(
    private readonly key: string,
    private readonly evidence: Evidence,
    private readonly abi: Abi,
  ) {}

  get description(): string {
    return describeStep(this.evidence);
  }

  get succeeded(): boolean {
    return !this.evidence.status && this.evidence.returned !== null;
  }

  /** What it returned or stored in `errcode_ret`, such as `CL_SUCCESS`. */
  get status(): Fact<string> {
    return statusFact(this, statusName(this.evidence.status ?? 0), { step: this.key });
  }

  get citations(): Citation[] {
    return this.status.citations;
  }

  /** The symbol of the handle or address that it returned, or null. */
  get returned(): Fact<string | null> {
    const citation: Citation = { step: this.key, facet: 'value', call: 'returned' };
    const decodeExpected = expectedAs(answerType('pointer', this.abi));
    return new Fact(() => `the result of ${this.description}`, this.evidence.returned ?? null, [citation], {
      decodeExpected,
    });
  }

  /** For a call with the `timed` option. */
  get seconds(): number | undefined {
    return this.evidence.seconds;
  }

  /** For a `timed` call: the monotonic clock of the driver's machine around it, in nanoseconds. */
  get clock(): { before: bigint; after: bigint } {
    const [before, after] = this.evidence.clock ?? notCaptured("the host's clock");
    return { before: BigInt(before), after: BigInt(after) };
  }

  /** The decoded content of one of its `out()` arguments. A call that failed fails the check. */
  output<T = Value>(index = 0): Fact<T> {
    if (this.evidence.status) expect(this.status).to.equal('CL_SUCCESS');
    const argument = this.evidence.args.filter(isOutput)[index];
    const output = this.evidence.outputs?.[index];
    if (!argument || !output) throw new TypeError(`${this.description} has no output ${index}`);
    const type = answerType(argument.out, this.abi);
    const citation: Citation = { step: this.key, facet: 'value', call: `output-${index}` };
    const value = decode(output.bytes, type, output.symbols) as T;
    return new Fact(() => `the output of ${this.description}`, value, [citation], {
      decodeExpected: expectedAs(type),
    });
  }
}
