import type { Citation, Expectation, Value } from '../../report/model.ts';
import type { Citable } from './verdict.ts';

export interface FactOptions {
  /** Gives an expected value the form in which this fact's value is decoded. */
  decodeExpected?(expected: unknown): unknown;
  /** The driver pleaded a lack of resources, so a broken expectation proves no fault. */
  isInconclusive?: boolean;
}

/** One observed value that knows where it came from. `expect` takes it in place of the value. */
export class Fact<T = Value> implements Citable {
  constructor(
    /** Most facts are never told of, so their words may wait until they are. */
    private readonly words: string | (() => string),
    readonly value: T,
    readonly citations: Citation[],
    readonly options: FactOptions = {},
  ) {}

  /** Such as `clGetDeviceInfo(device, CL_DEVICE_NAME)`. */
  get description(): string {
    return typeof this.words === 'string' ? this.words : this.words();
  }

  /** An integer as a number. Its `value` is a decimal string where a number cannot hold it exactly. */
  get number(): number {
    return Number(this.value);
  }

  /** Its citations, with the change that would mend the fault. */
  expecting(expected: Expectation): Citable {
    return { citations: this.citations.map((one) => ({ ...one, expected })) };
  }

  /** Another reading of the same evidence, such as a list's length. */
  as<U>(description: string, read: (value: T) => U): Fact<U> {
    return new DerivedFact(() => `${description} ${this.description}`, read(this.value), this.citations);
  }
}

/** Its value is not its citations' value, so no expectation can be put on them. */
export class DerivedFact<T> extends Fact<T> {}

/** What `expect` can also take for a fact: something that has one, or ends the check for lack of it. */
export interface HasFact<T = Value> {
  readonly fact: Fact<T>;
}
