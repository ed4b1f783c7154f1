// RUN: %{run} %s
import { advise, check, eachDevice, expect, forEvery, show, unsupported } from 'infocheck';
import type { Fact, Rule } from 'infocheck';
import { expectUsable, kernelMaximum, launch, type Launch, type LaunchPlan } from '../support/launches.ts';
import { setUp, succeeds } from '../support/programs.ts';
import { MARK } from '../support/showcase-source.ts';

const SWAPPED_MARK = 0x04030201;
const MOST_DIMENSIONS = 64;

const along = (dimension: number, size: number): number[] => [...Array<number>(dimension).fill(1), size];

eachDevice('opencl/kernel', (device) => {
  const claim = (query: string, rule: string, more: Partial<Rule>, judge: () => unknown): void =>
    check(`claim/${query}`, { rule, spec: query, when: 'compiler', ...more }, judge);
  const refusal = (query: string, rule: string, judge: () => unknown): void =>
    check(
      `past/${query}`,
      { rule, spec: 'clEnqueueNDRangeKernel', when: 'compiler', advisory: 'custom' },
      judge,
    );

  const itemSizes = (): number[] =>
    device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value.slice(0, 3).map(Number);
  const seenByOne = (word: Parameters<Launch['seen']>[0]): Promise<Fact<number>> =>
    setUp(async () => {
      const { enqueued, seen } = await launch(device, { name: 'alone' });
      await succeeds(enqueued);
      return seen(word);
    });
  const runs = async (plan: LaunchPlan, lastGroupSize: number, maximum: Fact<unknown>): Promise<void> => {
    const { enqueued, seen } = await launch(device, plan);
    await expectUsable([enqueued], maximum);
    expect(await seen('groupSize'), 'the size of the last work-group')
      .given(maximum)
      .to.equal(lastGroupSize);
  };
  const isRefused = async (plan: LaunchPlan, statuses: string[], maximum: Fact<unknown>): Promise<void> => {
    const { status } = await (await launch(device, plan)).enqueued.result();
    expect(status, `${maximum.description} is ${show(maximum.value)}`)
      .given(maximum)
      .to.be.oneOf(statuses);
  };

  claim(
    'CL_DEVICE_ADDRESS_BITS',
    "A kernel's size_t and global pointers have the reported number of bits.",
    {},
    () =>
      forEvery(['sizeBits', 'pointerBits'] as const, async (word) =>
        expect(await seenByOne(word), 'the width in a kernel').to.equal(
          device.reported('CL_DEVICE_ADDRESS_BITS'),
        ),
      ),
  );

  claim('CL_DEVICE_ENDIAN_LITTLE', 'A kernel stores a word in the reported byte order.', {}, async () => {
    const isLittle = device.reported('CL_DEVICE_ENDIAN_LITTLE');
    expect(
      await seenByOne('mark'),
      `0x01020304 as a ${isLittle.value ? 'little' : 'big'}-endian device stores it`,
    )
      .given(isLittle)
      .to.equal(isLittle.value ? MARK : SWAPPED_MARK);
  });

  claim(
    'CL_DEVICE_MAX_WORK_ITEM_SIZES',
    "In each dimension a work-group can be as long as the device's and the kernel's maximums allow.",
    { covers: ['LIM-10'] },
    async () => {
      const maximum = await kernelMaximum(device);
      const most = Math.min(maximum.value, device.number('CL_DEVICE_MAX_WORK_GROUP_SIZE'));
      await forEvery(itemSizes().entries(), ([dimension, items]) => {
        const size = Math.min(items, most) || unsupported('needs a maximum of at least 1');
        const limit = size < items ? maximum : device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES');
        return runs({ name: `longest-${dimension}`, local: along(dimension, size) }, size, limit);
      });
    },
  );
  refusal(
    'CL_DEVICE_MAX_WORK_ITEM_SIZES',
    'A work-group that is one item too long in a dimension gives CL_INVALID_WORK_ITEM_SIZE.',
    async () => {
      const { value: most } = await kernelMaximum(device);
      await forEvery(itemSizes().entries(), ([dimension, items]) =>
        isRefused(
          { name: `too-long-${dimension}`, local: along(dimension, items + 1) },
          ['CL_INVALID_WORK_ITEM_SIZE', ...(items >= most ? ['CL_INVALID_WORK_GROUP_SIZE'] : [])],
          device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES'),
        ),
      );
    },
  );

  claim(
    'CL_DEVICE_MAX_WORK_GROUP_SIZE',
    "A kernel that needs next to nothing should be allowed the device's largest work-group.",
    { advisory: true },
    async () =>
      expect(await kernelMaximum(device)).to.be.at.least(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE')),
  );
  /** Spreads the items over two dimensions where one would break its own maximum too. */
  const isTooLarge = (maximum: Fact<number>): Promise<void> => {
    const [wide = 1, high = 1] = itemSizes();
    const items = Number(maximum.value) + 1;
    const rows = Math.ceil(items / Math.max(wide, 1));
    const statuses = ['CL_INVALID_WORK_GROUP_SIZE', ...(rows > high ? ['CL_INVALID_WORK_ITEM_SIZE'] : [])];
    return isRefused({ name: 'too-large', local: [Math.ceil(items / rows), rows] }, statuses, maximum);
  };
  refusal(
    'CL_DEVICE_MAX_WORK_GROUP_SIZE',
    "A work-group that is just larger than the device's maximum is refused.",
    () => isTooLarge(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE') as Fact<number>),
  );
  refusal(
    'CL_KERNEL_WORK_GROUP_SIZE',
    "A work-group that is just larger than the kernel's maximum is refused; before OpenCL 2.0 it should be.",
    async () => {
      const maximum = await kernelMaximum(device);
      await (device.has('opencl-2.0+') ? isTooLarge(maximum) : advise(() => isTooLarge(maximum)));
    },
  );

  const dimensions = (): Fact<number> => {
    const reported = device.reported('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS');
    if (reported.value < 1 || reported.value > MOST_DIMENSIONS)
      unsupported(`tries 1 to ${MOST_DIMENSIONS} dimensions`);
    return reported;
  };
  claim(
    'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS',
    'A launch can have the reported number of dimensions.',
    { covers: ['LIM-10'] },
    () => runs({ name: 'all-dimensions', local: along(dimensions().value - 1, 1) }, 1, dimensions()),
  );
  refusal('CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS', 'One more dimension gives CL_INVALID_WORK_DIMENSION.', () =>
    isRefused(
      { name: 'too-many-dimensions', local: along(dimensions().value, 1) },
      ['CL_INVALID_WORK_DIMENSION'],
      dimensions(),
    ),
  );

  claim(
    'CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT',
    'A global size that the local size does not divide leaves a smaller last work-group where that is supported, and gives CL_INVALID_WORK_GROUP_SIZE elsewhere.',
    { covers: ['OPT-15'], advisory: 'custom' },
    async () => {
      if (Math.min((await kernelMaximum(device)).value, itemSizes()[0] ?? 1) < 2)
        unsupported('needs work-groups of two items');
      const support = device.reported(
        device.has('opencl-3.0+') ? 'CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT' : 'CL_DEVICE_VERSION',
      );
      const plan = { name: 'non-uniform', local: [2], global: [3] };
      if (device.has('non-uniform-work-groups')) await runs(plan, 1, support);
      else await isRefused(plan, ['CL_INVALID_WORK_GROUP_SIZE'], support);
    },
  );
});
