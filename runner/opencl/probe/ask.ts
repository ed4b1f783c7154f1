/** Makes the calls of one info query, and notes what each did to its outputs. */
import { NODE_ABI } from '../../core/records.ts';
import { answerType, type CType } from '../catalogue/c-types.ts';
import { integerValue } from '../catalogue/decode.ts';
import { ANSWER_LIMIT_BYTES, assumedSize, CALL_SHAPES, SHORT_CALLS, type CallName } from '../query-calls.ts';
import { argumentsOf, type Outcome, type QueryCall, type QueryStep } from '../recipe.ts';
import { journal } from './channel.ts';
import { allocate, guardedBuffer, readWord } from './memory.ts';
import { callInBackground, type NativeFunction } from './native.ts';
import type { Objects } from './objects.ts';
import { clearPadding, scrub } from './scrub.ts';

const PROTOCOL_CALLS = Object.keys(CALL_SHAPES).slice(2) as CallName[];
/** As many as Node has worker threads. */
const CONCURRENT_CALLS = 4;
const UNWRITTEN_SHOWN = 8;
const UNTOUCHED = 0xcd;
const sizeSlot = allocate(NODE_ABI.pointerBytes);
const UNTOUCHED_SIZE = readWord(Buffer.alloc(8, UNTOUCHED), 0, NODE_ABI.pointerBytes);

class Question {
  readonly calls: Record<string, QueryCall> = {};
  /** What each successful call wrote. */
  readonly written: Partial<Record<string, Buffer>> = {};
  dataSize = 0;
  private readonly element: CType;
  private readonly leading: bigint[];

  constructor(
    private readonly entryPoint: NativeFunction,
    step: QueryStep,
    private readonly objects: Objects,
  ) {
    this.element = answerType(step.type, NODE_ABI).element;
    this.leading = argumentsOf(step).map((argument) => objects.marshal(argument));
  }

  call(name: CallName): QueryCall {
    const { sizeArgument, hasBuffer, hasSizePointer, fill } = CALL_SHAPES[name];
    const size = sizeArgument(this.dataSize);
    const buffer = hasBuffer ? guardedBuffer(size, this.dataSize, fill) : undefined;
    sizeSlot.bytes.fill(UNTOUCHED);
    journal(name, this.dataSize);
    const sizePointer = hasSizePointer ? sizeSlot.address : null;
    const status = Number(this.entryPoint(...this.leading, size, buffer?.address ?? null, sizePointer));
    const call: QueryCall = (this.calls[name] = { status });
    const reported = readWord(sizeSlot.bytes, 0, NODE_ABI.pointerBytes);
    if (status === 0 && reported !== UNTOUCHED_SIZE) call.size = integerValue(reported);
    if (buffer && status === 0 && !SHORT_CALLS.includes(name)) this.keepBytes(name, buffer.bytes);
    const overrun = buffer?.damage();
    if (overrun) call.overrun = overrun;
    return call;
  }

  async callConcurrently(): Promise<void> {
    journal('exact', this.dataSize);
    const buffers = Array.from({ length: CONCURRENT_CALLS }, () => allocate(this.dataSize));
    const statuses = await Promise.all(
      buffers.map(({ address }) =>
        callInBackground(this.entryPoint, [...this.leading, this.dataSize, address, null]),
      ),
    );
    buffers.forEach(({ bytes }, thread) => {
      this.calls[`thread-${thread}`] = { status: Number(statuses[thread]) };
      this.keepBytes(`thread-${thread}`, bytes);
    });
  }

  /** The offsets that kept the fill in two calls with different fills. */
  unwritten(): number[] {
    const { exact, 'no-size-pointer': other } = this.written;
    if (!exact || !other || exact.equals(other)) return [];
    const keptFill = (offset: number): boolean =>
      exact[offset] === CALL_SHAPES.exact.fill && other[offset] === CALL_SHAPES['no-size-pointer'].fill;
    return [...exact.keys()].filter(keptFill).slice(0, UNWRITTEN_SHOWN);
  }

  private keepBytes(name: string, buffer: Buffer): void {
    const bytes = (this.written[name] = Buffer.from(buffer.subarray(0, this.dataSize)));
    clearPadding(bytes, this.element);
    if (name !== 'exact' && this.written.exact?.equals(bytes)) return;
    Object.assign(this.calls[name] ?? {}, scrub(bytes, this.element, this.objects));
  }
}

export function ask(
  entryPoint: NativeFunction,
  step: QueryStep,
  objects: Objects,
): Outcome | Promise<Outcome> {
  const question = new Question(entryPoint, step, objects);
  const { calls } = question;
  const { status, size } = question.call('size-only');
  if (Number(size) > ANSWER_LIMIT_BYTES) return { calls, tooLarge: true };
  question.dataSize = Number(size ?? assumedSize(answerType(step.type, NODE_ABI).size, status !== 0));
  if (question.dataSize > 0 || step.ask === 'protocol') question.call('exact');
  if (status !== 0 || step.ask === 'value') return { calls };
  if (step.ask === 'concurrently') return question.callConcurrently().then(() => ({ calls }));
  for (const name of PROTOCOL_CALLS) {
    if (question.dataSize > 0 || !SHORT_CALLS.includes(name)) question.call(name);
  }
  const unwritten = question.unwritten();
  return unwritten.length ? { calls, unwritten } : { calls };
}
