/** What a SYCL implementation said to one question. */
import { syclEnums } from '../catalogue/descriptors.ts';
import { NOT_JUDGED, undefinedSymbolIn, type Outcome } from '../evidence.ts';
import type { Citation, Value } from '../../report/model.ts';
import { Fact, type HasFact } from '../../core/suite/fact.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { died } from '../../core/suite/survival.ts';
import {
  blocked,
  fail,
  notCaptured,
  unresolved,
  unsupported,
  untested,
  type Citable,
} from '../../core/suite/verdict.ts';

const LACK_OF_RESOURCES = 'errc::memory_allocation';

export class SyclAnswer<T = Value> implements HasFact<T>, Citable {
  private readonly outcome: Outcome;

  constructor(
    private readonly key: string,
    /** Such as `device.get_info<device::name>()`. */
    readonly description: string,
    outcome: Outcome | undefined,
    /** The check that reports it if it is not declared. None where it need not be. */
    readonly declaredBy?: string,
  ) {
    this.outcome = outcome ?? notCaptured(description);
    if (this.outcome.abandoned) unresolved(this.outcome.abandoned);
    if (this.outcome.blockedBy)
      unresolved(`could not be set up: the process ended in ${this.outcome.blockedBy}`);
    const symbol = undefinedSymbolIn(this.outcome);
    if (symbol) fail(`${description} does not link: no library defines the symbol ${symbol}`, this);
    if (this.outcome.death) died(this.outcome.death, key, description);
    if (this.outcome.message?.startsWith(NOT_JUDGED)) untested(this.outcome.message.replace(NOT_JUDGED, ''));
  }

  get isDeclared(): boolean {
    return !this.outcome.absent;
  }

  /** Why the implementation does not declare it, where the build could tell. */
  get lack(): string | undefined {
    return this.outcome.absent ? this.outcome.message : undefined;
  }

  /** Such as `errc::invalid`; undefined if it returned. */
  get thrown(): string | undefined {
    return this.outcome.thrown;
  }

  /** Such as `threw errc::invalid (its message)`. */
  get ending(): string {
    const { thrown, message } = this.outcome;
    return thrown ? `threw ${thrown}${message ? ` (${message.trim()})` : ''}` : 'returned';
  }

  get citations(): Citation[] {
    return [{ step: this.key, facet: this.thrown ? 'status' : 'value' }];
  }

  /** The value with its origin. An exception fails the check. */
  get fact(): Fact<T> {
    this.requireDeclared();
    if (this.thrown === LACK_OF_RESOURCES) unresolved(`${this.description} ${this.ending}`, this);
    if (this.thrown) fail(`${this.description} ${this.ending}; it must return`, this);
    return new Fact(this.description, this.outcome.value as T, this.citations);
  }

  get value(): T {
    return this.fact.value;
  }

  /** Fails the check unless the implementation has all that the call needs. */
  expectDeclared(): this {
    if (!this.isDeclared) fail(this.absence, this);
    return this;
  }

  /** Fails the check unless it threw a `sycl::exception` with this code, such as `invalid`. */
  expectThrown(code: string): void {
    refuseUnknownName('errc', code, Object.keys(syclEnums.errc ?? {}));
    this.requireDeclared();
    if (this.thrown !== `errc::${code}`)
      fail(`${this.description} ${this.ending}; it must throw errc::${code}`, {
        citations: [{ step: this.key, facet: 'status', expected: { oneOf: [`errc::${code}`] } }],
      });
  }

  /** A missing descriptor fails the check of its type, and leaves its other checks UNSUPPORTED. */
  private requireDeclared(): void {
    if (this.isDeclared) return;
    if (this.declaredBy) blocked(this.absence, this.declaredBy);
    unsupported(this.absence);
  }

  private get absence(): string {
    return `${this.description} does not compile: ${this.lack ?? 'the implementation does not declare it'}`;
  }
}
