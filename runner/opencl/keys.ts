/** The key of a step. Saved reports hold these, so any change to them needs a new format and a migration. */
import { hash } from 'node:crypto';
import { HASH_DIGITS } from '../core/evidence.ts';
import type { Ledger, StepRules } from '../core/ledger.ts';
import { constantValue } from './catalogue/c-types.ts';
import { isReference, prerequisitesOf, symbolOf } from './recipe.ts';
import type { Argument, CallStep, Outcome, Step } from './recipe.ts';

export type OpenclLedger = Ledger<Step, Outcome>;

/** An argument as the driver gets it: however a number is spelt, it is the same number. */
function canonical(argument: Argument): string {
  if (argument === null) return '0';
  if (typeof argument === 'number') return String(argument);
  if (typeof argument === 'string') return String(BigInt.asIntN(64, constantValue(argument)));
  if ('ref' in argument)
    return `${argument.ref}:${argument.output ?? ''}:${argument.element ?? ''}:${argument.offset || 0}`;
  if ('text' in argument) return JSON.stringify(argument.text);
  if ('hex' in argument) return `x${argument.hex}`;
  if ('out' in argument) return `&${argument.out}`;
  if ('of' in argument) return `${argument.array}[${argument.of.map(canonical)}]`;
  return `{${argument.struct.map(([type, value]) => `${type} ${canonical(value)}`)}}`;
}

function digest({ call, after = [] }: Step, args: Argument[], more: string): string {
  return hash('sha1', `${call}(${args.map(canonical)}) after ${after} ${more}`).slice(0, HASH_DIGITS);
}

function keyOfCall(step: CallStep): string {
  const { name, direct, prototype, callback } = step;
  const more = [
    step.case,
    direct && 'direct',
    prototype,
    callback && `callback(${callback.map(keyOf)})`,
  ].filter(Boolean);
  return `${name ?? step.call}-${digest(step, step.args, [name ?? '', ...more].join(' '))}`;
}

export function keyOf(step: Step): string {
  if (!('ask' in step)) return keyOfCall(step);
  const { args, query, paramName, input = [], ask, after, type, direct, inCallback } = step;
  const owner = args[0] ?? null;
  const place = inCallback ? `/in-${inCallback.wait}` : direct ? '/direct' : '';
  const aspect = ask === 'value' ? place : `/${ask}${place}`;
  const key = `${isReference(owner) ? symbolOf(owner) : 'NULL'}/${query}${aspect}`;
  const isNamed = !query.startsWith('0x');
  // A query's name settles the rest of a plain step, and thousands of those need no hash.
  if (isNamed && args.length === 1 && input.length === 0 && !after?.length) return key;
  // Where no name stands for it, the type decides the size of the buffer that is offered.
  return `${key}-${digest(step, [...args, paramName, ...input], isNamed ? ask : `${ask} ${type}`)}`;
}

/** What needs the call goes ahead after an error only if both say that it may. */
function join(first: Step, second: Step): Step {
  const mayFail = (first as CallStep).mayFail && (second as CallStep).mayFail;
  return 'ask' in first ? first : { ...second, ...first, mayFail };
}

export const STEP_RULES: StepRules<Step> = { keyOf, prerequisitesOf, join };
