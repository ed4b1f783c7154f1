/** Keeps one driver answering: batches its steps, restarts its probe, and confirms each crash. */
import { maskPrivatePaths } from '../private-paths.ts';
import type { Deadlines } from '../subject.ts';
import type { Greeting } from './messages.ts';
import type { Launch } from './probe-process.ts';
import { ProbeSession, type Job, type SessionListener } from './probe-session.ts';
import { recipeFor, type Death, type Outcome } from './recipe.ts';

const MOST_DEATHS_IN_A_ROW = 6;
const MOST_DEATHS = 100;
const OUTPUT_LIMIT_BYTES = 32 * 1024;

export class Supervisor {
  readonly greeting: Promise<Greeting | Death>;
  /** Deaths that were not the driver's doing. */
  readonly outsideKills: Death[] = [];
  private session?: ProbeSession;
  private readonly sessions: ProbeSession[] = [];
  private waiting: Job[] = [];
  private unsent: Job[] = [];
  /** The steps that a probe died in. */
  private readonly fatal: Job[] = [];
  private deathsInARow = 0;
  private deaths = 0;
  private abandoned?: string;
  private printed = Buffer.alloc(0);
  private printedBytes = 0;

  constructor(
    readonly launch: Launch,
    private readonly deadlines: Deadlines,
  ) {
    this.greeting = this.currentSession().greeting;
  }

  /** Has a step carried out, along with all others that are asked for in this turn of the event loop. */
  request(job: Job): void {
    if (this.unsent.push(job) === 1) setImmediate(() => this.sendBatch());
  }

  /** What the driver has printed. */
  get output(): string {
    const cut = this.printedBytes - this.printed.length;
    return maskPrivatePaths(this.printed.toString()) + (cut > 0 ? `\n[${cut} more bytes]` : '');
  }

  async close(): Promise<void> {
    this.abandoned ??= 'the run ended first';
    await Promise.all(this.sessions.map((session) => session.close()));
  }

  private start(listener: Omit<SessionListener, 'onOutput'>): ProbeSession {
    const onOutput = (text: Buffer): void => {
      this.printedBytes += text.length;
      const room = OUTPUT_LIMIT_BYTES - this.printed.length;
      if (room > 0) this.printed = Buffer.concat([this.printed, text.subarray(0, room)]);
    };
    const session = new ProbeSession(this.launch, this.deadlines, { ...listener, onOutput });
    this.sessions.push(session);
    return session;
  }

  private currentSession(): ProbeSession {
    return (this.session ??= this.start({
      onOutcome: ({ ledger, key }, outcome) => {
        if (ledger.settle(key, outcome)) this.deathsInARow = 0;
      },
      onDeath: (death, job) => this.recover(death, job),
    }));
  }

  private sendBatch(): void {
    const jobs = this.unsent.filter((job) => {
      const outcome = this.outcomeWithoutAsking(job);
      if (outcome) job.ledger.settle(job.key, outcome);
      return !outcome;
    });
    this.unsent = [];
    this.waiting.push(...jobs);
    if (jobs.length > 0) this.currentSession().send(jobs);
  }

  private outcomeWithoutAsking({ ledger, key }: Job): Outcome | undefined {
    if (this.abandoned) return { abandoned: this.abandoned };
    const fatal = this.fatal.filter((job) => job.ledger === ledger);
    if (fatal.length === 0) return undefined;
    const blockedBy = recipeFor(key, ledger.step).find((needed) => fatal.some((job) => job.key === needed));
    return blockedBy === undefined ? undefined : { blockedBy };
  }

  private recover(death: Death, culprit: Job | undefined): void {
    this.session = undefined;
    if (death.cause === 'killed') this.outsideKills.push(death);
    if (++this.deathsInARow >= MOST_DEATHS_IN_A_ROW || ++this.deaths >= MOST_DEATHS) {
      this.abandoned ??= `the driver's process died too often, last with ${death.detail}`;
    }
    const interrupted = this.waiting.filter(({ ledger, key }) => !ledger.isSettled(key));
    this.waiting = [];
    if (culprit) {
      this.fatal.push(culprit);
      culprit.ledger.settleLater(culprit.key, this.confirm(death, culprit));
    }
    interrupted.forEach((job) => this.request(job));
  }

  /** Runs the step's recipe alone in a fresh probe, since an earlier call may have done the damage. */
  private async confirm(death: Death, culprit: Job): Promise<Outcome> {
    if (death.cause !== 'crash') return { death };
    let session: ProbeSession | undefined;
    const diedAgain = await new Promise<boolean>((resolve) => {
      session = this.start({
        onOutcome: ({ key }) => key === culprit.key && resolve(false),
        onDeath: (_, job) => resolve(job?.key === culprit.key),
      });
      session.send([culprit]);
    });
    void session?.close();
    return { death: diedAgain ? death : { ...death, unconfirmed: true } };
  }
}
