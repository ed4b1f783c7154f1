/** Writes the calls of recipes as C statements. */
import { statusName } from '../catalogue/c-types.ts';
import { signatureOf } from '../functions.ts';
import type { CallStep, Evidence, Step } from '../recipe.ts';
import type { ArgumentWriter } from './arguments.ts';
import type { Callback } from './callbacks.ts';
import { parameterList, resultType } from './declarations.ts';
import type { Listing } from './listing.ts';
import { resultOf } from './names.ts';

const ON_WINDOWS: Record<string, (args: string[]) => string> = {
  aligned_alloc: ([alignment, size]) => `_aligned_malloc(${size}, ${alignment})`,
  free: ([memory]) => `_aligned_free(${memory})`,
};

export class CallWriter {
  /** By the key of the step that is given each. */
  readonly callbacks = new Map<string, Callback>();
  private readonly lookedUp = new Set<string>();
  private sharedStatus?: string;

  constructor(
    readonly listing: Listing,
    readonly args: ArgumentWriter,
  ) {}

  /** Gives the name by which a step's function is called. One that is not the loader's gets a pointer. */
  lookUp(step: Step, { mustExist = true } = {}): string {
    const signature = signatureOf(step.call, step.prototype);
    const isDirect = step.direct && signature.origin === 'core';
    const name = isDirect ? `own_${step.call}` : step.call;
    if ((signature.origin !== 'extension' && !isDirect) || this.lookedUp.has(name)) return name;
    this.lookedUp.add(name);
    const address = isDirect
      ? `driver_function(platform, ${signature.dispatchSlot}, "${step.call}")`
      : `clGetExtensionFunctionAddressForPlatform(platform, "${name}")`;
    const declarator = `(${this.listing.declarations.callingConvention}*${name})${parameterList(signature)}`;
    this.listing.add({ type: resultType(signature), name, declarator, value: `\n    ${address}` });
    if (mustExist)
      this.listing.add(`if (!${name}) QUIT(2, "Cannot tell: the driver has no ${step.call}.\\n");`);
    return name;
  }

  invocation(step: Step, args: string[]): string {
    const name = this.lookUp(step);
    return (this.listing.isWindows ? ON_WINDOWS[name]?.(args) : undefined) ?? `${name}(${args.join(', ')})`;
  }

  /** Makes a call that the fault needs, and gives up unless it ends as it did for the check. */
  setUp(key: string, step: Evidence & CallStep): void {
    const status = this.make(key, step, () => (this.sharedStatus ??= this.statusVariable('error')));
    this.require(key, step, status);
  }

  /** Makes a call that is observed, and gives the variable of its status. `before` goes just ahead of it. */
  observe(key: string, step: Evidence & CallStep, before?: () => void): string | undefined {
    const status = this.make(key, step, () => this.statusVariable('status'), before);
    return status?.includes('(')
      ? this.listing.declare('cl_int', 'status', status, { hasEffect: true })
      : status;
  }

  require(key: string, step: Evidence, status: string | undefined): void {
    const handle = this.args.results.get(key);
    if (status && step.status) {
      const change = `${step.call} gave ${statusName(step.status)} when the fault was found`;
      this.listing.add(`if (${status} == CL_SUCCESS) QUIT(2, "Cannot tell: ${change}.\\n");`);
    } else if (status) this.listing.add(`CHECK(${status});`);
    else if (handle && step.returned !== null)
      this.listing.add(`if (!${handle}) QUIT(2, "Cannot tell: ${step.call} gave NULL.\\n");`);
  }

  /** No status is positive, so this shows when `errcode_ret` is not written. */
  private statusVariable(name: string): string {
    return this.listing.declare('cl_int', name, '1');
  }

  /** Gives the status: a variable, or the call itself, which the caller must then write. */
  private make(
    key: string,
    step: Evidence & CallStep,
    statusVariable: () => string,
    before?: () => void,
  ): string | undefined {
    const { result, parameters } = signatureOf(step.call, step.prototype);
    const given = this.args.of(key, step, step.args);
    const args = this.callbacks.get(key)?.passedIn(given) ?? given;
    const status = parameters.at(-1) === 'status' ? statusVariable() : undefined;
    const call = this.invocation(step, status ? [...args, `&${status}`] : args);
    before?.();
    if (result === 'status') return call;
    if (result === 'void') this.listing.add(`${call};`);
    else this.args.results.set(key, this.listing.declare(...resultOf(step.call), call, { hasEffect: true }));
    return status;
  }
}
