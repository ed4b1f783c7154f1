// RUN: %{run} %s
import {
  catalogue,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  out,
  setUp,
  sizes,
  unsupported,
} from 'infocheck';
import type { Answer, Answers, Call, CallResult, Handle, Input, OwnQuery, Specimen } from 'infocheck';
import { kernelOf } from '../program/support/shared.ts';
import { kernelMaximum } from './support/launches.ts';

const SIZE = 'CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE';
const COUNT = 'CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE';
const LOCAL_SIZE = 'CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT';
const when = 'opencl-2.1+ && sub-groups && compiler';

eachDevice('opencl/kernel-sub-group', (device) => {
  const { pointerBytes } = device.abi;
  const kernel = (): Promise<Call> => kernelOf(device, 'observe');
  const withLocalSize = async (local: number[], target: Input = device): Promise<Handle> =>
    (await kernel()).with(target).withInput(local.length * pointerBytes, sizes(...local));

  const specimen = (
    name: string,
    words: string,
    shape: (most: number) => number[],
    target?: null,
  ): Specimen => ({
    name,
    description: `a kernel, for ${words}`,
    make: async () => {
      const [widest] = device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value;
      const local = shape(Math.min((await kernelMaximum(device)).value, Number(widest)));
      const handle = await withLocalSize(local, target);
      const answers: Answers = {
        // Every sub-group but the last has the largest size.
        [COUNT]: async (answer: Answer) => {
          const size = await handle.ask(SIZE);
          await setUp(async () => void expect(size).to.be.at.least(1));
          expect(answer)
            .given(size)
            .to.equal(Math.ceil(Number(local[0]) / Number(size.value)));
        },
        CL_KERNEL_MAX_NUM_SUB_GROUPS: (answer: Answer) =>
          expect(answer).to.be.at.most(device.reported('CL_DEVICE_MAX_NUM_SUB_GROUPS')),
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: 0,
      };
      return { handle, answers };
    },
  });

  checkObjects(device, {
    object: 'kernel-sub-group',
    when,
    nullHandle: ['CL_INVALID_KERNEL'],
    except: [LOCAL_SIZE],
    mustBe: {
      [COUNT]: 'the local size divided by the size of a sub-group, rounded up',
      CL_KERNEL_MAX_NUM_SUB_GROUPS: "at most the device's maximum",
      CL_KERNEL_COMPILE_NUM_SUB_GROUPS: ['0 for a kernel that demands no number', 'OPT-23'],
      CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: '0 for a kernel that demands no size',
    },
    specimens: [
      specimen('widest', 'its widest work-group', (most) => [most]),
      specimen('of-one-item', 'one work-item and a NULL device', () => [1, 1], null),
      specimen('uneven', 'a work-group of an odd size', (most) => [Math.min(most, 37), 1, 1]),
    ],
  });

  /** The size of this query's buffer says how many dimensions are wanted, so it has no common protocol. */
  const localSizeFor = async (count: number, dimensions: number): Promise<CallResult> => {
    const question = [await kernel(), device, catalogue.query(LOCAL_SIZE).value, pointerBytes, sizes(count)];
    const outputs = [dimensions * pointerBytes, out('size_t[4]'), out('size_t')];
    return device.call('clGetKernelSubGroupInfo', [...question, ...outputs]).result();
  };

  check(
    `value/${LOCAL_SIZE}`,
    {
      rule: 'Asked for one sub-group, the query gives a local size that has one sub-group, and is 1 in all but its first dimension. For an impossible count it gives zeros.',
      spec: LOCAL_SIZE,
      when,
    },
    () =>
      forEvery([1, 2, 3], async (dimensions) => {
        const local = (await localSizeFor(1, dimensions)).output<number[]>();
        const width = local.as('the first of', ([first = 0]) => first);
        expect(width, 'one sub-group can always be had').to.be.at.least(1);
        expect(local).to.equal([width.value, 1, 1, 1].fill(0, dimensions));
        const count = await setUp(async () => (await (await withLocalSize([width.value])).ask(COUNT)).fact);
        expect(count, 'for the local size of one sub-group').given(local).to.equal(1);
        const tooMany = device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE').number + 1;
        expect((await localSizeFor(tooMany, dimensions)).output()).to.equal([0, 0, 0, 0]);
      }),
  );
  check(
    `protocol/${LOCAL_SIZE}`,
    {
      rule: 'The query reports the size of one size_t for each dimension that fits in the buffer.',
      spec: LOCAL_SIZE,
      when,
    },
    () =>
      forEvery([1, 2, 3], async (dimensions) => {
        const result = await localSizeFor(1, dimensions);
        if (!result.succeeded) unsupported('the query itself fails');
        expect(result.output(1)).to.equal(dimensions * pointerBytes);
      }),
  );

  const spec = 'clGetKernelSubGroupInfo';
  check(
    'error/bad-input',
    {
      rule: 'A query that needs a local size gives CL_INVALID_VALUE if input_value is NULL or its size is 0.',
      tries: [spec, 'a missing local size'],
      spec,
      when: `${when} && !custom`,
    },
    async () => {
      const asked = (await kernel()).with(device);
      const inputs = [asked.withInput(pointerBytes, null), asked.withInput(0, sizes(1))];
      const answers = inputs.flatMap((handle) => [handle.ask(SIZE), handle.ask(COUNT)]);
      await forEvery(answers, (answer) => expectStatus(answer, 'CL_INVALID_VALUE'));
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
      await forEvery([SIZE, 'CL_KERNEL_MAX_NUM_SUB_GROUPS'], (query) =>
        expectStatus(asked.ask(query), 'CL_INVALID_OPERATION', claim),
      );
    },
  );
});
