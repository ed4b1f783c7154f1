/** Keeps one SYCL runtime answering: restarts its probe, and confirms each crash. */
import { ProbeProcess } from '../core/probe-process.ts';
import type { Death } from '../core/evidence.ts';
import { maskPrivatePaths } from '../private-paths.ts';
import type { BackendOptions } from '../core/backend.ts';
import { MAKE, type Greeting, type Outcome } from './evidence.ts';

const MOST_DEATHS_IN_A_ROW = 6;
const OUTPUT_LIMIT_CHARACTERS = 32 * 1024;

export type Order = [platform: number, device: number, object: string, question: string];

interface Job {
  order: Order;
  resolve(outcome: Outcome): void;
  /** How a probe that had answered other questions died in it. */
  earlierDeath?: Death;
}

function masked(outcome: Outcome): Outcome {
  return JSON.parse(maskPrivatePaths(JSON.stringify(outcome)));
}

export class Prober {
  /** Or what was thrown, or how the process ended, in its place. */
  readonly greeting: Promise<Greeting | Outcome>;
  /** Deaths that were not the runtime's doing. */
  readonly outsideKills: Death[] = [];
  private process?: ProbeProcess<Outcome, string>;
  private readonly jobs: Job[] = [];
  private greet?: (greeting: Greeting | Outcome) => void;
  /** Of the current process, its greeting included. */
  private messageCount = 0;
  private hasRestarted = false;
  private deathsInARow = 0;
  private abandoned?: string;
  private printed = '';

  /** `settings` are added to the environment. */
  constructor(
    private readonly program: string,
    readonly settings: Record<string, string>,
    private readonly options: Pick<BackendOptions, 'launcher' | 'deadlines'>,
  ) {
    this.greeting = new Promise((resolve) => (this.greet = resolve));
    this.start();
  }

  /** What the runtime and its drivers have printed. */
  get output(): string {
    return maskPrivatePaths(this.printed);
  }

  ask(order: Order): Promise<Outcome> {
    if (this.abandoned) return Promise.resolve({ abandoned: this.abandoned });
    return new Promise((resolve) => {
      const job = { order, resolve };
      const wasIdle = this.jobs.push(job) === 1;
      if (!this.process) return this.start();
      this.send([job]);
      if (wasIdle) this.setDeadline();
    });
  }

  async close(): Promise<void> {
    this.abandoned ??= 'the run ended first';
    await this.process?.dismiss({ isBusy: this.messageCount === 0 || this.jobs.length > 0 });
  }

  private start(): void {
    // A selector would renumber the devices, which --device and %{run} choose among.
    const environment = { ...process.env, ONEAPI_DEVICE_SELECTOR: undefined, ...this.settings };
    this.messageCount = 0;
    this.process = new ProbeProcess(
      { program: [this.program], launcher: this.options.launcher, environment },
      {
        onOutput: (text) => (this.printed = (this.printed + text).slice(0, OUTPUT_LIMIT_CHARACTERS)),
        onMessage: (message) => this.receive(masked(message)),
        onDeath: (death) => this.recover(death),
      },
    );
    this.send(this.jobs);
    this.setDeadline();
  }

  private send(jobs: Job[]): void {
    if (jobs.length > 0) this.process?.send(jobs.map(({ order }) => order.join(' ')));
  }

  private setDeadline(): void {
    const { startUp, query, work } = this.options.deadlines;
    const [, , object, question] = this.jobs[0]?.order ?? [];
    const mayMake = question === MAKE || (this.hasRestarted && object !== 'device' && object !== 'platform');
    const seconds = mayMake ? work : query;
    this.process?.expectMessageWithin(this.messageCount === 0 ? startUp : this.jobs[0] && seconds);
  }

  private receive(message: Outcome): void {
    const job = this.messageCount++ > 0 ? this.jobs.shift() : undefined;
    this.setDeadline();
    if (!job) return this.greet?.(message);
    this.deathsInARow = 0;
    job.resolve(job.earlierDeath ? { death: { ...job.earlierDeath, unconfirmed: true } } : message);
  }

  private recover(death: Death): void {
    this.process = undefined;
    this.hasRestarted = true;
    this.greet?.({ death });
    if (death.cause === 'killed') this.outsideKills.push(death);
    const [culprit] = this.jobs;
    // An earlier call may have done the damage, so the next process is asked this first.
    if (culprit && death.cause === 'crash' && this.messageCount > 1) culprit.earlierDeath = death;
    else {
      if (this.messageCount > 0) this.jobs.shift()?.resolve({ death });
      if (++this.deathsInARow >= MOST_DEATHS_IN_A_ROW)
        this.abandoned ??= `the runtime's process died too often, last with ${death.detail}`;
    }
    if (this.abandoned) for (const { resolve } of this.jobs.splice(0)) resolve({ abandoned: this.abandoned });
    if (this.jobs.length > 0) this.start();
  }
}
