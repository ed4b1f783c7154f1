/** One call that is not an info query, and the names of the objects that it gives. */
import { answerType } from '../catalogue/c-types.ts';
import type { Prototype } from '../functions.ts';
import { pointersIn, stopIf, when } from '../orders.ts';
import type { CallOrder, Operand, Order, Replies } from '../orders.ts';
import { isReference, symbolOf, type CallStep, type Outcome, type Reference } from '../recipe.ts';
import type { Objects } from './objects.ts';
import type { Operands, Output } from './operands.ts';
import { scrub } from './scrub.ts';

/** No OpenCL status is positive, so this shows that `errcode_ret` was not written. */
const UNWRITTEN_STATUS = 0x7fffffffn;
const [STATUS, SLOT, START, END] = [{ register: 0 }, { register: 1 }, { register: 2 }, { register: 3 }];

interface Callee {
  target: Operand;
  prototype: Prototype;
  /** Operands that take the place of the step's arguments, by position. */
  replaced: Record<number, Operand>;
  inBackground: boolean;
}

/** These take a context, and then the memory that they free. */
const FREES = ['clSVMFree', 'clMemBlockingFreeINTEL'];

/** The list stops early if the steps that need this one cannot go ahead. */
export function orderCall(
  { target, prototype, replaced, inBackground }: Callee,
  key: string,
  step: CallStep,
  operands: Operands,
  list: Order[],
): void {
  const { result, parameters } = prototype;
  const { returned, outputs } = operands.made(key);
  const args = step.args.map((argument, at) => replaced[at] ?? operands.of(argument, list, outputs));
  const hasStatusParameter = parameters.at(-1) === 'status';
  if (hasStatusParameter) {
    list.push(['lend', SLOT, 4n], ['store', SLOT, 4, UNWRITTEN_STATUS]);
    args.push(SLOT);
  }
  if (step.timed) list.push(['clock', START]);
  const call: CallOrder = ['call', returned, prototype, target, ...args];
  list.push(inBackground ? ['together', [call]] : call);
  if (step.timed) list.push(['clock', END], ['tell', START, END]);
  list.push(
    hasStatusParameter ? ['fetch', STATUS, SLOT, 4] : ['set', STATUS, result === 'status' ? returned : 0n],
    ['tell', STATUS, returned, args[FREES.includes(step.call) ? 1 : 0] ?? 0n],
    ...when(STATUS, '=', 0n, ...outputs.map(({ address, size }): Order => ['read', address, BigInt(size)])),
  );
  if (step.mayFail) return;
  list.push(stopIf(STATUS, '!=', 0n));
  if (result === 'ptr') list.push(stopIf(returned, '=', 0n));
}

/** Without a callback, clEnqueueSVMFree frees its pointers itself. */
function freedBy({ call, args: [, , pointers], callback }: CallStep): Reference[] {
  if (call !== 'clEnqueueSVMFree' || callback || typeof pointers !== 'object' || !pointers) return [];
  return 'of' in pointers ? pointers.of.filter(isReference) : [];
}

export function readCall(
  replies: Replies,
  { result }: Prototype,
  key: string,
  step: CallStep,
  outputs: Output[],
  objects: Objects,
): Outcome {
  const [start, end] = step.timed ? [replies.word(), replies.word()] : [0n, 0n];
  const outcome: Outcome = { status: replies.status() };
  const [address, handle] = [replies.word(), replies.word()];
  if (step.timed)
    Object.assign(outcome, { seconds: Number(end - start) / 1e9, clock: [`${start}`, `${end}`] });
  if (result === 'ptr') {
    // A driver frees a mapping unseen, so its address must not stand for it afterwards.
    if (step.extent || !step.call.startsWith('clEnqueueMap')) objects.name(address, key, step.extent);
    outcome.returned = objects.symbolAt(address) ?? (address ? key : null);
  }
  if (outcome.status !== 0) return outcome;
  if (step.call.startsWith('clRetain')) objects.countReference(handle, 1);
  else if (/^(clRelease|free)/.test(step.call) || FREES.includes(step.call))
    objects.countReference(handle, -1);
  for (const freed of freedBy(step)) objects.forget(symbolOf(freed));
  if (outputs.length === 0) return outcome;
  outcome.outputs = outputs.map(({ type, size }, output) => {
    const bytes = replies.bytes(size);
    const { element } = answerType(type, objects.abi);
    const handles = element.form === 'handle' ? pointersIn(bytes, objects.abi) : [];
    handles.forEach((one, index) => objects.name(one, symbolOf({ ref: key, output, element: index })));
    return scrub(bytes, element, objects);
  });
  return outcome;
}
