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
  /** It and all that needs it run in a process of this name, which nothing else shares, on any device. */
  ownProcess?: string;
  /** Record how long it took. */
  timed?: boolean;
}

export interface CallStep extends StepBase, CallOptions {
  /** Tells apart objects that are made alike. */
  name?: string;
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
  /** A query's calls by name. Bytes are given where they differ from those of `exact`. */
  calls?: Record<string, QueryCall>;
  /** Offsets within the reported size that no call wrote: the first few. */
  unwritten?: number[];
  /** The reported size is more than infocheck reads. */
  tooLarge?: boolean;
  /** The driver does not have the function. */
  missing?: boolean;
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

export const UNKNOWN_ADDRESS = 'unknown-address';

/** All of a step's arguments but, for a query, the last three. */
export function argumentsOf(step: Step): Argument[] {
  return 'ask' in step ? [...step.args, step.paramName, ...(step.input ?? [])] : step.args;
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
export function prerequisitesOf(step: Step): string[] {
  const keys: string[] = [];
  for (const argument of argumentsOf(step)) addReferences(argument, keys);
  return step.after ? keys.concat(step.after) : keys;
}

/** Whether steps that need this one cannot go ahead. */
export function blocksOthers(step: Step, outcome: Outcome): boolean {
  if (outcome.death || outcome.missing || outcome.blockedBy || outcome.abandoned) return true;
  if ('ask' in step || step.mayFail) return false;
  return Boolean(outcome.status) || outcome.returned === null;
}
