/** Writes the calls of recipes as C statements. */
import { statusName } from '../catalogue/c-types.ts';
import { signatureOf } from '../functions.ts';
import type { CallStep, Evidence } from '../recipe.ts';
import type { ArgumentWriter } from './arguments.ts';
import { declarator, parameterList, resultType } from './declarations.ts';
import type { Listing } from './listing.ts';
import { resultOf } from './names.ts';

const ON_WINDOWS: Record<string, (args: string[]) => string> = {
  aligned_alloc: ([alignment, size]) => `_aligned_malloc(${size}, ${alignment})`,
  free: ([memory]) => `_aligned_free(${memory})`,
};

export class CallWriter {
  private readonly lookedUp = new Set<string>();
  private sharedStatus?: string;

  constructor(
    readonly listing: Listing,
    readonly args: ArgumentWriter,
  ) {}

  /** Gives an extension's function a pointer of its own name. */
  lookUp(name: string, { mustExist = true } = {}): void {
    const signature = signatureOf(name);
    if (signature.origin !== 'extension' || this.lookedUp.has(name)) return;
    this.lookedUp.add(name);
    const pointer = `(${this.listing.declarations.callingConvention}*${name})${parameterList(signature)}`;
    this.listing.add(
      `${declarator(resultType(signature), pointer)} =`,
      `    clGetExtensionFunctionAddressForPlatform(platform, "${name}");`,
    );
    if (mustExist) this.listing.add(`if (!${name}) QUIT(2, "Cannot tell: the driver has no ${name}.\\n");`);
  }

  invocation(name: string, args: string[]): string {
    this.lookUp(name);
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
    const { result, parameters } = signatureOf(step.call);
    const args = this.args.of(key, step, step.args);
    const status = parameters.at(-1) === 'status' ? statusVariable() : undefined;
    const call = this.invocation(step.call, status ? [...args, `&${status}`] : args);
    before?.();
    if (result === 'status') return call;
    if (result === 'void') this.listing.add(`${call};`);
    else this.args.results.set(key, this.listing.declare(...resultOf(step.call), call, { hasEffect: true }));
    return status;
  }
}
