/** The ways to make a pipe, and what clGetPipeInfo and clGetMemObjectInfo must say of it. */
import { anyOf, sweep, type NamedCase, type OpenclDevice, type Specimen } from 'infocheck';
import { memoryAnswers } from '../../memory/support/answers.ts';
import { placeOf, PLACES, type Placed } from '../../support/places.ts';

export const PIPE_FLAGS = 'CL_MEM_READ_WRITE|CL_MEM_HOST_NO_ACCESS';

export const pipeSpecimens = (device: OpenclDevice, named?: Record<string, NamedCase>): Specimen[] =>
  sweep<Placed & { flags: string; size: number; packets: number }>(
    device,
    {
      noun: 'a pipe',
      ways: {
        packets: {
          'of-a-few-packets': { size: 4, packets: 16, when: 'pipes' },
          'of-one-packet': { size: 24, packets: 1, when: 'pipes' },
          'of-many-small-packets': { size: 1, packets: 70001, when: 'pipes' },
        },
        flags: {
          'with-both-flags': { flags: PIPE_FLAGS },
          'without-flags': { flags: '0' },
          'read-write': { flags: 'CL_MEM_READ_WRITE' },
          'hidden-from-the-host': { flags: 'CL_MEM_HOST_NO_ACCESS' },
        },
        place: PLACES,
      },
      async make({ call, way }) {
        const { context } = await placeOf(device, way);
        return call('clCreatePipe', [context, way.flags, way.size, way.packets, null], { name: 'pipe' });
      },
      operations: { retain: { perform: ({ call, handle }) => call('clRetainMemObject', [handle]) } },
    },
    {
      named,
      ask: async ({ handle, way }) => ({
        handle,
        answers: {
          ...memoryAnswers(device, 'CL_MEM_OBJECT_PIPE', (await placeOf(device, way)).context),
          CL_MEM_FLAGS: anyOf(...new Set([way.flags, PIPE_FLAGS])),
          CL_PIPE_PACKET_SIZE: way.size,
          CL_PIPE_MAX_PACKETS: way.packets,
          CL_PIPE_PROPERTIES: [],
        },
      }),
    },
  );
