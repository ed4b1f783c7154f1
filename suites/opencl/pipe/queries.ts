// RUN: %{run} %s
import { check, eachDevice, unsupported, type CallResult } from 'infocheck';
import { expectNoAnswerFromBuffer } from '../support/memory-answers.ts';
import { expectAccepted, expectRefused, mayCreate, needsFullSize, tryOut } from '../support/memory-claims.ts';
import { createPipe, pipeSpecimens } from '../support/pipe-specimens.ts';
import { checkObjects } from '../support/specimens.ts';

const LIMIT = 'CL_DEVICE_PIPE_MAX_PACKET_SIZE';

eachDevice('opencl/pipe', (device) => {
  checkObjects(device, {
    object: 'pipe',
    when: 'pipes',
    creation: 'clCreatePipe',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    specimens: pipeSpecimens(device),
  });

  check(
    'error/buffer-handle',
    {
      rule: 'clGetPipeInfo gives CL_INVALID_MEM_OBJECT for a buffer, whether or not the device has pipes.',
      spec: 'clGetPipeInfo',
      when: 'opencl-2.0+ && !custom',
      covers: ['OPT-11'],
    },
    () => expectNoAnswerFromBuffer(device, 'CL_PIPE_PACKET_SIZE'),
  );

  check(
    'absent/pipes',
    {
      rule: 'Without pipe support, clCreatePipe gives CL_INVALID_OPERATION.',
      spec: 'clCreatePipe',
      when: 'opencl-3.0+ && !pipes',
      covers: ['OPT-11'],
    },
    async () => {
      const result = await createPipe(device, 'unsupported', 4, 4).result();
      const claim = device.reported('CL_DEVICE_PIPE_SUPPORT');
      expectRefused(device, result, 'CL_INVALID_OPERATION', 'the device has no pipes', claim);
    },
  );

  const reason = (): string => `${LIMIT} is ${device.number(LIMIT)}`;

  function tryPacket(size: number): Promise<CallResult> {
    if (size === 0 || size >= 2 ** 32) unsupported(`no packet can have ${size} bytes`);
    // A ring of one packet may take the room of two.
    return mayCreate(2 * size) ? tryOut(device, createPipe(device, 'wide', size, 1)) : needsFullSize();
  }

  check(
    `claim/${LIMIT}/reached`,
    {
      rule: `A pipe can be made with packets of ${LIMIT} bytes.`,
      spec: LIMIT,
      when: 'pipes',
      covers: ['LIM-10'],
    },
    async () => expectAccepted(await tryPacket(device.number(LIMIT)), reason(), device.reported(LIMIT)),
  );

  check(
    `claim/${LIMIT}/exceeded`,
    {
      rule: `A packet of one byte more than ${LIMIT} is refused with CL_INVALID_PIPE_SIZE.`,
      spec: 'clCreatePipe',
      when: 'pipes',
    },
    async () => {
      const result = await tryPacket(device.number(LIMIT) + 1);
      expectRefused(device, result, 'CL_INVALID_PIPE_SIZE', reason(), device.reported(LIMIT));
    },
  );
});
