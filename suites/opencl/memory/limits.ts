// RUN: %{run} %s
import { bytes, check, eachDevice, expectStatus, together, unsupported } from 'infocheck';
import type { CallResult, Rule } from 'infocheck';
import { ANY_FUNCTION, NO_EVENTS } from '../support/calls.ts';
import { LARGEST_OBJECT, mayCreate, needsFullSize } from '../support/full-size.ts';
import { alignmentBytes, needsBufferOf, subBuffer } from './support/calls.ts';
import { expectUsable, tryOut } from './support/large-objects.ts';
import { mayCreateUnusedBuffer } from './support/untouched.ts';

const LARGEST = 'CL_DEVICE_MAX_MEM_ALLOC_SIZE';
const ALIGNMENT = 'CL_DEVICE_MEM_BASE_ADDR_ALIGN';
const TOO_LARGE = 'CL_INVALID_BUFFER_SIZE';
const MISALIGNED = 'CL_MISALIGNED_SUB_BUFFER_OFFSET';

eachDevice('opencl/memory', (device) => {
  const largest = (): bigint => BigInt(device.reported(LARGEST).value);
  /** Nearly all of the address space, so a driver that accepts it still cannot commit it. */
  const impossible = 2n ** BigInt(8 * device.abi.pointerBytes) - 2n ** 24n;
  const tryBuffer = (size: bigint): Promise<CallResult> =>
    tryOut(device, device.makeBuffer('large', 'CL_MEM_READ_WRITE', size));

  /** This call lacks its host pointer, so it allocates nothing. It still shows a driver that refuses the size first. */
  async function dryRun(size: bigint): Promise<CallResult> {
    const result = await tryOut(device, device.makeBuffer('dry-run', 'CL_MEM_USE_HOST_PTR', size));
    if (result.status.value !== TOO_LARGE) needsFullSize();
    return result;
  }

  /** Where the limit is too large to use, a smaller buffer is tried. It leaves room for other checks' objects. */
  function expectWritable(): Promise<void> {
    const size = mayCreate(largest()) ? largest() : BigInt(LARGEST_OBJECT / 2);
    const buffer = device.makeBuffer('largest', 'CL_MEM_READ_WRITE', size);
    const lastByte = [device.queue, buffer, true, size - 1n, 1, bytes(Uint8Array.of(1)), ...NO_EVENTS];
    const write = device.call('clEnqueueWriteBuffer', lastByte, { mayFail: true });
    return expectUsable(device, buffer, device.reported(LARGEST), { CL_MEM_SIZE: size }, write);
  }

  function expectUnused(): Promise<void> {
    const unused = device.makeBuffer('largest', 'CL_MEM_READ_WRITE', largest());
    return expectUsable(device, unused, device.reported(LARGEST), { CL_MEM_SIZE: largest() });
  }

  check(
    `claim/${LARGEST}/reached`,
    {
      rule: `A buffer of ${LARGEST} bytes can be made, and its last byte written. Over 256 MiB, a smaller buffer takes the write unless the run is full-size.`,
      spec: LARGEST,
      tries: [ANY_FUNCTION, `a buffer within ${LARGEST}`],
      impact: 'An application that sizes its buffers by this limit cannot make or use them.',
      covers: ['LIM-10'],
    },
    async () => {
      if (mayCreate(largest())) return together({ largest: expectWritable });
      if (await mayCreateUnusedBuffer(device, largest()))
        return together({ smaller: expectWritable, largest: expectUnused });
      // The smaller buffer alone can fail the check, but cannot pass it.
      await together({ smaller: expectWritable });
      return together({
        largest: () => expectStatus(dryRun(largest()), 'CL_SUCCESS', device.reported(LARGEST)),
      });
    },
  );

  const refusal = (what: string): Rule => ({
    rule: `A buffer ${what} is refused with ${TOO_LARGE}.`,
    spec: 'clCreateBuffer',
    when: '!custom',
    // From OpenCL 1.1 to 2.2 a footnote merely permits the error.
    advisory: 'opencl-1.1+ && !opencl-3.0+',
    tries: ['clCreateBuffer', `a buffer larger than ${LARGEST}`],
  });
  check(`claim/${LARGEST}/exceeded`, refusal(`of one byte more than ${LARGEST}`), async () => {
    const size = largest() + 1n;
    if (size > impossible) unsupported('no size_t is larger');
    const attempt = (await mayCreateUnusedBuffer(device, size)) ? tryBuffer : dryRun;
    return expectStatus(attempt(size), TOO_LARGE, device.reported(LARGEST));
  });
  check(`claim/${LARGEST}/far-exceeded`, refusal('as large as the address space'), () => {
    if (largest() >= impossible) unsupported('no size_t is larger');
    return expectStatus(tryBuffer(impossible), TOO_LARGE, device.reported(LARGEST));
  });

  const alignment = (): number => alignmentBytes(device);
  function expectSubBuffer(origin: number, status: string): Promise<void> {
    needsBufferOf(device, alignment() + 16);
    const parent = device.makeBuffer('parent', 'CL_MEM_READ_WRITE', alignment() + 16);
    const reason = `${ALIGNMENT} is ${device.reported(ALIGNMENT).number} bits`;
    const part = subBuffer(device, 'sub-buffer', parent, origin);
    return expectStatus(part, status, reason, device.reported(ALIGNMENT));
  }

  const spec = 'clCreateSubBuffer';
  check(
    `claim/${ALIGNMENT}/aligned`,
    {
      rule: `A sub-buffer can start ${ALIGNMENT} bits into its buffer.`,
      spec,
      when: 'opencl-1.1+',
      tries: [spec, 'an aligned origin'],
    },
    () => expectSubBuffer(alignment(), 'CL_SUCCESS'),
  );
  check(
    `claim/${ALIGNMENT}/misaligned`,
    {
      rule: `An origin that is no multiple of ${ALIGNMENT} gives ${MISALIGNED}.`,
      spec,
      when: 'opencl-1.1+ && !custom',
      tries: [spec, 'a misaligned origin'],
    },
    () =>
      alignment() > 1
        ? together({
            'half the alignment': () => expectSubBuffer(Math.floor(alignment() / 2), MISALIGNED),
            'one byte': () => expectSubBuffer(1, MISALIGNED),
          })
        : unsupported('every origin is aligned'),
  );
});
