// RUN: %{run} %s
import { about, advise, catalogue, check, checkObjects, eachDevice, expect, expectStatus } from 'infocheck';
import { forEvery, NOT_ASKED, out, setUp, sizes, sweep, together, unsupported } from 'infocheck';
import type { Answer, Answers, Call, Handle, Input, OwnQuery, QueryName } from 'infocheck';
import { kernelOf } from '../program/support/shared.ts';
import { succeeds } from '../support/calls.ts';
import { isInUsualPlace, placeOf } from '../support/places.ts';
import { leftToDriver } from '../support/warnings.ts';
import { checkDeviceArgument } from './support/devices.ts';
import { kernelTables, type Way } from './support/tables.ts';

const SIZE = 'CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE';
const COUNT = 'CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE';
const LOCAL_SIZE = 'CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT';
const when = 'opencl-2.1+ && sub-groups && compiler';

/** A query's input: a local size or a number of sub-groups. `most` is the size of the kernel's largest work-group. */
interface Given {
  local?(most: number): number[];
  count?(most: number, bits: number): number | bigint;
}

const INPUTS: Record<string, Given> = {
  'for-its-widest-work-group': { local: (most) => [most], count: () => 1 },
  'for-one-work-item': { local: () => [1, 1] },
  'for-an-odd-width': { local: (most) => [Math.min(most, 37), 1, 1] },
  'for-its-tallest-work-group': { local: (most) => [1, most] },
  'for-three-dimensions': { local: (most) => (most >= 30 ? [5, 3, 2] : [1, 1, 1]) },
  'without-input': {},
  'for-no-sub-group': { count: () => 0 },
  'for-three-sub-groups': { count: () => 3 },
  'for-a-sub-group-per-item': { count: (most) => most },
  'for-too-many-sub-groups': { count: (most) => most + 1 },
  'for-a-count-that-overflows': { count: (_, bits) => 2n ** BigInt(bits - 1) + 1n },
};

eachDevice('opencl/kernel-sub-group', (device) => {
  const { pointerBytes } = device.abi;
  const kernel = (): Promise<Call> => kernelOf(device, 'observe');
  const withSizes = (asked: Handle, local: number[]): Handle =>
    asked.withInput(local.length * pointerBytes, sizes(...local));
  const withLocalSize = async (local: number[]): Promise<Handle> =>
    withSizes((await kernel()).with(device), local);
  /** The size of the buffer says how many dimensions are wanted, so LOCAL_SIZE has no common protocol. */
  function call(asked: Input[], query: string, input: Input[], dimensions = 1): Call {
    const outputs = [dimensions * pointerBytes, out(`size_t[${Math.max(dimensions, 4)}]`), out('size_t')];
    return device.call('clGetKernelSubGroupInfo', [
      ...asked,
      catalogue.query(query).value,
      ...input,
      ...outputs,
    ]);
  }

  /** Every sub-group but the last has the largest size. With several rows, that size may be the compiler's bound. */
  const countFor = (asked: Handle, local: number[]) => async (answer: Answer) => {
    const [size, items] = [await asked.ask(SIZE), local.reduce((a, b) => a * b)];
    await setUp(async () => void expect(size).to.be.at.least(1));
    const fewest = Math.ceil(items / Number(size.value));
    if (items === local[0]) expect(answer).given(size).to.equal(fewest);
    expect(answer).given(size).to.be.at.least(fewest).and.at.most(items);
    const most = (await asked.ask('CL_KERNEL_MAX_NUM_SUB_GROUPS')).needed;
    return advise(() => expect(answer).to.be.at.most(most));
  };

  const localSizeFor = (handle: Handle, own: Handle, count: number | bigint, most: number) => () =>
    forEvery([1, 2, 3], async (dimensions) => {
      const asked = call([handle, own], LOCAL_SIZE, [pointerBytes, sizes(count)], dimensions);
      // No error is specified for a count of 0, but no work-group has it either.
      await advise(() => expectStatus(asked, 'CL_SUCCESS'), count === 0);
      const local = await asked.read<number[]>();
      const width = local.as('the first of', ([first = 0]) => first);
      if (count === 1) expect(width, 'one sub-group can always be had').to.be.at.least(1);
      if (width.value === 0 || count === 0 || count > most) return expect(local).to.equal([0, 0, 0, 0]);
      expect(local, 'it has one dimension').to.equal([width.value, 1, 1, 1].fill(0, dimensions));
      const { needed } = await withSizes(handle.with(own), [width.value]).ask(COUNT);
      return expect(needed, 'for the local size of that many sub-groups').given(local).to.equal(count);
    });

  /** Whatever work-group is offered for a kernel that requires one should be that one. */
  const requiredOrNone = (handle: Handle, own: Handle, size: number[]) => async () => {
    const local = await call([handle, own], LOCAL_SIZE, [pointerBytes, sizes(1)], 3).read();
    return advise(() =>
      expect(local).to.be.oneOf([
        [...size, 0],
        [0, 0, 0, 0],
      ]),
    );
  };

  /** Other kernels are asked with the first input alone. */
  const isPlain = (way: Way): boolean =>
    ['observe', 'grouped'].includes(way.kernel) && !way.from && !way.isOneOfAll && isInUsualPlace(way);
  checkObjects(device, {
    object: 'kernel-sub-group',
    when,
    nullHandle: ['CL_INVALID_KERNEL'],
    byOwnCalls: [LOCAL_SIZE],
    mustBe: {
      [SIZE]: "the size that the kernel demands, or else at most the device's largest work-group",
      [COUNT]: 'the local size divided by the size of a sub-group, rounded up',
      [LOCAL_SIZE]: 'a local size of one dimension with that many sub-groups, or zeros if there is none',
      CL_KERNEL_MAX_NUM_SUB_GROUPS: "at most the device's maximum",
      CL_KERNEL_COMPILE_NUM_SUB_GROUPS: ['0 for a kernel that demands no number', 'OPT-23'],
      CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: 'the size that the kernel demands, or else 0',
    },
    specimens: sweep(device, kernelTables(device), {
      arguments: { input: INPUTS },
      allows: ({ local, count }: Given, _, way) => Boolean(local && count) || isPlain(way),
      async ask({ handle, way }, given) {
        const { own } = await placeOf(device, way);
        const largest = Number((await handle.with(own).ask('CL_KERNEL_WORK_GROUP_SIZE')).needed.value);
        const limits = device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value;
        const local =
          way.size ?? given.local?.(largest).map((size, at) => Math.min(size, Number(limits[at])));
        const count = given.count?.(largest, 8 * pointerBytes);
        const ofCount = count === undefined ? NOT_ASKED : localSizeFor(handle, own, count, largest);
        const asked = local ? withSizes(handle.with(own), local) : handle.with(own).withInput(0, null);
        const atMost = (query: QueryName) => (answer: Answer) =>
          expect(answer).to.be.at.most(device.reported(query));
        const answers: Answers = {
          [SIZE]: local ? (way.subGroupSize ?? atMost('CL_DEVICE_MAX_WORK_GROUP_SIZE')) : NOT_ASKED,
          [COUNT]: local ? countFor(asked, local) : NOT_ASKED,
          [LOCAL_SIZE]: way.size ? requiredOrNone(handle, own, way.size) : ofCount,
          CL_KERNEL_MAX_NUM_SUB_GROUPS: atMost('CL_DEVICE_MAX_NUM_SUB_GROUPS'),
          CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
          CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: way.subGroupSize ?? 0,
        };
        // A built-in kernel has no source to say how it is divided.
        return { handle: asked, answers: way.from === 'built-in kernel' ? leftToDriver(answers) : answers };
      },
    }),
  });

  check(
    `protocol/${LOCAL_SIZE}`,
    {
      rule: 'The query reports the size of one size_t for each dimension that fits in the buffer, and refuses a buffer that holds none. If it takes more dimensions than a device has, it fills them with 1.',
      spec: LOCAL_SIZE,
      when,
    },
    async () => {
      const asked = [await kernel(), device];
      const offering = (dimensions: number): Call =>
        call(asked, LOCAL_SIZE, [pointerBytes, sizes(1)], dimensions);
      const beyond = Math.min(device.reported('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS').number, 64) + 2;
      return together([
        () =>
          forEvery([1, 2, 3], async (dimensions) => {
            if (!(await succeeds(offering(dimensions)))) unsupported('the query itself fails');
            expect(await offering(dimensions).read(1)).to.equal(dimensions * pointerBytes);
          }),
        () => about('half a dimension', () => expectStatus(offering(0.5), 'CL_INVALID_VALUE')),
        () =>
          about('too many dimensions', async () => {
            if (!(await offering(beyond).result()).succeeded) return;
            const [local, size] = [await offering(beyond).read<number[]>(), await offering(beyond).read(1)];
            const rest = local.as('the other dimensions of', (all) =>
              all.slice(1, size.number / pointerBytes),
            );
            if (local.value[0] !== 0) expect(rest).to.equal(rest.value.map(() => 1));
          }),
      ]);
    },
  );

  const spec = 'clGetKernelSubGroupInfo';
  checkDeviceArgument(device, { spec, when }, (asked) => withSizes(asked, [1]).ask(COUNT));
  check(
    'error/bad-input',
    {
      rule: 'A query that needs an input gives CL_INVALID_VALUE if input_value is NULL or its size is not valid.',
      tries: [spec, 'an input that is missing or has a wrong size'],
      spec,
      when: `${when} && !custom`,
    },
    async () => {
      const asked = [await kernel(), device];
      const tooMany = device.reported('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS').number + 1;
      const inputs = {
        null: [pointerBytes, null],
        empty: [0, sizes(1)],
        'a byte too long': [pointerBytes + 1, sizes(1, 1)],
        'too many elements': [tooMany * pointerBytes, sizes(...Array<number>(tooMany).fill(1))],
      };
      return forEvery([SIZE, COUNT, LOCAL_SIZE], (query) =>
        forEvery(Object.entries(inputs), ([, input]) =>
          expectStatus(call(asked, query, input), 'CL_INVALID_VALUE'),
        ),
      );
    },
  );
  check(
    'through-extension',
    {
      rule: 'With cl_khr_subgroups or cl_intel_subgroups, clGetKernelSubGroupInfoKHR says that one work-item makes one sub-group.',
      spec,
      when: '(cl_khr_subgroups || (cl_intel_subgroups && !opencl-2.1+)) && compiler && !custom',
    },
    async () => {
      const query: OwnQuery = {
        value: catalogue.query(COUNT).value,
        type: 'size_t',
        entryPoint: `${spec}KHR`,
      };
      expect(await (await withLocalSize([1])).ask(query), COUNT).to.equal(1);
    },
  );
  check(
    'unadvertised/sub-groups',
    {
      rule: 'With no sub-groups, clGetKernelSubGroupInfo gives CL_INVALID_OPERATION.',
      spec,
      when: 'opencl-3.0+ && compiler && !sub-groups && !custom',
      tries: [spec, 'a device without sub-groups'],
      covers: ['OPT-26'],
    },
    async () => {
      const [asked, claim] = [await withLocalSize([1]), device.reported('CL_DEVICE_MAX_NUM_SUB_GROUPS')];
      const refuses = (answer: Promise<Answer>): Promise<void> =>
        expectStatus(answer, 'CL_INVALID_OPERATION', claim);
      return together([
        () => forEvery([SIZE, 'CL_KERNEL_MAX_NUM_SUB_GROUPS'], (query) => refuses(asked.ask(query))),
        () => about('a NULL device', async () => refuses(asked.askedAs(await kernel(), null).ask(SIZE))),
      ]);
    },
  );
});
