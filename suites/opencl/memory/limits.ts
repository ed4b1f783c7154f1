// RUN: %{run} %s
import type { OpenclDevice } from 'infocheck';
import { bytes, check, eachDevice, forEvery, unsupported, type CallResult } from 'infocheck';
import { createBuffer, createSubBuffer, NO_EVENTS } from '../support/memory-calls.ts';
import { expectAccepted, expectRefused, mayCreate, needsFullSize, tryOut } from '../support/memory-claims.ts';

const LARGEST = 'CL_DEVICE_MAX_MEM_ALLOC_SIZE';
const ALIGNMENT = 'CL_DEVICE_MEM_BASE_ADDR_ALIGN';
const TOO_LARGE = 'CL_INVALID_BUFFER_SIZE';
/** Nearly all of the address space, so a driver that accepts it still cannot commit it. */
const impossibleSize = (device: OpenclDevice): bigint =>
  2n ** BigInt(8 * device.abi.pointerBytes) - 2n ** 24n;

eachDevice('opencl/memory', (device) => {
  const largest = (): bigint => BigInt(device.reported(LARGEST).value);
  const tryBuffer = (size: bigint): Promise<CallResult> =>
    tryOut(device, createBuffer(device, 'large', 'CL_MEM_READ_WRITE', size));

  /** Lacking its host pointer, this call makes no buffer. A driver that looks at the size first still judges it. */
  async function dryRunThatRefuses(size: bigint): Promise<CallResult> {
    const result = await tryOut(device, createBuffer(device, 'dry-run', 'CL_MEM_USE_HOST_PTR', size));
    return result.status.value === TOO_LARGE ? result : needsFullSize();
  }

  check(
    `claim/${LARGEST}/reached`,
    {
      rule: `A buffer of ${LARGEST} bytes can be made, and its last byte written.`,
      spec: LARGEST,
      covers: ['LIM-10'],
    },
    async () => {
      const [size, claim] = [largest(), device.reported(LARGEST)];
      const reason = `${LARGEST} is ${size}`;
      if (!mayCreate(Number(size))) return expectAccepted(await dryRunThatRefuses(size), reason, claim);
      const buffer = createBuffer(device, 'largest', 'CL_MEM_READ_WRITE', size);
      expectAccepted(await buffer.result(), reason, claim);
      const lastByte = [buffer, true, size - 1n, 1, bytes(Uint8Array.of(1))];
      const write = device.call('clEnqueueWriteBuffer', [device.queue, ...lastByte, ...NO_EVENTS], {
        mayFail: true,
      });
      await device.call('clReleaseMemObject', [buffer], { after: [write] }).result();
      expectAccepted(await write.result(), reason, claim);
    },
  );

  check(
    `claim/${LARGEST}/exceeded`,
    {
      rule: `A buffer of one byte more than ${LARGEST} is refused with ${TOO_LARGE}.`,
      spec: 'clCreateBuffer',
    },
    async () => {
      const size = largest() + 1n;
      if (size > impossibleSize(device)) unsupported('no size_t is larger');
      const result = await (mayCreate(Number(size)) ? tryBuffer(size) : dryRunThatRefuses(size));
      expectRefused(device, result, TOO_LARGE, `${LARGEST} is ${largest()}`, device.reported(LARGEST));
    },
  );

  check(
    `claim/${LARGEST}/far-exceeded`,
    { rule: `A buffer as large as the address space is refused with ${TOO_LARGE}.`, spec: 'clCreateBuffer' },
    async () => {
      if (largest() >= impossibleSize(device)) unsupported('no size_t is larger');
      expectRefused(device, await tryBuffer(impossibleSize(device)), TOO_LARGE, `${LARGEST} is ${largest()}`);
    },
  );

  const alignment = (): number => Math.ceil(device.number(ALIGNMENT) / 8);
  const inBits = (): string => `${ALIGNMENT} is ${device.number(ALIGNMENT)} bits`;

  function subBufferAt(origin: number): Promise<CallResult> {
    const size = alignment() + 16;
    if (!mayCreate(size)) needsFullSize();
    const parent = createBuffer(device, 'parent', 'CL_MEM_READ_WRITE', size);
    return createSubBuffer(device, 'sub-buffer', parent, { origin, size: 16 }).result();
  }

  check(
    `claim/${ALIGNMENT}/aligned`,
    {
      rule: `A sub-buffer can start ${ALIGNMENT} bits into its buffer.`,
      spec: 'clCreateSubBuffer',
      when: 'opencl-1.1+',
    },
    async () => expectAccepted(await subBufferAt(alignment()), inBits(), device.reported(ALIGNMENT)),
  );

  check(
    `claim/${ALIGNMENT}/misaligned`,
    {
      rule: `A sub-buffer whose origin is no multiple of ${ALIGNMENT} is refused with CL_MISALIGNED_SUB_BUFFER_OFFSET.`,
      spec: 'clCreateSubBuffer',
      when: 'opencl-1.1+',
    },
    () =>
      forEvery(alignment() > 1 ? [Math.floor(alignment() / 2), 1] : [], async (origin) => {
        const error = 'CL_MISALIGNED_SUB_BUFFER_OFFSET';
        expectRefused(device, await subBufferAt(origin), error, inBits(), device.reported(ALIGNMENT));
      }),
  );
});
