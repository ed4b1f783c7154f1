/** Callbacks: stored lists of queries, and what came of them. */
import { CALLBACKS, parsePrototype, signatureOf } from '../functions.ts';
import { CALLBACK_ARGUMENTS, when, type Operand, type Order, type Replies } from '../orders.ts';
import type { CallStep, Outcome, QueryStep } from '../recipe.ts';
import { END_OF_CALLS, readCalls, type QueryLists } from './ask.ts';
import type { Objects } from './objects.ts';
import type { Operands } from './operands.ts';
import type { Platform } from './platform.ts';

/** Makes a step's callback, and gives the operands that take the place of its arguments, by position. */
export function orderCallback(
  key: string,
  step: CallStep,
  platform: Platform,
  queries: QueryLists,
  operands: Operands,
  list: Order[],
): Record<number, Operand> {
  const { position = 0, prototype = '' } = CALLBACKS[step.call] ?? {};
  const stored: Order[] = [['tell', ...CALLBACK_ARGUMENTS.slice(0, 2)]];
  for (const query of step.callback ?? []) {
    // Functions are looked up first, since the rest of this step's list may be skipped.
    const lookUps: Order[] = [];
    const target = platform.find(query, lookUps);
    list.unshift(...lookUps);
    const run = queries.order(target, signatureOf(query.call, query.prototype), query, operands, list);
    stored.push(...when(target, '!=', 0n, run), ['tell', END_OF_CALLS]);
  }
  const [pointer, data] = [operands.registers.next(), operands.registers.next()];
  operands.made(key).callback = { data, step };
  list.push(
    ['define', data, stored],
    ['callback', pointer, data, parsePrototype(prototype).parameters.length],
  );
  // A native kernel gets a copy of its data.
  const size = step.call === 'clEnqueueNativeKernel' && { [position + 2]: 8n };
  return { [position]: pointer, [position + 1]: data, ...size };
}

/** Reads the replies of `await`, and keeps the outcomes of the callback's queries in `answers`. */
export function readCallback(
  replies: Replies,
  { call, callback = [] }: CallStep,
  objects: Objects,
  answers: Outcome[],
): Outcome {
  const [runs, wasMoved] = [Number(replies.word()), replies.word()];
  if (runs === 0) return { status: 0, calledBack: { runs } };
  const [object, status] = [replies.word(), replies.status()];
  answers.push(...callback.map((query: QueryStep) => readCalls(replies, query, objects)));
  const calledBack: Outcome['calledBack'] = { runs, object: objects.symbolAt(object) };
  if (call === 'clSetEventCallback') calledBack.status = status;
  if (wasMoved) calledBack.wasMoved = true;
  return { status: 0, calledBack };
}
