/** Keeps one driver answering: batches its steps, restarts its probe, and confirms each crash. */
import { CrashLimits } from './crash-limits.ts';
import { DriverOutput } from './driver-output.ts';
import type { Death } from './evidence.ts';
import { recipeFor } from './ledger.ts';
import { ProbeSession, type Job, type SessionListener, type Supervision } from './probe-session.ts';

export class Supervisor<Step extends object> {
  /** Deaths that no result shows as the driver's fault: the run could not test. */
  readonly outsideKills: Death[] = [];
  readonly output = new DriverOutput();
  private session?: ProbeSession<Step>;
  private readonly sessions: ProbeSession<Step>[] = [];
  private waiting: Job<Step>[] = [];
  private unsent: Job<Step>[] = [];
  private readonly limits: CrashLimits<Step>;
  /** The calls that have been repeated alone, each with the way that it died. */
  private readonly confirmations = new Map<string, Promise<Death>>();
  private isClosed = false;

  constructor(private readonly supervision: Supervision<Step>) {
    this.limits = new CrashLimits(supervision);
  }

  /** The running probe. */
  get current(): ProbeSession<Step> {
    return (this.session ??= this.start({
      onOutcome: (job, outcome) => {
        job.ledger.settle(job.key, outcome);
        this.limits.noteAnswer(job);
      },
      onDeath: (death, job) => void this.recover(death, job),
    }));
  }

  /** Has a step carried out, along with all others that are asked for in this turn of the event loop. */
  request(job: Job<Step>): void {
    if (this.unsent.push(job) === 1) setImmediate(() => this.sendBatch());
  }

  /** Ends the running probe. A later request starts another. */
  async retire(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    this.requestAgain(this.waiting.splice(0));
    await session?.close();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.sessions.map((session) => session.close()));
  }

  private requestAgain(jobs: Job<Step>[]): void {
    for (const job of jobs) if (!job.ledger.isSettled(job.key)) this.request(job);
  }

  private start(listener: Omit<SessionListener<Step>, 'onOutput'>): ProbeSession<Step> {
    const onOutput = (text: Buffer): void => this.output.add(text);
    const session = new ProbeSession(this.supervision, { ...listener, onOutput });
    this.sessions.push(session);
    return session;
  }

  private sendBatch(): void {
    const jobs = this.unsent.filter((job) => {
      const outcome = this.isClosed
        ? { abandoned: 'the run ended first' }
        : this.limits.outcomeWithoutAsking(job);
      if (outcome) job.ledger.settle(job.key, outcome);
      return !outcome;
    });
    this.unsent = [];
    for (const job of jobs) this.waiting.push(job);
    const { healthCheck } = this.limits;
    if (jobs.length > 0) this.current.send(healthCheck ? [healthCheck, ...jobs] : jobs);
  }

  private async recover(death: Death, fatal: Job<Step> | undefined): Promise<void> {
    if (death.cause === 'killed') this.outsideKills.push(death);
    else if (!fatal && this.session?.hasStarted)
      this.outsideKills.push({
        ...death,
        detail: `its process ended with ${death.detail} between two calls`,
      });
    const wasAlone =
      fatal && this.session?.answered === recipeFor(fatal.key, fatal.ledger.prerequisitesAt).length - 1;
    this.session = undefined;
    this.limits.noteDeath(death, fatal);
    const interrupted = this.waiting.splice(0);
    if (fatal) {
      const isInDoubt = !wasAlone && (death.cause === 'crash' || this.hungInOthersCallback(death, fatal));
      const confirmed = isInDoubt ? this.confirmOnce(death, fatal) : Promise.resolve(death);
      fatal.ledger.settleLater(
        fatal.key,
        confirmed.then((death) => ({ death })),
      );
      if (fatal.sharing === 'exclusive') {
        // Loading a driver does not take its device, so the next probe can get that far meanwhile.
        if (isInDoubt && !this.isClosed) void this.current;
        await confirmed;
      }
    }
    this.requestAgain(interrupted);
  }

  /** A second try costs a second deadline, so a hang gets one only if the callback behind it was not its recipe's. */
  private hungInOthersCallback({ cause, callback }: Death, { key, ledger }: Job<Step>): boolean {
    if (cause !== 'timeout' || !callback) return false;
    const recipe = recipeFor(key, ledger.prerequisitesAt);
    return !recipe.some((needed) => this.supervision.givesCallback?.(ledger.step(needed)));
  }

  /** A call that died alone needs no second proof when it dies in the same way on another object. */
  private async confirmOnce(death: Death, fatal: Job<Step>): Promise<Death> {
    const way = String([this.supervision.crashKeyOf(fatal.ledger.step(fatal.key)), death.call, death.detail]);
    const earlier = this.confirmations.get(way);
    const own = earlier
      ? earlier.then(({ unconfirmed }) => (unconfirmed ? this.confirm(death, fatal) : death))
      : this.confirm(death, fatal);
    this.confirmations.set(way, own);
    return own;
  }

  /** Runs the step's recipe alone in a fresh probe, since an earlier call may have done the damage. */
  private confirm(death: Death, fatal: Job<Step>): Promise<Death> {
    return new Promise((resolve) => {
      const unconfirmed = { ...death, unconfirmed: true };
      const session = this.start({
        onOutcome: ({ key }) => key === fatal.key && resolve(session.close().then(() => unconfirmed)),
        onDeath: (again, job) => {
          if (again.cause === 'killed') this.outsideKills.push(again);
          // Alone, it printed nothing for other steps.
          resolve(job?.key !== fatal.key ? unconfirmed : again.cause === death.cause ? again : death);
        },
      });
      session.send([fatal]);
    });
  }
}
