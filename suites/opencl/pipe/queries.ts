// RUN: %{run} %s
import { check, checkObjects, eachDevice, expectStatus, unsupported, type Call } from 'infocheck';
import { tryOut } from '../memory/support/large-objects.ts';
import { expectNoAnswerFromBuffer } from '../memory/support/wrong-kind.ts';
import { needsRoomFor } from '../support/full-size.ts';
import { PIPE_FLAGS, pipeSpecimens } from './support/tables.ts';

const LIMIT = 'CL_DEVICE_PIPE_MAX_PACKET_SIZE';

eachDevice('opencl/pipe', (device) => {
  const spec = 'clCreatePipe';
  const createPipe = (size: number): Call =>
    device.call(spec, [device.context, PIPE_FLAGS, size, 1, null], { name: 'pipe' });

  checkObjects(device, {
    object: 'pipe',
    when: 'pipes',
    creation: spec,
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    mustBe: {
      CL_PIPE_PACKET_SIZE: 'the packet size that it was made with',
      CL_PIPE_MAX_PACKETS: 'the number of packets that it was made with',
      CL_PIPE_PROPERTIES: 'empty for a pipe made without properties',
    },
    specimens: pipeSpecimens(device, {
      pipe: { is: [] },
      'pipe-without-flags': { is: ['without-flags'] },
      'pipe-of-many-small-packets': { is: ['of-many-small-packets'] },
    }),
  });

  check(
    'error/buffer-handle',
    {
      tries: ['clGetPipeInfo', 'a buffer in place of a pipe'],
      advisory: 'pipes',
      rule: 'clGetPipeInfo gives CL_INVALID_MEM_OBJECT for a buffer. Only a device without pipes must detect it.',
      spec: 'clGetPipeInfo',
      when: 'opencl-2.0+ && !custom',
      covers: ['OPT-11'],
    },
    () => expectNoAnswerFromBuffer(device, 'CL_PIPE_PACKET_SIZE', device.has('opencl-3.0+ && !pipes')),
  );

  const rule = 'Without pipe support, clCreatePipe gives CL_INVALID_OPERATION.';
  check(
    'absent/pipes',
    {
      rule,
      spec,
      tries: [spec, 'a device without pipes'],
      when: 'opencl-3.0+ && !pipes && !custom',
      covers: ['OPT-11'],
    },
    () => expectStatus(createPipe(4), 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_PIPE_SUPPORT')),
  );

  function expectPacket(size: number, status: string): Promise<void> {
    if (size === 0 || size >= 2 ** 32) unsupported(`no packet can have ${size} bytes`);
    // A ring of one packet may take the room of two.
    needsRoomFor(2 * size);
    return expectStatus(tryOut(device, createPipe(size)), status, device.reported(LIMIT));
  }
  check(
    `claim/${LIMIT}/reached`,
    {
      rule: `A pipe can have packets of ${LIMIT} bytes.`,
      spec: LIMIT,
      tries: [spec, 'the largest packet'],
      when: 'pipes',
      covers: ['LIM-10'],
    },
    () => expectPacket(device.reported(LIMIT).number, 'CL_SUCCESS'),
  );
  check(
    `claim/${LIMIT}/exceeded`,
    {
      rule: `A packet of one byte more than ${LIMIT} gives CL_INVALID_PIPE_SIZE.`,
      spec,
      tries: [spec, 'a packet that is too large'],
      when: 'pipes && !custom',
    },
    () => expectPacket(device.reported(LIMIT).number + 1, 'CL_INVALID_PIPE_SIZE'),
  );
});
