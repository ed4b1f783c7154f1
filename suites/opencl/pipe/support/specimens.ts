/** Pipes, with what clGetPipeInfo and clGetMemObjectInfo must say of them. */
import { anyOf, type Call, type OpenclDevice, type Specimen } from 'infocheck';
import { newMemoryObject } from '../../memory/support/answers.ts';

const DEFAULT_FLAGS = 'CL_MEM_READ_WRITE|CL_MEM_HOST_NO_ACCESS';

export const createPipe = (
  device: OpenclDevice,
  name: string,
  size: number,
  packets: number,
  flags = DEFAULT_FLAGS,
): Call => device.call('clCreatePipe', [device.context, flags, size, packets, null], { name });

export function pipeSpecimens(device: OpenclDevice): Specimen[] {
  const pipe = (name: string, packetSize: number, packets: number, flags: string): Specimen => ({
    name,
    when: 'pipes',
    make: () => ({
      handle: createPipe(device, name, packetSize, packets, flags),
      answers: {
        ...newMemoryObject(device, 'CL_MEM_OBJECT_PIPE', flags),
        CL_MEM_FLAGS: anyOf(...new Set([flags, DEFAULT_FLAGS])),
        CL_PIPE_PACKET_SIZE: packetSize,
        CL_PIPE_MAX_PACKETS: packets,
        CL_PIPE_PROPERTIES: [],
      },
    }),
  });
  return [
    pipe('pipe', 4, 16, DEFAULT_FLAGS),
    pipe('pipe-without-flags', 24, 5, '0'),
    pipe('pipe-of-many-small-packets', 1, 70001, DEFAULT_FLAGS),
  ];
}
