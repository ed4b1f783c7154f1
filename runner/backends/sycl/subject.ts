/** A SYCL platform or device, whether a runtime is behind it or only a record. */
import type { Descriptor } from '../../catalogue/sycl-model.ts';
import { ASPECTS, descriptorsOf, fullName } from '../../catalogue/sycl.ts';
import type { DeviceRecord } from '../../report/model.ts';
import type { Subject } from '../subject.ts';
import { errorName, keyOf, OPENCL, START_UP_KEY, type Outcome, type StartUp } from './evidence.ts';
import { SyclFeatures } from './features.ts';

export interface Runtime {
  ask(object: string, question: string): Promise<Outcome>;
  /** What the same platform or device says to OpenCL itself, by query. */
  openclAnswers(): Promise<Record<string, Outcome>>;
}

export class SyclSubject implements Subject {
  readonly features: SyclFeatures = new SyclFeatures(this);
  substitutions?: Record<string, string>;
  private readonly asked = new Map<string, Promise<Outcome>>();

  constructor(
    readonly record: DeviceRecord,
    readonly platform?: SyclSubject,
    private readonly runtime?: Runtime,
  ) {}

  get startUp(): StartUp {
    return (this.platform ?? this).record.evidence[START_UP_KEY] ?? {};
  }

  /** Such as `opencl` or `level_zero`. */
  get backend(): string | undefined {
    return this.startUp.backend?.replace(/^ext_oneapi_/, '');
  }

  get trouble(): string | undefined {
    const { failure, death } = this.startUp;
    return failure ?? (death && `its process ended while starting: ${death.detail}`);
  }

  /** Why a shell test that failed with this output says nothing of the implementation, if that is so. */
  whyUntestable(output: string): string | undefined {
    const lacksKernel = !this.startUp.hasSourceKernels && /No kernel named .*was found/.test(output);
    return lacksKernel
      ? "it has a kernel, which the host's compiler cannot build; use --sycl-cxx"
      : undefined;
  }

  recorded(key: string): Outcome | undefined {
    return this.record.evidence[key] as Outcome | undefined;
  }

  /** Gives a question's evidence, after asking it if the runtime is there. */
  async observe(object: string, question: string, volatile?: boolean): Promise<Outcome | undefined> {
    const key = keyOf(object, question);
    if (this.runtime && !this.asked.has(key)) {
      const keep = (outcome: Outcome): Outcome =>
        (this.record.evidence[key] = { ...outcome, ...(volatile && { volatile }) });
      this.asked.set(key, this.runtime.ask(object, question).then(keep));
    }
    return this.asked.get(key) ?? this.recorded(key);
  }

  async takeInventory(skippedIds: ReadonlySet<string>): Promise<void> {
    if (!this.runtime || this.trouble) return;
    const { kind, evidence } = this.record;
    const isDue = ({ name, when = 'true' }: Descriptor): boolean =>
      !['value', 'throws'].some((aspect) => skippedIds.has(`sycl/${kind}/${aspect}/${name}`)) &&
      this.features.holds(when) === true;
    const aspects = ASPECTS.filter((aspect) => !skippedIds.has(`sycl/${kind}/aspect/${aspect}`));
    const [openclAnswers] = await Promise.all([
      this.runtime.openclAnswers(),
      this.ask(descriptorsOf(kind).filter(isDue)),
      ...aspects.map((aspect) => this.observe(kind, `has(${aspect})`)),
    ]);
    for (const [query, outcome] of Object.entries(openclAnswers)) evidence[keyOf(OPENCL, query)] = outcome;
  }

  /** Puts the answers into the record. */
  async ask(descriptors: Descriptor[]): Promise<void> {
    const { kind, values, errors } = this.record;
    const outcomes = await Promise.all(
      descriptors.map((one) => this.observe(kind, fullName(one), one.volatile)),
    );
    descriptors.forEach(({ name }, index) => {
      const outcome = outcomes[index] ?? {};
      if (outcome.value === undefined) errors[name] = errorName(outcome);
      else values[name] = outcome.value;
    });
  }
}
