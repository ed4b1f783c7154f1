// RUN: %{run} %s
import { array, check, eachDevice, expect, forEvery, out, queryNamed, unsupported } from 'infocheck';
import type { Answer, Call, Handle, Input, QueryName } from 'infocheck';
import { kernelMaximum } from '../support/launches.ts';
import { kernelOf, setUp, showcase } from '../support/programs.ts';
import { checkObjects, type Specimen } from '../support/specimens.ts';

const SIZE = 'CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE';
const COUNT = 'CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE';
const LOCAL_SIZE = 'CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT';
const CORE = 'opencl-2.1+ && sub-groups && compiler';

eachDevice('opencl/kernel-sub-group', (device) => {
  const observer = (): Promise<Call> => kernelOf(device, showcase(device), 'observe');
  const given = async (input: number[], target: Input = device): Promise<Handle> =>
    (await observer()).with(target).withInput(input.length * device.abi.pointerBytes, array('size_t', input));
  const numberOf = (handle: Handle, query: QueryName): Promise<number> =>
    setUp(async () => {
      const answer = await handle.ask(query);
      expect(answer).to.be.at.least(1);
      return Number(answer.value);
    });
  const widest = async (): Promise<number> =>
    Math.min(
      (await kernelMaximum(device)).value,
      Number(device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value[0]),
    );

  const forLocalSize = (name: string, shape: (most: number) => number[], target?: null): Specimen => ({
    name,
    make: async () => {
      const local = shape(await widest());
      const handle = await given(local, target);
      return {
        handle,
        answers: {
          // Every sub-group but the last has the largest size.
          [COUNT]: async (answer: Answer) =>
            expect(answer)
              .given(await handle.ask(SIZE))
              .to.equal(Math.ceil((local[0] as number) / (await numberOf(handle, SIZE)))),
          CL_KERNEL_MAX_NUM_SUB_GROUPS: (answer: Answer) =>
            expect(answer).to.be.at.most(device.reported('CL_DEVICE_MAX_NUM_SUB_GROUPS')),
          CL_KERNEL_COMPILE_NUM_SUB_GROUPS: 0,
          CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: 0,
        },
      };
    },
  });

  checkObjects(device, {
    object: 'kernel-sub-group',
    when: CORE,
    nullHandle: ['CL_INVALID_KERNEL'],
    except: [LOCAL_SIZE],
    covers: { CL_KERNEL_COMPILE_NUM_SUB_GROUPS: ['OPT-23'] },
    specimens: [
      forLocalSize('widest', (most) => [most]),
      forLocalSize('of-one-item', () => [1, 1], null),
      forLocalSize('uneven', (most) => [Math.min(most, 37), 1, 1]),
    ],
  });

  /** The size of this query's buffer says how many dimensions are wanted, so it has no common protocol. */
  const localSizeFor = async (count: number, dimensions: number): Promise<Call> =>
    device.call('clGetKernelSubGroupInfo', [
      await observer(),
      device,
      queryNamed(LOCAL_SIZE).value,
      device.abi.pointerBytes,
      array('size_t', [count]),
      dimensions * device.abi.pointerBytes,
      out('size_t[4]'),
      out('size_t'),
    ]);
  const padded = (first: number, rest: number, dimensions: number): number[] =>
    [0, 1, 2, 3].map((index) => (index >= dimensions ? 0 : index === 0 ? first : rest));

  check(
    `value/${LOCAL_SIZE}`,
    {
      rule: 'The local size for a count of sub-groups gives that count, and is 1 after its first dimension. For a count that cannot be had it is all 0.',
      spec: LOCAL_SIZE,
      when: CORE,
    },
    () =>
      forEvery([1, 2, 3], async (dimensions) => {
        const local = (await (await localSizeFor(1, dimensions)).result()).output<number[]>();
        const width = local.value[0] as number;
        expect(
          local.as('the first of', () => width),
          'one sub-group can always be had',
        ).to.be.at.least(1);
        expect(local).to.equal(padded(width, 1, dimensions));
        const count = await setUp(async () => (await (await given([width])).ask(COUNT)).fact);
        expect(count, 'for the local size of one sub-group').given(local).to.equal(1);
        const tooMany = device.number('CL_DEVICE_MAX_WORK_GROUP_SIZE') + 1;
        expect((await (await localSizeFor(tooMany, dimensions)).result()).output()).to.equal([0, 0, 0, 0]);
      }),
  );
  check(
    `protocol/${LOCAL_SIZE}`,
    {
      rule: 'The reported size is that of the dimensions which the buffer has room for.',
      spec: LOCAL_SIZE,
      when: CORE,
    },
    () =>
      forEvery([1, 2, 3], async (dimensions) => {
        const result = await (await localSizeFor(1, dimensions)).result();
        if (!result.succeeded) unsupported('the query itself fails');
        expect(result.output(1)).to.equal(dimensions * device.abi.pointerBytes);
      }),
  );

  const common = { spec: 'clGetKernelSubGroupInfo', advisory: 'custom' };
  check(
    'error/bad-input',
    { ...common, rule: 'A query that needs a local size gives CL_INVALID_VALUE for none.', when: CORE },
    async () => {
      const kernel = (await observer()).with(device);
      const inputs = [
        kernel.withInput(device.abi.pointerBytes, null),
        kernel.withInput(0, array('size_t', [1])),
      ];
      const questions = inputs.flatMap((handle) => [handle.ask(SIZE), handle.ask(COUNT)]);
      await forEvery(questions, async (answer) => expect((await answer).status).to.equal('CL_INVALID_VALUE'));
    },
  );
  check(
    'through-extension',
    {
      ...common,
      rule: 'With cl_khr_subgroups, clGetKernelSubGroupInfoKHR says that one work-item makes one sub-group.',
      when: 'cl_khr_subgroups && compiler',
    },
    async () => {
      const query = {
        value: queryNamed(COUNT).value,
        type: 'size_t',
        entryPoint: 'clGetKernelSubGroupInfoKHR',
      } as const;
      expect(await (await given([1])).ask(query)).to.equal(1);
    },
  );
  check(
    'unadvertised/sub-groups',
    {
      ...common,
      rule: 'With no sub-groups, clGetKernelSubGroupInfo gives CL_INVALID_OPERATION.',
      when: 'opencl-3.0+ && compiler && !sub-groups',
      covers: ['OPT-26'],
    },
    () =>
      forEvery([SIZE, 'CL_KERNEL_MAX_NUM_SUB_GROUPS'], async (query) =>
        expect((await (await given([1])).ask(query)).status)
          .given(device.reported('CL_DEVICE_MAX_NUM_SUB_GROUPS'))
          .to.equal('CL_INVALID_OPERATION'),
      ),
  );
});
