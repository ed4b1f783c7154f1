/**
 * The probes of one driver, by lane. Builds have a lane so that they overlap with everything else, and calls that
 * drivers often leave unimplemented have one so that a crash there costs no other object.
 */
import type { Deadlines } from './backend.ts';
import type { Greeting } from '../opencl/messages.ts';
import type { Launch } from './probe-process.ts';
import type { Job } from './probe-session.ts';
import type { Death } from './evidence.ts';
import { Supervisor } from './supervisor.ts';

const MAIN_LANE = '';

export class Lanes {
  readonly greeting: Promise<Greeting | Death>;
  private readonly supervisors = new Map<string, Supervisor>();

  private readonly lanes = new Map<string, string | undefined>();

  constructor(
    private readonly launch: Launch,
    private readonly deadlines: Deadlines,
  ) {
    this.greeting = this.supervisorOf(MAIN_LANE).greeting;
  }

  request(job: Job, mayUseLanes: boolean): void {
    this.supervisorOf((mayUseLanes && this.laneOf(job)) || MAIN_LANE).request(job);
  }

  /** What the driver has printed. */
  get output(): string {
    return [...this.supervisors.keys()]
      .sort()
      .map((lane) => this.supervisorOf(lane).output)
      .join('');
  }

  get outsideKills(): Death[] {
    return [...this.supervisors.values()].flatMap(({ outsideKills }) => outsideKills);
  }

  async close(): Promise<void> {
    await Promise.all([...this.supervisors.values()].map((supervisor) => supervisor.close()));
  }

  /** A step's own lane, or else that of its first prerequisite with one. */
  private laneOf({ ledger, key }: Pick<Job, 'ledger' | 'key'>): string | undefined {
    if (!this.lanes.has(key)) {
      const step = ledger.step(key);
      const inherited = (): string | undefined =>
        ledger
          .prerequisitesAt(key)
          .map((one) => this.laneOf({ ledger, key: one }))
          .find(Boolean);
      this.lanes.set(key, ('lane' in step && step.lane) || inherited());
    }
    return this.lanes.get(key);
  }

  private supervisorOf(lane: string): Supervisor {
    if (!this.supervisors.has(lane)) this.supervisors.set(lane, new Supervisor(this.launch, this.deadlines));
    return this.supervisors.get(lane) as Supervisor;
  }
}
