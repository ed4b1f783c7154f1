/**
 * Recipes and evidence: plain data that the probe, replay and the C emitter share.
 * A step is keyed by its content and names earlier steps by key; its recipe is all the steps that it needs.
 */
import type { Death, Unanswered } from '../core/evidence.ts';
import type { Symbols } from './catalogue/decode.ts';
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

interface StepBase extends StepOptions {
  /** Any name will do if the step has a `prototype`. */
  call: FunctionName | (string & {});
  args: Argument[];
  /** Steps that come first although no argument names them. */
  after?: string[];
  /** Its evidence may differ between two runs. */
  volatile?: boolean;
}

export interface StepOptions {
  /** Of a function that infocheck does not know, such as `status(ptr u32 size ptr ptr)`. The platform is asked for it. */
  prototype?: string;
  /** The function comes from the driver's own dispatch table, so that no loader or layer can answer for it. */
  direct?: boolean;
  /** It and all that needs it may run in a process of this name, where its prerequisites are made again. */
  lane?: string;
  /** It and all that needs it run in a process of this name, which nothing else shares, on any device. */
  ownProcess?: string;
}

export interface CallOptions extends StepOptions {
  /** Later steps go ahead even if this one returns an error. */
  mayFail?: boolean;
  /** It may wait for a callback on a thread of the driver's, so koffi's main thread must stay free. */
  mayWait?: boolean;
  /** It returns this many bytes of memory, in which addresses are named by their offset. */
  extent?: number;
  /** It has no work to wait for, and so has the shorter deadline of a query. */
  prompt?: boolean;
  /** Record how long it took, and the monotonic clock before and after it. */
  timed?: boolean;
}

export interface CallStep extends StepBase, CallOptions {
  /** Tells apart objects that are made alike. */
  name?: string;
  /** Of the first call for an object of a sweep: the values of its dimensions, joined by dots. */
  case?: string;
  /**
   * The queries that its callback asks. The probe fills in the callback and its data, whatever `args` has there.
   * A later `awaitCallback(this step, milliseconds)` tells whether it ran.
   */
  callback?: QueryStep[];
}

/** An info query. `args` are those before its name, and `ask` decides the last three. */
export interface QueryStep extends StepBase {
  ask: 'value' | 'protocol' | 'concurrently';
  type: string;
  /** Its name, or its number in hexadecimal if it has none. */
  query: string;
  paramName: number;
  /** The arguments after its name, which only the sub-group query has. */
  input?: Argument[];
  /** It makes no call: its outcome is that of a callback's query. `wait` is the key of the `awaitCallback`. */
  inCallback?: { wait: string; index: number };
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

export interface Outcome extends Unanswered {
  status?: number;
  /** The symbol of the returned handle or address. */
  returned?: string | null;
  outputs?: Bytes[];
  seconds?: number;
  /** The monotonic clock of the driver's machine before and after the call, in nanoseconds. */
  clock?: [before: string, after: string];
  /** Of `awaitCallback`. All but `runs` tell of the first run. */
  calledBack?: {
    runs: number;
    /** The symbol of its first argument, if that is an object that still exists. */
    object?: string;
    /** What an event's callback was given. */
    status?: number;
    /** koffi ran it on the main thread while the driver's thread waited. */
    wasMoved?: boolean;
  };
  /** A query's calls by name. Bytes are given where they differ from those of `exact`. */
  calls?: Record<string, QueryCall>;
  /** Offsets within the reported size that no call wrote: the first few. */
  unwritten?: number[];
  /** The reported size is more than infocheck reads. */
  tooLarge?: boolean;
  /** The driver does not have the function. */
  missing?: boolean;
  /** With `missing`: all that is known is that the OpenCL library, which may be a loader, lacks it. */
  notExported?: boolean;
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
  /** The loader takes the library when it is pointed at it, but not as this machine's settings register it. */
  hiddenBySetUp?: boolean;
  /** The file names of the layers that the loader is told to put in front of the driver. */
  layers?: string[];
  /** False where the system library is no ICD loader. */
  isIcd?: boolean;
  deviceCount?: number;
  /** Of a device's record: its place among the platform's devices. */
  deviceIndex?: number;
}

/** In a callback's queries, the root that is the callback's first argument. */
export const CALLBACK_OBJECT = 'callback-object';

export const UNKNOWN_ADDRESS = 'unknown-address';

/** All of a step's arguments but, for a query, the last three. */
export function argumentsOf(step: Step): Argument[] {
  return 'ask' in step ? [...step.args, step.paramName, ...(step.input ?? [])] : step.args;
}

export function isRoot(key: string): boolean {
  return /^(platform|device(-\d+)?|callback-object)$/.test(key);
}

export function isReference(argument: Argument): argument is Reference {
  return typeof argument === 'object' && argument !== null && 'ref' in argument;
}

export function isOutput(argument: Argument): argument is { out: string } {
  return typeof argument === 'object' && argument !== null && 'out' in argument;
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
export function prerequisitesOf(step: Step): string[] {
  const keys: string[] = [];
  for (const argument of argumentsOf(step)) addReferences(argument, keys);
  if ('callback' in step) keys.push(...(step.callback ?? []).flatMap(prerequisitesOf));
  if ('inCallback' in step && step.inCallback) keys.push(step.inCallback.wait);
  return step.after ? keys.concat(step.after) : keys;
}

/** Whether steps that need this one cannot go ahead. */
export function blocksOthers(step: Step, outcome: Outcome): boolean {
  if (outcome.death || outcome.missing || outcome.blockedBy || outcome.abandoned) return true;
  if ('ask' in step || step.mayFail) return false;
  return Boolean(outcome.status) || outcome.returned === null;
}
