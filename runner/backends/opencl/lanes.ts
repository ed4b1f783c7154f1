/**
 * The probes of one driver, by lane. Builds have a lane so that they overlap with everything else, and calls that
 * drivers often leave unimplemented have one so that a crash there costs no other object.
 */
import type { Job } from './probe-session.ts';
import type { Supervisor } from './supervisor.ts';

export class Lanes {
  private readonly others = new Map<string, Supervisor>();

  constructor(
    private readonly main: Supervisor,
    private readonly startAnother: () => Supervisor,
  ) {}

  /** Only a CPU is sure to serve two processes at once: a GPU may be set to take one. */
  request(job: Job, isCpu: boolean): void {
    const lane = isCpu ? job.ledger.laneOf(job.key) : undefined;
    if (lane === undefined) return this.main.request(job);
    if (!this.others.has(lane)) this.others.set(lane, this.startAnother());
    this.others.get(lane)?.request(job);
  }

  /** What the driver has printed. */
  get output(): string {
    const others = [...this.others].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, supervisor]) => supervisor);
    return [this.main, ...others].map(({ output }) => output).join('');
  }
}
