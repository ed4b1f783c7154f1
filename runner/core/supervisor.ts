/** Keeps one driver answering: batches its steps, restarts its probe, and confirms each crash. */
import type { Death } from './evidence.ts';
import { recipeFor } from './ledger.ts';
import type { Deadlines } from './backend.ts';
import { DeathToll } from './death-toll.ts';
import { DriverOutput } from './driver-output.ts';
import type { Greeting } from '../opencl/messages.ts';
import type { Launch } from './probe-process.ts';
import { ProbeSession, type Job, type SessionListener } from './probe-session.ts';
import { type Outcome } from '../opencl/recipe.ts';

export class Supervisor {
  readonly greeting: Promise<Greeting | Death>;
  /** Deaths that no result shows as the driver's fault: the run could not test. */
  readonly outsideKills: Death[] = [];
  private session?: ProbeSession;
  private readonly sessions: ProbeSession[] = [];
  private waiting: Job[] = [];
  private unsent: Job[] = [];
  private readonly toll = new DeathToll();
  private readonly printed = new DriverOutput();
  private isClosed = false;

  constructor(
    private readonly launch: Launch,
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
    return this.printed.toString();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.sessions.map((session) => session.close()));
  }

  private start(listener: Omit<SessionListener, 'onOutput'>): ProbeSession {
    const onOutput = (text: Buffer): void => this.printed.add(text);
    const session = new ProbeSession(this.launch, this.deadlines, { ...listener, onOutput });
    this.sessions.push(session);
    return session;
  }

  private currentSession(): ProbeSession {
    return (this.session ??= this.start({
      onOutcome: ({ ledger, key }, outcome) => {
        if (ledger.settle(key, outcome)) this.toll.noteProgress();
      },
      onDeath: (death, job) => this.recover(death, job),
    }));
  }

  private sendBatch(): void {
    const jobs = this.unsent.filter((job) => {
      const outcome = this.isClosed
        ? { abandoned: 'the run ended first' }
        : this.toll.outcomeWithoutAsking(job);
      if (outcome) job.ledger.settle(job.key, outcome);
      return !outcome;
    });
    this.unsent = [];
    for (const job of jobs) this.waiting.push(job);
    if (jobs.length > 0) this.currentSession().send(jobs);
  }

  private recover(death: Death, culprit: Job | undefined): void {
    if (death.cause === 'killed') this.outsideKills.push(death);
    else if (!culprit && this.session?.isGreeted) {
      this.outsideKills.push({
        ...death,
        detail: `its process ended with ${death.detail} between two calls`,
      });
    }
    const wasAlone =
      culprit && this.session?.answered === recipeFor(culprit.key, culprit.ledger.prerequisitesAt).length - 1;
    this.session = undefined;
    this.toll.noteDeath(death, culprit);
    const interrupted = this.waiting.filter(({ ledger, key }) => !ledger.isSettled(key));
    this.waiting = [];
    culprit?.ledger.settleLater(
      culprit.key,
      wasAlone ? Promise.resolve({ death }) : this.confirm(death, culprit),
    );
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
