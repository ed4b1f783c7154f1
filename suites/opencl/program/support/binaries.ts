/** CL_PROGRAM_BINARIES reads its buffer before it writes, so it is asked with plain calls. */
import { advise, array, blocked, catalogue, expect, expectStatus, forEvery, out, setUp } from 'infocheck';
import { unresolved, untested } from 'infocheck';
import type { Call, Fact, Handle, Input, OpenclDevice } from 'infocheck';
import { PAGE, wordOf } from '../../memory/support/calls.ts';
import { NO_EVENTS } from '../../support/calls.ts';
import { built, type Program } from './programs.ts';

const FILL = 0xa5;
const UNTOUCHED = [wordOf(FILL), wordOf(FILL)];
/** Room after the binary, so that a driver which writes too much is seen and survives. */
const SLACK_BYTES = 64 * 1024;
const MEBIBYTE = 1024 * 1024;
const LARGEST_BINARY = 64 * MEBIBYTE;

/** `size` stands for `length` in calls, since that differs between runs. */
export interface Binary {
  memory: Handle;
  size: Handle;
  length: number;
}

/** `tail` is the size, the array of pointers and the size pointer. */
export const askBinaries = (device: OpenclDevice, program: Handle, ...tail: Input[]): Call =>
  device.call('clGetProgramInfo', [program, catalogue.query('CL_PROGRAM_BINARIES').value, ...tail]);

/** Has the binaries of a program of `count` devices written to memory that holds `FILL`. */
export async function exportBinaries(
  device: OpenclDevice,
  program: Handle,
  count = 1,
): Promise<{ call: Call; binaries: Binary[] }> {
  const listBytes = count * device.abi.pointerBytes;
  const args = [
    program,
    catalogue.query('CL_PROGRAM_BINARY_SIZES').value,
    listBytes,
    out(`size_t[${count}]`),
    null,
  ];
  const measured = device.call('clGetProgramInfo', args, { volatile: true });
  const lengths = (await setUp(() => measured.read<number[]>())).value.map(Number);
  const memories = lengths.map((length, at) => {
    if (length > LARGEST_BINARY) unresolved(`infocheck reads a binary of at most ${LARGEST_BINARY} bytes`);
    const room = Math.ceil((length + 2 * SLACK_BYTES) / MEBIBYTE) * MEBIBYTE;
    return device.call('aligned_alloc', [PAGE, room], { name: `binary-${at}`, after: [measured] });
  });
  // A driver may write a binary anew for each query, so no other build may come between the size and the bytes.
  const measuredAgain = device.call('clGetProgramInfo', args, { volatile: true, after: memories });
  const empty = memories.map((memory, at): Binary => {
    const size = measuredAgain.element(at);
    const filled = device.call('memset', [memory, FILL, size.plus(SLACK_BYTES)]);
    return { memory: memory.after(filled), size, length: lengths[at] as number };
  });
  const pointers = array(
    'pointer',
    empty.map(({ memory }) => memory),
  );
  const call = askBinaries(device, program, listBytes, pointers, out('size_t'));
  return { call, binaries: empty.map((one) => ({ ...one, memory: one.memory.after(call) })) };
}

/** Each binary is written where the caller points, at its size. */
export async function expectBinaries(device: OpenclDevice, program: Handle, count: number): Promise<void> {
  const lengths = await program.ask('CL_PROGRAM_BINARY_SIZES').catch(() => undefined);
  if (!lengths?.succeeded || lengths.value.length !== count)
    blocked('needs a size for each device', 'opencl/program/value/CL_PROGRAM_BINARY_SIZES');
  const { call, binaries } = await exportBinaries(device, program, count);
  // It is open whether a program without any binary answers.
  if (binaries.every(({ length }) => length === 0) && !(await call.result()).succeeded) return;
  expect(await call.read(), 'a pointer for each device').to.equal(count * device.abi.pointerBytes);
  return forEvery(binaries, async ({ memory, size, length }) => {
    if (length + SLACK_BYTES > device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number)
      untested('needs a buffer that holds the binary');
    // Only a buffer can be read at an offset that is a symbol.
    const copy = device.makeBuffer(undefined, 'CL_MEM_COPY_HOST_PTR', size.plus(SLACK_BYTES), memory);
    const fromEnd = (distance: number): Promise<Fact> => {
      const args = [device.queue, copy, true, size.plus(distance), 8, out('cl_uint[2]'), ...NO_EVENTS];
      return device.call('clEnqueueReadBuffer', args, { volatile: distance < 0 }).read();
    };
    const [next, last] = await setUp(() => Promise.all((length < 8 ? [0] : [0, -8]).map(fromEnd)));
    expect(next, 'the bytes after the binary must be left alone').to.equal(UNTOUCHED);
    return advise(
      () => last && expect(last, "the binary's last bytes should be written").not.to.equal(UNTOUCHED),
    );
  });
}

/** For a check that only needs the binary. */
export async function binaryOf(device: OpenclDevice, original: Program): Promise<Binary> {
  const { call, binaries } = await exportBinaries(device, await built(device, original));
  if (!binaries[0]?.length) unresolved('could not be set up: the program reports no binary');
  await setUp(() => expectStatus(call, 'CL_SUCCESS'));
  return binaries[0];
}
