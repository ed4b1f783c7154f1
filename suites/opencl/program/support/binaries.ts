/** CL_PROGRAM_BINARIES reads its buffer before it writes, so it is asked with plain calls. */
import { array, catalogue, expectStatus, out, setUp, sizes, unresolved } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice } from 'infocheck';
import { PAGE } from '../../memory/support/calls.ts';
import { building, built, onlyDevice, type Program } from './programs.ts';

export const FILL = 0xa5;
/** Room after the binary, so that a driver which writes too much is seen and survives. */
export const SLACK_BYTES = 64 * 1024;
const LARGEST_BINARY = 64 * 1024 * 1024;

/** `tail` is the size, the array of pointers and the size pointer. */
export const askBinaries = (device: OpenclDevice, program: Handle, ...tail: Input[]): Call =>
  device.call('clGetProgramInfo', [program, catalogue.query('CL_PROGRAM_BINARIES').value, ...tail]);

/** Has a program's binary written to memory that holds `FILL`. `size` stands for a size that differs between runs. */
export async function exportBinary(
  device: OpenclDevice,
  program: Handle,
): Promise<{ call: Call; memory: Handle; size: Handle; length: number }> {
  const { pointerBytes } = device.abi;
  const args = [program, catalogue.query('CL_PROGRAM_BINARY_SIZES').value, pointerBytes, out('size_t'), null];
  const measured = device.call('clGetProgramInfo', args, { volatile: true });
  const length = Number((await setUp(() => measured.read())).value);
  if (length === 0) unresolved('could not be set up: the program reports no binary');
  if (length > LARGEST_BINARY) unresolved(`infocheck reads a binary of at most ${LARGEST_BINARY} bytes`);
  const size = measured.element();
  // macOS wants a size that is a multiple of the alignment. Only what the binary needs of it is touched.
  const memory = device.call('aligned_alloc', [PAGE, LARGEST_BINARY + SLACK_BYTES], {
    name: 'binary',
    after: [measured],
  });
  const filled = memory.after(device.call('memset', [memory, FILL, size.plus(SLACK_BYTES)]));
  const call = askBinaries(device, program, pointerBytes, array('pointer', [filled]), out('size_t'));
  return { call, memory: memory.after(call), size, length };
}

/** A new program from another's binary. */
export async function reloaded(device: OpenclDevice, name: string, original: Program): Promise<Call> {
  const { call, memory, size } = await exportBinary(device, await built(device, original));
  await setUp(() => expectStatus(call, 'CL_SUCCESS'));
  const args = [device.context, ...onlyDevice(device), sizes(size), array('pointer', [memory]), null];
  return device.call('clCreateProgramWithBinary', args, { name });
}

export const rebuilt = async (device: OpenclDevice, original: Program): Promise<Program> =>
  building(device, await reloaded(device, 'from-binary', original), '', original.options);
