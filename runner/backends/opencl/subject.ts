/** An OpenCL platform or device, whether a driver is behind it or only a record. */
import type { Query } from '../../catalogue/model.ts';
import { queriesOf } from '../../catalogue/opencl.ts';
import type { DeviceRecord } from '../../report/model.ts';
import type { Subject } from '../subject.ts';
import { queryStep, readAnswer } from './answers.ts';
import { OpenclFeatures } from './features.ts';
import { Ledger } from './ledger.ts';
import { START_UP_KEY, type StartUp } from './recipe.ts';

export class OpenclSubject implements Subject {
  readonly features: OpenclFeatures;
  readonly ledger: Ledger;
  /** Of a platform: those of its devices that are in the run. */
  readonly devices: OpenclSubject[] = [];
  substitutions?: Record<string, string>;
  private readonly asked = new Set<Query>();

  constructor(
    readonly record: DeviceRecord,
    readonly platform?: OpenclSubject,
    private readonly request?: (ledger: Ledger, key: string) => void,
  ) {
    this.features = new OpenclFeatures(record, platform?.features);
    this.ledger = new Ledger(record.evidence, request);
  }

  get startUp(): StartUp {
    return this.record.evidence[START_UP_KEY] ?? {};
  }

  get isAwaitingDriver(): boolean {
    return this.ledger.isAwaiting;
  }

  get trouble(): string | undefined {
    const { loadError, death } = this.startUp;
    return loadError ?? (death && `its process ended while starting: ${death.detail}`);
  }

  /** The key of the evidence behind one of the record's values. */
  inventoryKey(query: Query): string {
    return this.ledger.define(queryStep(query, 'value', [{ ref: this.record.kind }]));
  }

  async takeInventory(skippedIds: ReadonlySet<string>): Promise<void> {
    this.platform?.devices.push(this);
    if (!this.request || this.trouble) return;
    const { kind } = this.record;
    const isDue = (query: Query): boolean =>
      !this.asked.has(query) &&
      !query.unaskable &&
      !skippedIds.has(`opencl/${kind}/value/${query.name}`) &&
      this.features.holds(query.when) === true;
    // Answers bring features, and features bring more queries.
    for (let due; (due = queriesOf(kind).filter(isDue)).length > 0;) await this.ask(due);
  }

  /** Puts the answers into the record. */
  async ask(queries: Query[]): Promise<void> {
    const outcomes = await Promise.all(queries.map((query) => this.ledger.observe(this.inventoryKey(query))));
    queries.forEach((query, index) => {
      this.asked.add(query);
      const answer = readAnswer(outcomes[index] ?? {}, query.type);
      if ('value' in answer) this.record.values[query.name] = answer.value;
      else this.record.errors[query.name] = answer.error;
    });
  }
}
