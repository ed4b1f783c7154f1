/**
 * Recipes and evidence: plain data that the probe, replay and the C emitter share.
 * A step is keyed by its content and names earlier steps by key; its recipe is all the steps that it needs.
 */
import type { Symbols } from '../../catalogue/decode.ts';
import type { FunctionName } from './functions.ts';

/**
 * What an earlier step returned, or one of the roots: `platform`, `device`, or `device-N` of the platform.
 * With `output` it is the address of that output buffer; with `element` too, the word stored there.
 */
export interface Reference {
  ref: string;
  output?: number;
  element?: number;
  /** Added to the address. */
  offset?: number;
}

/** A string holds constants' names or integers, joined by `|`. */
export type Scalar = number | string | null | Reference;

export type Argument =
  | Scalar
  | { text: string }
  | { hex: string }
  | { array: string; of: Argument[] }
  | { struct: [type: string, value: Argument][] }
  /** A buffer for the call to fill, such as `cl_uint` or `cl_device_id[4]`. */
  | { out: string };

interface StepBase {
  call: FunctionName;
  args: Argument[];
  /** Steps that come first although no argument names them. */
  after?: string[];
  /** Its evidence may differ between two runs. */
  volatile?: boolean;
}

export interface CallOptions {
  /** Later steps go ahead even if this one returns an error. */
  mayFail?: boolean;
  /** It returns this many bytes of memory, in which addresses are named by their offset. */
  extent?: number;
  /** It and all that needs it may run in a process of this name, where its prerequisites are made again. */
  lane?: string;
  /** Record how long it took. */
  timed?: boolean;
}

export interface CallStep extends StepBase, CallOptions {
  /** Tells apart objects that are made alike. */
  name?: string;
}

/** An info query. `args` ends before the last three parameters, which `ask` decides. */
export interface QueryStep extends StepBase {
  ask: 'value' | 'protocol' | 'concurrently';
  type: string;
  /** The query's name, for messages. */
  query: string;
}

export type Step = CallStep | QueryStep;

export interface Bytes {
  bytes: string;
  symbols?: Symbols;
}

/** One call of an info query. */
export interface QueryCall extends Partial<Bytes> {
  status: number;
  /** What it stored through the size pointer. */
  size?: number | string;
  /** How many guard bytes around the buffer changed. */
  overrun?: number;
}

/** How a probe ended in the middle of a step. */
export interface Death {
  cause: 'crash' | 'timeout' | 'killed';
  /** Such as `SIGSEGV`, `exit status 0` or `no answer in 10 s`. */
  detail: string;
  /** Which of a query's calls. */
  call?: string;
  /** The size that the query had reported by then. */
  dataSize?: number;
  /** It did not happen again alone in a fresh process. */
  unconfirmed?: boolean;
}

export interface Outcome {
  status?: number;
  /** The symbol of the returned handle or address. */
  returned?: string | null;
  outputs?: Bytes[];
  seconds?: number;
  /** A query's calls by name. Bytes are given where they differ from those of `exact`. */
  calls?: Record<string, QueryCall>;
  /** Offsets within the reported size that no call wrote: the first few. */
  unwritten?: number[];
  /** The reported size is more than infocheck reads. */
  tooLarge?: boolean;
  /** The driver does not have the function. */
  missing?: boolean;
  death?: Death;
  /** The key of an earlier step that failed. */
  blockedBy?: string;
  /** Why it was never tried. */
  abandoned?: string;
}

/** An entry of a record's evidence. */
export type Evidence = Step & Outcome;

/** The evidence that a platform's record holds about its driver's start. */
export interface StartUp {
  /** The dynamic linker's reason, or why the library is no ICD. */
  loadError?: string;
  death?: Death;
  /** The library has this platform, but the loader does not show it. */
  droppedByLoader?: boolean;
  /** False where the system library is no ICD loader. */
  isIcd?: boolean;
  deviceCount?: number;
  /** Of a device's record: its place among the platform's devices. */
  deviceIndex?: number;
}

export const START_UP_KEY = 'start-up';

export const UNKNOWN_ADDRESS = 'unknown-address';

/** Where a query's name stands among its arguments. Only the sub-group query has any after it. */
export function namePosition({ call, args }: QueryStep): number {
  return args.length - (call.includes('SubGroup') ? 3 : 1);
}

export function isRoot(key: string): boolean {
  return /^(platform|device(-\d+)?)$/.test(key);
}

export function isReference(argument: Argument): argument is Reference {
  return typeof argument === 'object' && argument !== null && 'ref' in argument;
}

/** How evidence writes the handle or address that a reference stands for. */
export function symbolOf({ ref, output, element, offset }: Reference): string {
  const part = element === undefined ? '' : `[${output ? `${output}:` : ''}${element}]`;
  return `${ref}${part}${offset ? `+${offset}` : ''}`;
}

function addReferences(argument: Argument, keys: string[]): void {
  if (typeof argument !== 'object' || argument === null) return;
  if ('ref' in argument && !isRoot(argument.ref)) keys.push(argument.ref);
  else if ('of' in argument) for (const element of argument.of) addReferences(element, keys);
  else if ('struct' in argument) for (const [, value] of argument.struct) addReferences(value, keys);
}

/** The keys of the steps that must have run just before. */
export function prerequisitesOf({ args, after }: Step): string[] {
  const keys: string[] = [];
  for (const argument of args) addReferences(argument, keys);
  return after ? keys.concat(after) : keys;
}

/** The keys of a step's recipe in the order of their calls, less those in `done`, to which they are added. */
export function recipeFor(key: string, stepAt: (key: string) => Step, done = new Set<string>()): string[] {
  const recipe: string[] = [];
  const visit = (current: string): void => {
    if (done.has(current)) return;
    done.add(current);
    prerequisitesOf(stepAt(current)).forEach(visit);
    recipe.push(current);
  };
  visit(key);
  return recipe;
}

/** Whether steps that need this one cannot go ahead. */
export function blocksOthers(step: Step, outcome: Outcome): boolean {
  if (outcome.death || outcome.missing || outcome.blockedBy || outcome.abandoned) return true;
  if ('ask' in step || step.mayFail) return false;
  return Boolean(outcome.status) || outcome.returned === null;
}
