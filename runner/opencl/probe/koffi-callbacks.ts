/** The callbacks that the local probe has given to a driver. */
import { setTimeout as sleep } from 'node:timers/promises';
import { CALLBACKS, parsePrototype, type Prototype } from '../functions.ts';
import type { Journal } from './journal.ts';
import { callbackTo } from './native.ts';

type Items = (bigint | Buffer)[];

export class KoffiCallbacks {
  /** Of the main thread's own. A callback that comes while there is none was moved from another thread. */
  callsInProgress = 0;
  private readonly made = new Map<bigint, { runs: bigint; replies: Items }>();
  private due = 0;

  constructor(private readonly journal: Journal) {}

  /** Whether a thread of the driver's may be waiting for the event loop. */
  get areDue(): boolean {
    return this.due > 0;
  }

  make(data: bigint, arity: number, run: (args: bigint[]) => Items): bigint {
    const state = { runs: 0n, replies: [0n] as Items };
    this.made.set(data, state);
    this.countDue(1);
    const prototypes = Object.values(CALLBACKS).map((callback) => parsePrototype(callback?.prototype ?? ''));
    return callbackTo(
      (...args) => {
        if (state.runs++ > 0n) return;
        const isMoved = this.callsInProgress === 0;
        this.journal.noteCallback(isMoved ? 'moved' : 'running');
        state.replies = [BigInt(isMoved), ...run(args.map((argument) => BigInt(argument ?? 0)))];
        this.countDue(-1);
      },
      prototypes.find(({ parameters }) => parameters.length === arity) as Prototype,
    );
  }

  async wait(data: bigint, milliseconds: number): Promise<Items> {
    const state = this.made.get(data);
    const end = performance.now() + milliseconds;
    // A callback from another thread is served while this sleeps.
    while (!state?.runs && performance.now() < end) await sleep(1);
    return [state?.runs ?? 0n, ...(state?.replies ?? [0n])];
  }

  private countDue(change: number): void {
    this.due += change;
    this.journal.noteCallback(this.areDue ? 'moved' : undefined);
  }
}
