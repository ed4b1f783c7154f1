/** An OpenCL platform or device, whether a driver is behind it or only a record. */
import type { Query } from './catalogue/model.ts';
import { queriesOf } from './catalogue/queries.ts';
import { withOthers, type Expectation } from '../report/citation.ts';
import type { Diagnosis } from '../report/failure.ts';
import { START_UP_KEY, type Abi, type Citation, type DeviceRecord, type Value } from '../report/model.ts';
import { isNameVersion } from '../report/values.ts';
import type { Subject } from '../core/subject.ts';
import { queryStep, readAnswer } from './answers.ts';
import { OpenclFeatures } from './features.ts';
import { Ledger } from '../core/ledger.ts';
import { ANY_ABI } from './catalogue/c-types.ts';
import { extensionIn, diagnose } from './failures.ts';
import { STEP_RULES, type OpenclLedger } from './keys.ts';
import type { StartUp } from './recipe.ts';

/** Whether a list that breaks this would still break it with more names. */
function blamesPresentName(expected: Expectation | undefined, list: Value | undefined): boolean {
  if (!expected) return false;
  // An entry with a version stands for one that is there with another. The last one's version may be cut.
  const uncut = (Array.isArray(list) ? list.slice(0, -1) : []).filter(isNameVersion).map(({ name }) => name);
  if ('includes' in expected)
    return expected.includes.some((one) => isNameVersion(one) && uncut.includes(one.name));
  if ('oneOf' in expected) return expected.oneOf.every((value) => String(value) === '');
  return 'excludes' in expected;
}

export class OpenclSubject implements Subject {
  readonly features: OpenclFeatures;
  readonly ledger: OpenclLedger;
  /** Of a platform: those of its devices that are in the run. */
  readonly devices: OpenclSubject[] = [];
  substitutions?: Record<string, string>;
  private readonly asked = new Set<Query>();

  constructor(
    readonly record: DeviceRecord,
    readonly platform?: OpenclSubject,
    request?: (ledger: OpenclLedger, key: string) => void,
  ) {
    this.features = new OpenclFeatures(record, platform?.features);
    this.ledger = new Ledger(STEP_RULES, record.evidence, request && ((key) => request(this.ledger, key)));
  }

  get startUp(): StartUp {
    return this.record.evidence[START_UP_KEY] ?? {};
  }

  get abi(): Abi {
    return this.record.abi ?? ANY_ABI;
  }

  diagnose(citation: Citation, when?: string): Diagnosis {
    const { step: key } = citation;
    const { death } = this.startUp;
    if (key === START_UP_KEY)
      return { fault: !death ? 'missing' : death.cause === 'timeout' ? 'hang' : 'crash' };
    const evidence = this.ledger.recorded(key) ?? this.ledger.step(key);
    const listedError = 'ask' in evidence ? this.record.errors[evidence.query] : undefined;
    const failure = diagnose(citation, evidence, listedError);
    const extension = failure.fault === 'missing' && extensionIn(when);
    return extension ? { ...failure, extension } : failure;
  }

  restsOnOpenEnd(citations: Citation[], conditions: string[]): boolean {
    if (!this.record.importedFrom) return false;
    const citesOpenEnd = ({ step, facet, expected }: Citation): boolean => {
      const asked = this.ledger.step(step);
      if (facet !== 'value' || !('query' in asked) || !this.record.openEnded?.includes(asked.query))
        return false;
      return !blamesPresentName(expected, this.record.values[asked.query]);
    };
    return (
      citations.flatMap(withOthers).some((one) => one.step !== START_UP_KEY && citesOpenEnd(one)) ||
      [...conditions, ...citations.flatMap(({ when }) => when ?? [])].some((one) =>
        this.features.restsOnOpenEnd(one),
      )
    );
  }

  get startFailure(): string | undefined {
    const { loadError, death } = this.startUp;
    return loadError ?? (death && `its process ended while starting: ${death.detail}`);
  }

  /** The key of the evidence behind one of the record's values. */
  inventoryKey(query: Query): string {
    return this.ledger.define(queryStep(query, 'value', [{ ref: this.record.kind }]));
  }

  async takeInventory(skippedIds: ReadonlySet<string>): Promise<void> {
    this.platform?.devices.push(this);
    if (this.ledger.isReplay || this.startFailure) return;
    const { kind } = this.record;
    const isDue = (query: Query): boolean =>
      !this.asked.has(query) &&
      !query.unaskable &&
      !skippedIds.has(`opencl/${kind}/value/${query.name}`.toLowerCase()) &&
      this.features.holds(query.when) === true;
    // Answers bring features, and features bring more queries.
    for (let due; (due = queriesOf(kind).filter(isDue)).length > 0;) await this.ask(due);
  }

  /** Puts the answers into the record. */
  async ask(queries: Query[]): Promise<void> {
    const outcomes = await Promise.all(queries.map((query) => this.ledger.observe(this.inventoryKey(query))));
    queries.forEach((query, index) => {
      this.asked.add(query);
      const answer = readAnswer(outcomes[index] ?? {}, query.type, this.abi);
      if ('value' in answer) this.record.values[query.name] = answer.value;
      else this.record.errors[query.name] = answer.error;
    });
  }
}
