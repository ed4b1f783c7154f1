/** Pipes, with what clGetPipeInfo and clGetMemObjectInfo must say of them. */
import type { Call, Input, OpenclDevice } from 'infocheck';
import { anyOf, newMemoryObject } from './memory-answers.ts';
import type { Specimen } from './specimens.ts';

const DEFAULT_FLAGS = 'CL_MEM_READ_WRITE|CL_MEM_HOST_NO_ACCESS';

export function createPipe(
  device: OpenclDevice,
  name: string,
  packetSize: number,
  packets: number,
  flags: Input = DEFAULT_FLAGS,
): Call {
  return device.call('clCreatePipe', [device.context, flags, packetSize, packets, null], { name });
}

export function pipeSpecimens(device: OpenclDevice): Specimen[] {
  const pipe = (name: string, packetSize: number, packets: number, flags: Input): Specimen => ({
    name,
    when: 'pipes',
    make: () => ({
      handle: createPipe(device, name, packetSize, packets, flags),
      answers: {
        ...newMemoryObject(device),
        CL_MEM_TYPE: 'CL_MEM_OBJECT_PIPE',
        CL_MEM_FLAGS: flags === 0 ? anyOf(0, DEFAULT_FLAGS) : DEFAULT_FLAGS,
        CL_PIPE_PACKET_SIZE: packetSize,
        CL_PIPE_MAX_PACKETS: packets,
        CL_PIPE_PROPERTIES: [],
      },
    }),
  });
  return [pipe('pipe', 4, 16, DEFAULT_FLAGS), pipe('pipe-without-flags', 24, 5, 0)];
}
