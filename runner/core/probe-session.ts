/** The conversation with one probe: what it has been sent, and which step it is in. */
import type { Death } from './evidence.ts';
import { recipeFor } from './ledger.ts';
import type { Deadlines } from './backend.ts';
import type { OpenclLedger as Ledger } from '../opencl/keys.ts';
import type { Greeting, Order, Scope } from '../opencl/messages.ts';
import { ProbeProcess, type Launch } from './probe-process.ts';
import { type Outcome } from '../opencl/recipe.ts';

/** A step of one platform's or device's ledger. */
export interface Job {
  scope: Scope;
  ledger: Ledger;
  key: string;
}

export interface SessionListener {
  onOutcome(job: Job, outcome: Outcome): void;
  onOutput(text: Buffer): void;
  /** `job` is the step that it died in, if any. */
  onDeath(death: Death, job: Job | undefined): void;
}

export class ProbeSession {
  readonly greeting: Promise<Greeting | Death>;
  isGreeted = false;
  /** How many steps it has carried out. */
  answered = 0;
  private readonly process: ProbeProcess<Greeting | Outcome, Order>;
  private readonly sent = new Map<Ledger, Set<string>>();
  private readonly unanswered: Job[] = [];

  constructor(
    launch: Launch,
    private readonly deadlines: Deadlines,
    listener: SessionListener,
  ) {
    let greet: (greeting: Greeting | Death) => void;
    this.greeting = new Promise((resolve) => (greet = resolve));
    this.process = new ProbeProcess(launch, {
      onOutput: listener.onOutput,
      onMessage: (message) => {
        const job = this.isGreeted ? this.unanswered.shift() : undefined;
        this.isGreeted = true;
        this.setDeadline();
        if (job) this.answered++;
        if (job) listener.onOutcome(job, message as Outcome);
        else greet(message as Greeting);
      },
      onDeath: ({ call, dataSize, ...death }) => {
        greet(death);
        const job = this.isGreeted ? this.unanswered[0] : undefined;
        const isQuery = job && 'ask' in job.ledger.step(job.key);
        listener.onDeath(isQuery ? { ...death, call, dataSize } : death, job);
      },
    });
    this.process.expectMessageWithin(deadlines.startUp);
  }

  /** Sends what the jobs' recipes hold that this probe has not had yet. */
  send(jobs: Job[]): void {
    const wasIdle = this.unanswered.length === 0;
    const orders: Order[] = [];
    for (const { scope, ledger, key } of jobs) {
      const sent = this.sent.get(ledger) ?? new Set();
      this.sent.set(ledger, sent);
      for (const needed of recipeFor(key, ledger.prerequisitesAt, sent)) {
        this.unanswered.push({ scope, ledger, key: needed });
        orders.push([scope, needed, ledger.step(needed)]);
      }
    }
    if (orders.length === 0) return;
    this.process.send(orders);
    if (wasIdle && this.isGreeted) this.setDeadline();
  }

  close(): Promise<void> {
    return this.process.dismiss({ isBusy: !this.isGreeted || this.unanswered.length > 0 });
  }

  private setDeadline(): void {
    const [job] = this.unanswered;
    const { query, work } = this.deadlines;
    this.process.expectMessageWithin(job && ('ask' in job.ledger.step(job.key) ? query : work));
  }
}
