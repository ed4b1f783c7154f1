/**
 * The probes of one driver, by lane. Builds have a lane so that they overlap with everything else, and calls that
 * drivers often leave unimplemented have one so that a crash there costs no other object.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Death } from './evidence.ts';
import type { Job, Supervision } from './probe-session.ts';
import { Supervisor } from './supervisor.ts';

const MAIN_LANE = '';
const ASIDE = 'aside';
/** Starts the name of a lane that its steps must have, whatever the device. */
const OWN = 'own ';

export class Lanes<Step extends object, FirstMessage> {
  readonly firstMessage: Promise<FirstMessage | Death>;
  private readonly supervisors = new Map<string, Supervisor<Step>>();
  private readonly lanes = new Map<string, string>();
  /** For devices that may serve one process at a time: whose turn it is, its jobs, and those that wait. */
  private turn?: string = MAIN_LANE;
  private running: Job<Step>[] = [];
  private readonly queued = new Map<string, Job<Step>[]>();
  private isClosed = false;

  constructor(private readonly supervision: Supervision<Step>) {
    this.firstMessage = this.supervisorOf(MAIN_LANE).current.firstMessage as Promise<FirstMessage | Death>;
  }

  request(job: Job<Step>): void {
    if (job.sharing === 'aside') return this.supervisorOf(ASIDE).request(job);
    const wanted = this.laneOf(job.ledger, job.key);
    const lane = job.sharing === 'free' || wanted.startsWith(OWN) ? wanted : MAIN_LANE;
    // A turn waits for every job of its lane, since times from two processes cannot be compared.
    if (lane === this.turn) this.running.push(job);
    else if (job.sharing === 'exclusive') return this.queue(lane, job);
    this.supervisorOf(lane).request(job);
  }

  /** What the driver has printed. */
  get output(): string {
    const lanes = [...this.supervisors.keys()].sort();
    return lanes.map((lane) => this.supervisorOf(lane).output).join('');
  }

  /** Why the run could not test. */
  get outsideKills(): Death[] {
    return [...this.supervisors.values()].flatMap(({ outsideKills }) => outsideKills);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.supervisors.values()].map((supervisor) => supervisor.close()));
  }

  private queue(lane: string, job: Job<Step>): void {
    const isFirst = this.queued.size === 0;
    if (!this.queued.get(lane)?.push(job)) this.queued.set(lane, [job]);
    if (isFirst) void this.passTurn();
  }

  /** Once the lane whose turn it is has nothing more to do, its process ends and the next lane's starts. */
  private async passTurn(): Promise<void> {
    do {
      await Promise.all(this.running.splice(0).map(({ ledger, key }) => ledger.observe(key)));
      await nextTurn();
    } while (this.running.length > 0);
    const leaving = this.supervisorOf(this.turn ?? MAIN_LANE);
    this.turn = undefined;
    await leaving.retire();
    const jobs = [...this.queued.values()].flat();
    [this.turn] = this.queued.keys();
    this.queued.clear();
    for (const job of jobs) this.request(job);
  }

  /** A process of its own comes before a lane, and a step's own choice before that of its prerequisites. */
  private laneOf(ledger: Job<Step>['ledger'], key: string): string {
    let chosen = this.lanes.get(key);
    if (chosen === undefined) {
      const { lane = MAIN_LANE, ownProcess } = this.supervision.placementOf?.(ledger.step(key)) ?? {};
      chosen = ownProcess ? OWN + ownProcess : lane;
      for (const needed of ledger.prerequisitesAt(key)) {
        const inherited = this.laneOf(ledger, needed);
        if (!chosen || (inherited.startsWith(OWN) && !chosen.startsWith(OWN))) chosen = inherited;
      }
      this.lanes.set(key, chosen);
    }
    return chosen;
  }

  private supervisorOf(lane: string): Supervisor<Step> {
    const supervisor = this.supervisors.get(lane) ?? new Supervisor(this.supervision);
    this.supervisors.set(lane, supervisor);
    if (this.isClosed) void supervisor.close();
    return supervisor;
  }
}
