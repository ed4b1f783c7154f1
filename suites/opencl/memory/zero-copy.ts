// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, out, together, unsupported, untested } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import { Sequence } from '../support/sequence.ts';
import { hostMemory, needsBufferOf, PAGE, wordOf } from './support/calls.ts';
import { conclusionOf, summary, type Timing } from './support/map-times.ts';

/** What fills the host's memory at first, what the device then writes, and what the host writes back. */
const [INITIAL, FROM_DEVICE, FROM_HOST] = [0x11, 0x22, 0x33];
const READ_WRITE = 'CL_MAP_READ|CL_MAP_WRITE';
const TIMED_MAPS = 5;

/** A CL_MEM_USE_HOST_PTR buffer, and the calls that have been planned for it. */
interface HostBuffer {
  calls: Sequence;
  host: Handle;
  buffer: Call;
  /** Overwrites the whole buffer on the device's side, and waits for that. */
  writeOnDevice(): void;
}

eachDevice('opencl/memory', (device) => {
  function hostBuffer(name: string, size: number, misalignment = 0): HostBuffer {
    needsBufferOf(device, size);
    const memory = hostMemory(device, name, misalignment + size);
    const host = memory.plus(misalignment);
    const calls = new Sequence(device, [memory]);
    const create = (flags: string, fill: number, role: string): Call => {
      calls.call('memset', [host, fill, size]);
      return calls.call('clCreateBuffer', [device.context, flags, size, host], { name: role });
    };
    const source = create('CL_MEM_COPY_HOST_PTR', FROM_DEVICE, 'source');
    const buffer = create('CL_MEM_USE_HOST_PTR', INITIAL, name);
    const writeOnDevice = (): void => {
      calls.enqueue('clEnqueueCopyBuffer', [source, buffer, 0, 0, size]);
      calls.finish();
    };
    return { calls, host, buffer, writeOnDevice };
  }

  /** A driver that shares whole pages may take another path for a pointer within one. */
  const forBothAlignments = (name: string, judge: (made: HostBuffer) => Promise<void>): Promise<void> =>
    forEvery(Object.entries({ 'page-aligned': 0, unaligned: 16 }), ([, offset]) =>
      judge(hostBuffer(`${name}-at-${offset}`, PAGE, offset)),
    );

  check(
    'map/pointer',
    {
      rule: 'Mapping a CL_MEM_USE_HOST_PTR buffer gives its host pointer plus the offset of the region.',
      titles: {
        'wrong-value': 'clEnqueueMapBuffer does not give the host pointer of a CL_MEM_USE_HOST_PTR buffer',
      },
      spec: 'clEnqueueMapBuffer',
    },
    () =>
      forBothAlignments('mapped', async ({ calls, host, buffer }) => {
        const map = (offset: number): Call =>
          calls.enqueue('clEnqueueMapBuffer', [buffer, true, 'CL_MAP_READ', offset, 512]);
        const [start, middle] = [map(0), map(1000)];
        await calls.run();
        return together({
          start: async () => expect((await start.result()).returned).to.equal(host),
          middle: async () => expect((await middle.result()).returned).to.equal(host.plus(1000)),
        });
      }),
  );

  check(
    'map/contents',
    {
      rule:
        'A CL_MEM_USE_HOST_PTR buffer starts with what its host memory holds. Once it is mapped, that memory has ' +
        'the latest bits; once it is unmapped, the buffer has what the host wrote.',
      titles: {
        'wrong-value': 'A CL_MEM_USE_HOST_PTR buffer and its host memory do not hold the same bytes',
      },
      spec: 'clEnqueueMapBuffer',
    },
    () =>
      forBothAlignments('exchanged', async ({ calls, host, buffer, writeOnDevice }) => {
        const last = PAGE - 4;
        const read = (): Call =>
          calls.enqueue('clEnqueueReadBuffer', [buffer, true, last, 4, out('cl_uint')]);
        const initial = read();
        writeOnDevice();
        const region = calls.enqueue('clEnqueueMapBuffer', [buffer, true, READ_WRITE, 0, PAGE]);
        const ends = [calls.peek(host), calls.peek(host.plus(last))];
        calls.call('memset', [host, FROM_HOST, PAGE]);
        calls.enqueue('clEnqueueUnmapMemObject', [buffer, region]);
        const written = read();
        await calls.run();
        const holds = async (word: Call, fill: number, when: string): Promise<unknown> =>
          expect(await word.read(), when).to.equal(wordOf(fill));
        return together({
          new: () => holds(initial, INITIAL, 'in a new buffer'),
          mapped: () =>
            together(
              ends.map((end) => () => holds(end, FROM_DEVICE, 'after a copy into the buffer and a map')),
            ),
          unmapped: () => holds(written, FROM_HOST, 'after a write and an unmap'),
        });
      }),
  );

  async function measure(label: string, size: number): Promise<Timing> {
    const { calls, host, buffer, writeOnDevice } = hostBuffer(`timed-${label}`, size);
    const other = device.makeBuffer(
      'control',
      'CL_MEM_USE_HOST_PTR',
      PAGE,
      hostMemory(device, `control-${label}`, PAGE),
    );
    const mapAndUnmap = (mapped = buffer, length = size): Call => {
      const map = calls.enqueue('clEnqueueMapBuffer', [mapped, true, 'CL_MAP_READ', 0, length], {
        timed: true,
      });
      calls.enqueue('clEnqueueUnmapMemObject', [mapped, map]);
      return map;
    };
    writeOnDevice();
    // What host memory holds before a map is the driver's choice, and shows whether the map has to copy.
    const unmapped = calls.peek(host.plus(size - 4), { volatile: true });
    mapAndUnmap();
    // A driver that copies does so only when the device has newer bits.
    const afterWrites = (map: () => Call): Call[] =>
      Array.from({ length: TIMED_MAPS }, () => {
        writeOnDevice();
        return map();
      });
    const maps = afterWrites(() => mapAndUnmap());
    const controls = afterWrites(() => mapAndUnmap(other, PAGE));
    calls.finish();
    await calls.run();
    const timesOf = (timed: Call[]): Promise<number[]> =>
      Promise.all(
        timed.map(async (map) => 1e6 * ((await map.result()).seconds ?? untested('times were not captured'))),
      );
    const times = await timesOf(maps);
    const isStale = (await unmapped.read()).value !== wordOf(FROM_DEVICE);
    return {
      map: summary(`map/${label}`, 'µs', times),
      control: summary('control', 'µs', await timesOf(controls)),
      stale: summary(`stale-until-mapped/${label}`, '%', [isStale ? 100 : 0]),
    };
  }

  check(
    'map/latency',
    {
      rule: 'A CL_MEM_USE_HOST_PTR buffer can be mapped again and again. The times are reported, and not judged.',
      spec: 'clEnqueueMapBuffer',
    },
    async () => {
      if (device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number < 2 ** 22)
        unsupported('needs a buffer of 4 MiB');
      const [small, large] = await Promise.all([measure('64KiB', 2 ** 16), measure('4MiB', 2 ** 22)]);
      large.map.conclusion = conclusionOf(small, large);
      for (const measurement of [small, large].flatMap(({ map, stale }) => [map, stale]))
        device.measure(measurement);
    },
  );
});
