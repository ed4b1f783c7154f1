/** The probe's logic: it turns each step into orders, and their replies into evidence. */
import { signatureOf } from '../functions.ts';
import type { PlatformList, Request, Scope } from '../messages.ts';
import { CALLBACK_ARGUMENTS, Registers, stopIf } from '../orders.ts';
import type { Executor, Operand, Order, Replies } from '../orders.ts';
import { blocksOthers, CALLBACK_OBJECT, prerequisitesOf } from '../recipe.ts';
import type { CallStep, Outcome, Reference, Step } from '../recipe.ts';
import { QueryLists, readCalls } from './ask.ts';
import { orderCall, readCall } from './call.ts';
import { orderCallback, readCallback } from './callbacks.ts';
import { Objects } from './objects.ts';
import { Operands } from './operands.ts';
import { findPlatforms } from './loader.ts';
import type { Platform } from './platform.ts';

/** The calls that may wait for a thread of any driver's, which may in turn be in a callback. A step can say so of others. */
const MAY_WAIT = /^cl(Finish|WaitForEvents|Enqueue(Read|Write|Map|SVMMap|SVMMemcpy)|ReleaseCommandQueue)/;

/** One platform or device. */
interface Workspace {
  platform: Platform;
  operands: Operands;
  objects: Objects;
}

type Reader = (replies: Replies) => Outcome;

export class Prober {
  private readonly registers = new Registers();
  private readonly queries: QueryLists;
  private platforms: Platform[] = [];
  private readonly workspaces = new Map<string, Workspace>();

  constructor(private readonly executor: Executor) {
    this.queries = new QueryLists(executor.abi, this.registers);
  }

  /** `libraries` are the drivers that the loader should have loaded. */
  async start(libraries: string[]): Promise<PlatformList> {
    const { platforms, firstMessage } = await findPlatforms(this.executor, this.registers, libraries);
    this.platforms = platforms;
    return firstMessage;
  }

  /** The next step can be given before this one has its outcome. */
  async carryOut([scope, key, step]: Request): Promise<Outcome> {
    const workspace = this.workspaceOf(scope);
    const abandoned = workspace ? this.refusalOf(step) : 'the platform has vanished';
    const prerequisites = prerequisitesOf(step);
    const list: Order[] = [];
    const read = workspace && !abandoned ? this.order(key, step, prerequisites, workspace, list) : undefined;
    const replies = await this.executor.execute(list);

    const failed = workspace?.objects.failed;
    const blockedBy = prerequisites.find((earlier) => failed?.has(earlier));
    let outcome: Outcome = { abandoned };
    if (blockedBy) outcome = { blockedBy };
    else if (read) outcome = replies.isDone ? { missing: true } : read(replies);
    if (outcome.missing && workspace?.platform.isUpToLibrary(step)) outcome.notExported = true;
    if (blocksOthers(step, outcome)) failed?.add(key);
    return outcome;
  }

  private refusalOf(step: Step): string | undefined {
    const refusal = this.executor.whyNotCallable?.(signatureOf(step.call, step.prototype));
    return refusal ?? (step as CallStep).callback?.map((query) => this.refusalOf(query)).find(Boolean);
  }

  /** Fills `list`, which replies nothing if a prerequisite failed or the function is missing. */
  private order(
    key: string,
    step: Step,
    prerequisites: string[],
    workspace: Workspace,
    list: Order[],
  ): Reader {
    const { platform, operands } = workspace;
    const needsNoFunction = step.call === 'awaitCallback' || 'inCallback' in step;
    const target = needsNoFunction ? 1n : platform.find(step, list);
    for (const earlier of prerequisites) list.push(stopIf(operands.made(earlier).isUsable, '=', 0n));
    list.push(stopIf(target, '=', 0n));
    const read = this.orderAction(target, key, step, workspace, list);
    list.push(['set', operands.made(key).isUsable, 1n]);
    return read;
  }

  private orderAction(target: Operand, key: string, step: Step, workspace: Workspace, list: Order[]): Reader {
    const { platform, operands, objects } = workspace;
    const signature = signatureOf(step.call, step.prototype);
    if ('ask' in step && step.inCallback) {
      const { wait, index } = step.inCallback;
      list.push(['tell', 0n]);
      return () => objects.answersOf(wait)[index] ?? { abandoned: 'the callback did not run' };
    }
    if ('ask' in step) {
      list.push(this.queries.order(target, signature, step, operands, list));
      return (replies) => readCalls(replies, step, objects);
    }
    if (step.call === 'awaitCallback') {
      const [{ ref }, milliseconds] = step.args as [Reference, number];
      const { callback } = operands.made(ref);
      if (!callback) return () => ({ missing: true });
      list.push(['await', callback.data, BigInt(milliseconds)]);
      return (replies) => readCallback(replies, callback.step, objects, objects.answersOf(key));
    }
    const replaced = step.callback ? orderCallback(key, step, platform, this.queries, operands, list) : {};
    const inBackground = Boolean(this.executor.mayMoveCallback && (step.mayWait || MAY_WAIT.test(step.call)));
    orderCall({ target, prototype: signature, replaced, inBackground }, key, step, operands, list);
    return (replies) => readCall(replies, signature, key, step, operands.made(key).outputs, objects);
  }

  private workspaceOf(scope: Scope): Workspace | undefined {
    const platform = this.platforms[scope[0]];
    let workspace = this.workspaces.get(String(scope));
    if (platform && !workspace) {
      const roots = new Map([
        ['platform', platform.handle],
        ['device', platform.devices[scope[1] ?? -1] ?? 0n],
        ...platform.devices.map((device, index) => [`device-${index}`, device] as const),
      ]);
      const operandRoots = new Map<string, Operand>(roots).set(CALLBACK_OBJECT, CALLBACK_ARGUMENTS[0] ?? 0n);
      const operands = new Operands(this.executor.abi, this.registers, operandRoots);
      workspace = { platform, operands, objects: new Objects(this.executor.abi, roots) };
      this.workspaces.set(String(scope), workspace);
    }
    return workspace;
  }
}
