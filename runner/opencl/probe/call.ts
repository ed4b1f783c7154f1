/** Makes one call that is not an info query, and names the objects that it gives. */
import { NODE_ABI } from '../../core/records.ts';
import { answerType } from '../catalogue/c-types.ts';
import { signatureOf } from '../functions.ts';
import { symbolOf, type CallStep, type Outcome } from '../recipe.ts';
import { allocate, readWord, wordsIn } from './memory.ts';
import type { Address, NativeFunction } from './native.ts';
import type { Objects, Output } from './objects.ts';
import { scrub } from './scrub.ts';

const statusSlot = allocate(4);
/** No OpenCL status is positive, so this shows that `errcode_ret` was not written. */
const UNWRITTEN_STATUS = 0x7fffffff;
/** References that recipes took with clRetain and have not given back. */
const retained = new Map<Address, number>();

function trackLifetime(call: string, args: bigint[], objects: Objects): void {
  const handle = (call === 'clSVMFree' ? args[1] : args[0]) ?? 0n;
  const extra = retained.get(handle) ?? 0;
  if (call.startsWith('clRetain')) retained.set(handle, extra + 1);
  else if (!/^(clRelease|clSVMFree|free)/.test(call) || objects.platform.devices.includes(handle)) return;
  else if (extra > 0) retained.set(handle, extra - 1);
  else objects.forget(handle);
}

function nameHandles(key: string, outputs: Output[], objects: Objects): void {
  outputs.forEach(({ bytes, type }, output) => {
    if (answerType(type, NODE_ABI).element.form !== 'handle') return;
    wordsIn(bytes).forEach((offset, element) => {
      objects.name(readWord(bytes, offset, NODE_ABI.pointerBytes), symbolOf({ ref: key, output, element }));
    });
  });
}

export function call(target: NativeFunction, key: string, step: CallStep, objects: Objects): Outcome {
  const { result, parameters } = signatureOf(step.call);
  const outputs: Output[] = [];
  const args = step.args.map((argument) => objects.marshal(argument, outputs));
  const hasStatusParameter = parameters.at(-1) === 'status';
  if (hasStatusParameter) args.push(statusSlot.address);
  statusSlot.bytes.writeInt32LE(UNWRITTEN_STATUS);

  const start = process.hrtime.bigint();
  const returned = target(...args);
  const elapsed = process.hrtime.bigint() - start;

  const outcome: Outcome = { status: result === 'status' ? Number(returned) : 0 };
  if (hasStatusParameter) outcome.status = statusSlot.bytes.readInt32LE();
  if (step.timed) outcome.seconds = Number(elapsed) / 1e9;
  if (result === 'ptr') {
    const address = BigInt(returned ?? 0);
    // A driver frees a mapping unseen, so its address must not stand for it afterwards.
    const isMapping = step.call.startsWith('clEnqueueMap');
    objects.remember(key, address, { extent: step.extent, isNamed: !isMapping });
    outcome.returned = objects.symbolAt(address) ?? (address ? key : null);
  }
  objects.outputs.set(key, outputs);
  if (outcome.status !== 0) return outcome;
  trackLifetime(step.call, args, objects);
  nameHandles(key, outputs, objects);
  if (outputs.length > 0) {
    outcome.outputs = outputs.map(({ bytes, type }) =>
      scrub(bytes, answerType(type, NODE_ABI).element, objects),
    );
  }
  return outcome;
}
