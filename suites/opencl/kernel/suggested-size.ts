// RUN: %{run} %s
import { about, advise, check, eachDevice, expect, expectStatus, forEvery, out, setUp } from 'infocheck';
import { sizes, together } from 'infocheck';
import type { Call, Input } from 'infocheck';
import { onlyDevice } from '../program/support/programs.ts';
import { kernelOf } from '../program/support/shared.ts';
import { placeOf } from '../support/places.ts';
import { kernelIn } from './support/devices.ts';
import { kernelMaximum, launch, prepare } from './support/launches.ts';
import { requiredSize } from './support/sources.ts';

const SPEC = 'clGetKernelSuggestedLocalWorkSize';
const RANGES: Record<string, { global: number[]; offset?: number[] }> = {
  'one item': { global: [1] },
  'a prime number of items': { global: [8209] },
  'two dimensions': { global: [96, 50] },
  'three dimensions with an offset': { global: [8, 9, 130], offset: [1, 0, 7] },
};
const product = (numbers: number[]): number => numbers.reduce((a, b) => a * b, 1);

type Arguments = Partial<
  Record<'queue' | 'kernel' | 'offset' | 'global' | 'local', Input> & { dimensions: number }
>;

eachDevice('opencl/kernel', (device) => {
  for (const [name, feature] of [
    [SPEC, 'opencl-3.1+'],
    [`${SPEC}KHR`, 'cl_khr_suggested_local_work_size'],
  ] as const) {
    const common = { spec: SPEC, when: `${feature} && compiler && !custom` };
    const withArguments = async (kernel: string): Promise<Input> =>
      (await prepare(device, { name: `suggesting-${kernel}`, kernel })).kernel;
    async function suggest(given: Arguments): Promise<Call> {
      const { queue = device.queue, kernel = await withArguments('observe'), dimensions = 1 } = given;
      const { offset = null, global = sizes(4), local = out('size_t[4]') } = given;
      return device.call(name, [queue, kernel, dimensions, offset, global, local]);
    }

    async function judge(range: string, { global, offset }: (typeof RANGES)[string]): Promise<void> {
      const asked = {
        dimensions: global.length,
        global: sizes(...global),
        offset: offset && sizes(...offset),
      };
      const written = await (await suggest(asked)).read<number[]>();
      const local = written.value.slice(0, global.length);
      const unwritten = [...local, 0, 0, 0].slice(0, 4);
      return together([
        () => expect(written, 'it has one element for each dimension').to.equal(unwritten),
        async () => {
          const items = written.as('the number of work-items in', () => product(local));
          expect(items)
            .to.be.at.least(1)
            .and.at.most(await kernelMaximum(device));
          if (offset) return;
          const plan = { name: `suggested-for-${range.replaceAll(' ', '-')}`, global, local: null };
          const stored = await setUp(async () => (await launch(device, plan)).stored('groupSize'));
          const last = product(local.map((size, at) => Number(global[at]) % size || size));
          expect(stored, 'the last work-group of a launch without a local size')
            .given(written)
            .to.equal(last);
        },
      ]);
    }
    async function judgeRequired(): Promise<void> {
      const global = sizes(...requiredSize(device).map((size) => 4 * size));
      const call = await suggest({ kernel: await withArguments('sized'), dimensions: 3, global });
      const local = await call.read();
      // Older specifications refuse a launch of such a kernel without a local size.
      return advise(
        () => expect(local, 'the kernel requires it').to.equal([...requiredSize(device), 0]),
        !device.has('opencl-3.1+'),
      );
    }
    const rule = `${name} writes one size for each dimension: that of a launch without a local size.`;
    const titles = { 'wrong-value': `${name} does not give one usable size for each dimension` };
    check(`value/${name}`, { ...common, rule, titles }, () =>
      together([
        () => forEvery(Object.entries(RANGES), ([range, given]) => judge(range, given)),
        () => together({ 'a required size': judgeRequired }),
      ]),
    );

    check(
      `error/${name}`,
      { ...common, rule: `${name} gives the specified errors.`, tries: [name, 'a bad argument'] },
      async () => {
        const tooMany = device.reported('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS').number + 1;
        const ones = sizes(...Array<number>(tooMany).fill(1));
        const elsewhere = device.makeQueue('queue-elsewhere', 0, device.makeContext('another-context'));
        const refusals: [what: string, Arguments, status: string][] = [
          ['a NULL queue', { queue: null }, 'CL_INVALID_COMMAND_QUEUE'],
          ['a NULL kernel', { kernel: null }, 'CL_INVALID_KERNEL'],
          ['a queue of another context', { queue: elsewhere }, 'CL_INVALID_CONTEXT'],
          [
            'arguments that are not set',
            { kernel: await kernelOf(device, 'observe') },
            'CL_INVALID_KERNEL_ARGS',
          ],
          ['no dimension', { dimensions: 0 }, 'CL_INVALID_WORK_DIMENSION'],
          [
            'too many dimensions',
            { dimensions: tooMany, global: ones, local: ones },
            'CL_INVALID_WORK_DIMENSION',
          ],
          ['a NULL global size', { global: null }, 'CL_INVALID_GLOBAL_WORK_SIZE'],
          ['a global size of 0', { dimensions: 2, global: sizes(4, 0) }, 'CL_INVALID_GLOBAL_WORK_SIZE'],
          [
            'an offset that overflows',
            { offset: sizes(2n ** BigInt(8 * device.abi.pointerBytes) - 1n) },
            'CL_INVALID_GLOBAL_OFFSET',
          ],
          ['a NULL result', { local: null }, 'CL_INVALID_VALUE'],
        ];
        async function withoutExecutable(): Promise<void> {
          const place = await placeOf(device, { contextOf: 'two devices' });
          const [queue, kernel] = [
            device.makeQueue('queue', 0, place.context),
            kernelIn(device, place, onlyDevice(device.sibling)),
          ];
          return expectStatus(await suggest({ queue, kernel }), 'CL_INVALID_PROGRAM_EXECUTABLE');
        }
        return together([
          () =>
            forEvery(refusals, async ([what, given, status]) =>
              expectStatus(await suggest(given), status, `for ${what}`),
            ),
          () => about('a device without an executable', withoutExecutable),
        ]);
      },
    );
  }
});
