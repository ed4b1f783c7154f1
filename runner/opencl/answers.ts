/** Reads the evidence of info queries. */
import { answerType, statusName } from './catalogue/c-types.ts';
import { decode } from './catalogue/decode.ts';
import type { Query } from './catalogue/model.ts';
import type { Abi, Value } from '../report/model.ts';
import { assumedSize } from './query-calls.ts';
import type { Argument, Outcome, QueryStep } from './recipe.ts';

export type Askable = Pick<Query, 'name' | 'entryPoint' | 'value' | 'type' | 'volatile' | 'prototype'>;

/** `leading` are the arguments before the query's name, and `input` those after it. */
export function queryStep(
  query: Askable,
  ask: QueryStep['ask'],
  leading: Argument[],
  input?: Argument[],
): QueryStep {
  const step: QueryStep = {
    call: query.entryPoint,
    args: leading,
    ask,
    query: query.name,
    paramName: query.value,
    type: query.type,
  };
  if (query.prototype) step.prototype = query.prototype;
  if (input) step.input = input;
  if (query.volatile) step.volatile = true;
  return step;
}

/** The call that gives a query's answer. An empty answer needs no buffer. */
export function answeringCall({ calls = {} }: Outcome): 'exact' | 'size-only' {
  return calls.exact && calls['size-only']?.size !== 0 ? 'exact' : 'size-only';
}

/** The size from which the probe worked out the buffers of a query's calls. */
export function offeredSize({ calls, type }: Outcome & QueryStep, abi: Abi): number {
  const { status, size } = calls?.['size-only'] ?? {};
  return Number(size ?? assumedSize(answerType(type, abi).size, Boolean(status)));
}

/** A query's decoded value, or the name of what went wrong. */
export function readAnswer(outcome: Outcome, type: string, abi: Abi): { value: Value } | { error: string } {
  if (outcome.death?.cause === 'timeout') return { error: 'TIMEOUT' };
  if (outcome.death?.cause === 'crash') return { error: 'CRASH' };
  const call = outcome.calls?.[answeringCall(outcome)];
  if (!call || outcome.tooLarge) return { error: 'UNRESOLVED' };
  if (call.status !== 0) return { error: statusName(call.status) };
  return { value: decode(call.bytes ?? '', answerType(type, abi), call.symbols) };
}
