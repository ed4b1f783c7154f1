/** The probe's logic: it turns each step into orders, and their replies into evidence. */
import { signatureOf } from '../functions.ts';
import type { Greeting, Request, Scope } from '../messages.ts';
import { Registers, stopIfZero, type Executor, type Order } from '../orders.ts';
import { blocksOthers, prerequisitesOf, type Outcome } from '../recipe.ts';
import { Questions, readCalls } from './ask.ts';
import { orderCall, readCall } from './call.ts';
import { Objects } from './objects.ts';
import { Operands } from './operands.ts';
import { findPlatforms, type Platform } from './platforms.ts';

export class Prober {
  private readonly registers = new Registers();
  private readonly questions: Questions;
  private platforms: Platform[] = [];
  private readonly scopes = new Map<string, { operands: Operands; objects: Objects }>();

  constructor(private readonly executor: Executor) {
    this.questions = new Questions(executor.abi, this.registers);
  }

  /** `libraries` are the drivers that the loader should have loaded. */
  async start(libraries: string[]): Promise<Greeting> {
    const { platforms, greeting } = await findPlatforms(this.executor, this.registers, libraries);
    this.platforms = platforms;
    return greeting;
  }

  /** The next step can be given before this one has its outcome. */
  async carryOut([scope, key, step]: Request): Promise<Outcome> {
    const platform = this.platforms[scope[0]];
    if (!platform) {
      await this.executor.execute([]);
      return { abandoned: 'the platform has vanished' };
    }
    const { operands, objects } = this.scopeOf(scope, platform);
    const prerequisites = prerequisitesOf(step);
    const list: Order[] = [];
    const signature = signatureOf(step.call);
    const target = platform.find(step.call, list);
    for (const earlier of prerequisites) list.push(stopIfZero(operands.made(earlier).isUsable));
    list.push(stopIfZero(target));
    if ('ask' in step) this.questions.order(target, signature, step, operands, list);
    else orderCall(target, signature, key, step, operands, list);
    list.push(['set', operands.made(key).isUsable, 1n]);
    const replies = await this.executor.execute(list);

    const blockedBy = prerequisites.find((earlier) => objects.failed.has(earlier));
    let outcome: Outcome = blockedBy ? { blockedBy } : { missing: true };
    if (!replies.isDone)
      outcome =
        'ask' in step
          ? readCalls(replies, step, objects)
          : readCall(replies, signature, key, step, operands.made(key).outputs, objects);
    if (blocksOthers(step, outcome)) objects.failed.add(key);
    return outcome;
  }

  private scopeOf(scope: Scope, { handle, devices }: Platform): { operands: Operands; objects: Objects } {
    let known = this.scopes.get(String(scope));
    if (!known) {
      const roots = new Map([
        ['platform', handle],
        ['device', devices[scope[1] ?? -1] ?? 0n],
        ...devices.map((device, index) => [`device-${index}`, device] as const),
      ]);
      known = {
        operands: new Operands(this.executor, this.registers, roots),
        objects: new Objects(this.executor.abi, roots),
      };
      this.scopes.set(String(scope), known);
    }
    return known;
  }
}
