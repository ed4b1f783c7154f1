/** A SYCL platform or device, whether a runtime is behind it or only a record. */
import type { Descriptor } from './catalogue/model.ts';
import { ASPECTS, descriptorsOf, EXTENSION_ASPECTS, fullName } from './catalogue/descriptors.ts';
import { Ledger, type StepRules } from '../core/ledger.ts';
import type { Diagnosis } from '../report/failure.ts';
import { START_UP_KEY, type Citation, type DeviceRecord } from '../report/model.ts';
import type { Subject } from '../core/subject.ts';
import {
  errorName,
  HAS_COUNTERPART,
  keyOf,
  MAKE,
  NAMESPACE,
  OPENCL,
  splitKey,
  undefinedSymbolIn,
  type Outcome,
  type Question,
  type StartUp,
} from './evidence.ts';
import { describeMaking } from './cpp/objects.ts';
import { callOf, functionTypedBy, objectsIn, titleOf } from './cpp/questions.ts';
import { SyclFeatures } from './features/index.ts';

export interface Runtime {
  request(ledger: Ledger<Question>, key: string): void;
  /** What the same platform or device says to OpenCL itself, by query, if OpenCL has it. */
  openclAnswers(): Promise<Record<string, Outcome> | undefined>;
}

/** These need no making. */
const AT_HAND = ['platform', 'device', NAMESPACE];

const QUESTION_RULES: StepRules<Question> = {
  keyOf: ({ object, question }) => keyOf(object, question),
  prerequisitesOf(step) {
    const call = callOf(step);
    const objects = call ? objectsIn(call) : [];
    return objects.filter((name) => !AT_HAND.includes(name)).map((name) => keyOf(name, MAKE));
  },
};

/** The function that a step calls, whichever object was asked. One overload may be missing by itself. */
function callIn(step: Question, isMissing: boolean): string {
  const callee = callOf(step)?.callee ?? functionTypedBy(step.question);
  if (callee) return isMissing && !callee.descriptor ? callee.key.replace(/<.*?>/g, '') : titleOf(callee);
  return step.question === MAKE ? describeMaking(step.object) : step.question;
}

/** The name whose lack kept a call from compiling, as the headers or the compiler tell it. */
function undeclaredIn({ message = '' }: Outcome): string | undefined {
  const [, inHeaders, member] = /^sycl::(\S+) is not declared$|no member named '(\w+)'/.exec(message) ?? [];
  return inHeaders ?? member;
}

export class SyclSubject implements Subject {
  readonly features: SyclFeatures = new SyclFeatures(this);
  /** Every device that a live run found. */
  machine?: SyclSubject[];
  toolchainFeatures?: string[];
  substitutions?: Record<string, string>;
  readonly ledger: Ledger<Question, Outcome>;

  constructor(
    readonly record: DeviceRecord,
    readonly platform?: SyclSubject,
    private readonly runtime?: Runtime,
  ) {
    this.ledger = new Ledger(
      QUESTION_RULES,
      record.evidence,
      runtime && ((key) => runtime.request(this.ledger, key)),
    );
  }

  get startUp(): StartUp {
    return (this.platform ?? this).record.evidence[START_UP_KEY] ?? {};
  }

  /** A device's index in its platform. */
  get place(): number {
    return Number(this.record.index?.split(':')[1]) || 0;
  }

  /** Such as `opencl` or `level_zero`. */
  get backend(): string | undefined {
    return this.startUp.backend?.replace(/^ext_oneapi_/, '').replace(/^ocl$/, 'opencl');
  }

  get startFailure(): string | undefined {
    const { failure, death } = this.startUp;
    return failure ?? (death && `its process ended while starting: ${death.detail}`);
  }

  /** Why a shell test that failed with this output says nothing of the implementation, if that is so. */
  whyUntestable(output: string): string | undefined {
    if (this.startUp.hasSourceKernels) return undefined;
    if (/No kernel named .*was found/.test(output))
      return "it has a kernel, which the host's compiler cannot build; use --sycl-cxx";
    const [, option] = /unrecognized command.line option \W(-[\w=-]+)/.exec(output) ?? [];
    return option && `the host's compiler does not take ${option}; use --sycl-cxx`;
  }

  recorded(key: string): Outcome | undefined {
    return this.record.evidence[key] as Outcome | undefined;
  }

  /** The objects that it needs must have been asked to be made. */
  async observe(step: Question): Promise<Outcome> {
    return this.ledger.observe(this.ledger.define(step));
  }

  diagnose({ step: key, facet, expected }: Citation): Diagnosis {
    const outcome = this.recorded(key) ?? {};
    const { death, thrown: error, absent } = outcome;
    const [object, question] = splitKey(key);
    const isMissing = Boolean(absent || undefinedSymbolIn(outcome));
    const place = key === START_UP_KEY ? {} : { call: callIn({ object, question, ...outcome }, isMissing) };
    // All that needs one missing name is one finding.
    const name = absent && undeclaredIn(outcome);
    if (isMissing)
      return { fault: 'missing', ...place, ...(name && { title: `The implementation lacks ${name}` }) };
    if (facet === 'survival') return { fault: death?.cause === 'timeout' ? 'hang' : 'crash', ...place };
    if (facet !== 'status') return { fault: 'wrong-value', ...place };
    return error
      ? { fault: expected ? 'wrong-error' : 'refused', ...place, error }
      : { fault: 'accepted', ...place };
  }

  async takeInventory(skippedIds: ReadonlySet<string>): Promise<void> {
    if (!this.runtime || this.startFailure) return;
    const { kind, evidence } = this.record;
    const wanted = descriptorsOf(kind).filter(
      ({ name }) =>
        !['value', 'throws'].some((aspect) => skippedIds.has(`sycl/${kind}/${aspect}/${name}`.toLowerCase())),
    );
    const aspects = [...ASPECTS, ...Object.keys(EXTENSION_ASPECTS)].filter(
      (aspect) => !skippedIds.has(`sycl/${kind}/aspect/${aspect}`.toLowerCase()),
    );
    const [openclAnswers] = await Promise.all([
      this.runtime.openclAnswers(),
      this.ask(wanted.filter(({ when }) => !when)),
      ...aspects.map((aspect) => this.observe({ object: kind, question: `has(${aspect})` })),
    ]);
    if (this.backend !== 'opencl') evidence[HAS_COUNTERPART] = { value: Boolean(openclAnswers) };
    for (const [query, outcome] of Object.entries(openclAnswers ?? {}))
      evidence[keyOf(OPENCL, query)] = outcome;
    await this.ask(wanted.filter(({ when }) => when && this.features.holds(when)));
  }

  /** Puts the answers into the record. */
  async ask(descriptors: Descriptor[]): Promise<void> {
    const { kind, values, errors } = this.record;
    const outcomes = await Promise.all(
      descriptors.map((one) =>
        this.observe({ object: kind, question: fullName(one), volatile: one.volatile }),
      ),
    );
    descriptors.forEach(({ name, extension }, index) => {
      const outcome = outcomes[index] ?? {};
      if (outcome.value !== undefined) values[name] = outcome.value;
      // Most implementations lack most extensions.
      else if (!extension || !outcome.absent) errors[name] = errorName(outcome);
    });
  }
}
