/** CL_PROGRAM_BINARIES reads its buffer before it writes, so it is asked with plain calls. */
import { array, out, queryNamed, unresolved } from 'infocheck';
import type { Call, CallSettings, Handle, Input, OpenclDevice } from 'infocheck';
import { deviceList, setUp, succeeds } from './programs.ts';

export const FILL = 0xa5;
/** Room after the binary, so that a driver which writes too much is seen and survives. */
const SLACK_BYTES = 64 * 1024;
const LARGEST_BINARY = 64 * 1024 * 1024;

export function askBinaries(
  device: OpenclDevice,
  program: Handle,
  tail: [size: number, pointers: Input, sizePointer: Input],
  settings: CallSettings = {},
): Call {
  return device.call(
    'clGetProgramInfo',
    [program, queryNamed('CL_PROGRAM_BINARIES').value, ...tail],
    settings,
  );
}

export interface Exported {
  /** The call that wrote the binary. */
  call: Call;
  memory: Handle;
  /** Stands for the binary's size, which differs between runs. */
  size: Handle;
}

/** Has the binary of a program for one device written to memory that holds `FILL`. */
export async function exportBinary(device: OpenclDevice, program: Handle): Promise<Exported> {
  const sizes = device.call(
    'clGetProgramInfo',
    [program, queryNamed('CL_PROGRAM_BINARY_SIZES').value, device.abi.pointerBytes, out('size_t'), null],
    { volatile: true },
  );
  const bytes = await setUp(async () => Number((await sizes.result()).output().value));
  if (bytes === 0) unresolved('could not be set up: the program reports no binary');
  if (bytes > LARGEST_BINARY) unresolved(`infocheck reads a binary of at most ${LARGEST_BINARY} bytes`);
  const size = sizes.element();
  const memory = device.call('aligned_alloc', [1, size.plus(SLACK_BYTES)], { name: 'binary' });
  const filled = memory.after(device.call('memset', [memory, FILL, size.plus(SLACK_BYTES)]));
  const call = askBinaries(device, program, [
    device.abi.pointerBytes,
    array('pointer', [filled]),
    out('size_t'),
  ]);
  return { call, memory: memory.after(call), size };
}

/** The eight bytes at this distance from the binary's end. Only a buffer can be read at a size that is not known yet. */
export function readNearEnd(device: OpenclDevice, { memory, size }: Exported, distance: number): Call {
  const copy = device.call('clCreateBuffer', [
    device.context,
    'CL_MEM_COPY_HOST_PTR',
    size.plus(SLACK_BYTES),
    memory,
  ]);
  return device.call(
    'clEnqueueReadBuffer',
    [device.queue, copy, true, size.plus(distance), 8, out('cl_uint[2]'), 0, null, null],
    { volatile: distance < 0 },
  );
}

/** A new program from another's binary. */
export async function reloaded(device: OpenclDevice, name: string, program: Handle): Promise<Call> {
  const { call, memory, size } = await exportBinary(device, program);
  await setUp(() => succeeds(call));
  return device.call(
    'clCreateProgramWithBinary',
    [device.context, ...deviceList(device), array('size_t', [size]), array('pointer', [memory]), null],
    { name },
  );
}
