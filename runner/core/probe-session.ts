/** The conversation with one probe: what it has been sent, and which step it is in. */
import type { Deadlines } from './backend.ts';
import type { Death } from './evidence.ts';
import { recipeFor, type Ledger } from './ledger.ts';
import type { Probe, ProbeListener } from './probe.ts';

/**
 * How many processes may use a device at once: one, or one for each lane.
 * A step that is `aside` does not use its device, and runs in a probe for such steps.
 */
export type Sharing = 'exclusive' | 'free' | 'aside';

/** A step of one platform's or device's ledger. */
export interface Job<Step extends object> {
  /** How the probe knows the platform or device. */
  scope: unknown;
  ledger: Ledger<Step>;
  key: string;
  sharing?: Sharing;
}

/** What supervision must know of a backend's steps. */
export interface StepTraits<Step extends object> {
  /** What the probe is sent. */
  requestFor(job: Job<Step>, step: Step): unknown;
  /** A query has the shorter deadline. */
  isQuery(step: Step): boolean;
  givesCallback?(step: Step): boolean;
  /** Steps with the same crash key are likely to die alike. */
  crashKeyOf(step: Step): [name: string, aspect?: string];
  /** The values of its dimensions. A call is not given up until it has crashed with each of them. */
  dimensionsOf(step: Step): string[];
  /** Of the step that starts a case of a sweep: the values of that case. */
  caseOf?(step: Step): string[] | undefined;
  /** The process that a step, and all that needs it, may run in or must run in. */
  placementOf?(step: Step): { lane?: string; ownProcess?: string };
}

export interface Supervision<Step extends object> extends StepTraits<Step> {
  deadlines: Deadlines;
  start(listener: ProbeListener): Probe;
}

export interface SessionListener<Step extends object> {
  onOutcome(job: Job<Step>, outcome: object): void;
  onOutput(text: Buffer): void;
  /** `job` is the step that it died in, if any. */
  onDeath(death: Death, job: Job<Step> | undefined): void;
}

export class ProbeSession<Step extends object> {
  readonly firstMessage: Promise<object>;
  hasStarted = false;
  /** How many steps it has carried out. */
  answered = 0;
  private readonly probe: Probe;
  private readonly sent = new Map<Ledger<Step>, Set<string>>();
  private readonly unanswered: Job<Step>[] = [];

  constructor(
    private readonly supervision: Supervision<Step>,
    listener: SessionListener<Step>,
  ) {
    let onStart: (firstMessage: object) => void;
    this.firstMessage = new Promise((resolve) => (onStart = resolve));
    this.probe = supervision.start({
      onOutput: listener.onOutput,
      onMessage: (message) => {
        const job = this.hasStarted ? this.unanswered.shift() : undefined;
        this.hasStarted = true;
        this.setDeadline();
        if (!job) return onStart(message);
        this.answered++;
        listener.onOutcome(job, message);
      },
      onDeath: ({ call, dataSize, ...death }) => {
        onStart(death);
        const job = this.hasStarted ? this.unanswered[0] : undefined;
        listener.onDeath(job && call && this.isQuery(job) ? { ...death, call, dataSize } : death, job);
      },
    });
    this.probe.expectMessageWithin(supervision.deadlines.startUp);
  }

  get isBusy(): boolean {
    return !this.hasStarted || this.unanswered.length > 0;
  }

  /** Sends what the jobs' recipes hold that this probe has not had yet. */
  send(jobs: Job<Step>[]): void {
    const { isBusy } = this;
    const requests: unknown[] = [];
    for (const job of jobs) {
      const { ledger } = job;
      const sent = this.sent.get(ledger) ?? new Set();
      this.sent.set(ledger, sent);
      for (const key of recipeFor(job.key, ledger.prerequisitesAt, sent)) {
        const needed = key === job.key ? job : { ...job, key };
        this.unanswered.push(needed);
        requests.push(this.supervision.requestFor(needed, ledger.step(key)));
      }
    }
    if (requests.length === 0) return;
    if (!isBusy) this.setDeadline();
    this.probe.send(requests);
  }

  close(): Promise<void> {
    return this.probe.dismiss(this);
  }

  private isQuery({ ledger, key }: Job<Step>): boolean {
    return this.supervision.isQuery(ledger.step(key));
  }

  private setDeadline(): void {
    const [job] = this.unanswered;
    const { query, work } = this.supervision.deadlines;
    this.probe.expectMessageWithin(job && (this.isQuery(job) ? query : work));
  }
}
