// RUN: %{run} %s
import { check, eachDevice, expect, expectStatus, forEvery, setUp, unsupported } from 'infocheck';
import type { Fact, QueryName, Rule } from 'infocheck';
import { kernelMaximum, launch, shownByKernels, type LaunchPlan } from './support/launches.ts';
import { MARK, STORED_WORDS } from './support/sources.ts';

const SPEC = 'clEnqueueNDRangeKernel';
const SWAPPED_MARK = 0x04030201;
const MOST_DIMENSIONS = 64;
const ITEM_SIZES = 'CL_DEVICE_MAX_WORK_ITEM_SIZES';
const GROUP_SIZE = 'CL_DEVICE_MAX_WORK_GROUP_SIZE';
const DIMENSIONS = 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS';

const along = (dimension: number, size: number): number[] => [...Array<number>(dimension).fill(1), size];

eachDevice('opencl/kernel', (device) => {
  /** Declares that a launch shows the query's value to be true. */
  const claim = (query: QueryName, rule: string, judge: () => unknown, tried?: string): void => {
    const limit = tried ? { tries: [SPEC, tried] as Rule['tries'], covers: ['LIM-10'] } : {};
    check(`claim/${query}`, { rule, ...shownByKernels(query), when: 'compiler', ...limit }, judge);
  };
  const refusal = (what: string, rule: string): Rule => ({
    rule,
    spec: SPEC,
    when: 'compiler && !custom',
    tries: [SPEC, what],
  });
  const itemSizes = (): number[] => device.reported(ITEM_SIZES).value.slice(0, 3).map(Number);

  async function storedByOneItem(word: keyof typeof STORED_WORDS): Promise<Fact<number>> {
    const { stored } = await launch(device, { name: 'alone' });
    return setUp(() => stored(word));
  }
  async function expectRun(plan: LaunchPlan, lastGroupSize: number, maximum: Fact<unknown>): Promise<void> {
    const { enqueued, stored } = await launch(device, plan);
    await expectStatus(enqueued, 'CL_SUCCESS', maximum);
    expect(await stored('groupSize'), 'the size of the last work-group')
      .given(maximum)
      .to.equal(lastGroupSize);
  }
  const expectNoRun = async (plan: LaunchPlan, errors: string[], maximum: Fact<unknown>): Promise<void> =>
    expectStatus((await launch(device, plan)).enqueued, errors, maximum);

  const BITS = 'CL_DEVICE_ADDRESS_BITS';
  claim(BITS, "A kernel's size_t and global pointers have the reported width.", () =>
    forEvery(['sizeBits', 'pointerBits'] as const, async (word) =>
      expect(await storedByOneItem(word), 'the width in a kernel').to.equal(device.reported(BITS)),
    ),
  );

  claim('CL_DEVICE_ENDIAN_LITTLE', 'A kernel stores a word in the reported byte order.', async () => {
    const isLittle = device.reported('CL_DEVICE_ENDIAN_LITTLE');
    const order = isLittle.value ? 'little' : 'big';
    expect(await storedByOneItem('mark'), `0x01020304 as a ${order}-endian device stores it`)
      .given(isLittle)
      .to.equal(order === device.abi.byteOrder ? MARK : SWAPPED_MARK);
  });

  async function expectLongest(): Promise<void> {
    const maximum = await kernelMaximum(device);
    await forEvery(itemSizes().entries(), ([dimension, items]) => {
      const size =
        Math.min(items, maximum.value, device.reported(GROUP_SIZE).number) || unsupported('a maximum is 0');
      const limit = size < items ? maximum : device.reported(ITEM_SIZES);
      return expectRun({ name: `longest-${dimension}`, local: along(dimension, size) }, size, limit);
    });
  }
  const longest = 'A work-group can be as long as the maximums allow, in each dimension.';
  claim(ITEM_SIZES, longest, expectLongest, 'a work-group of the largest size');

  const tooLong = refusal(
    'a work-group that is too long in one dimension',
    "A work-group that is one item too long gives CL_INVALID_WORK_ITEM_SIZE. If it also exceeds the kernel's maximum, CL_INVALID_WORK_GROUP_SIZE will do.",
  );
  check(`past/${ITEM_SIZES}`, tooLong, async () => {
    const { value: most } = await kernelMaximum(device);
    await forEvery(itemSizes().entries(), ([dimension, items]) => {
      const plan = { name: `too-long-${dimension}`, local: along(dimension, items + 1) };
      const errors = ['CL_INVALID_WORK_ITEM_SIZE', ...(items >= most ? ['CL_INVALID_WORK_GROUP_SIZE'] : [])];
      return expectNoRun(plan, errors, device.reported(ITEM_SIZES));
    });
  });

  const rule = `For a trivial kernel, CL_KERNEL_WORK_GROUP_SIZE should reach ${GROUP_SIZE}.`;
  check(`claim/${GROUP_SIZE}`, { rule, spec: GROUP_SIZE, when: 'compiler', advisory: true }, async () =>
    expect(await kernelMaximum(device)).to.be.at.least(device.reported(GROUP_SIZE)),
  );
  /** Spreads the items over two dimensions where one would break its own maximum too. */
  function expectTooLarge(maximum: Fact<unknown>): Promise<void> {
    const [wide = 1, high = 1] = itemSizes();
    const items = Number(maximum.value) + 1;
    const rows = Math.ceil(items / Math.max(wide, 1));
    const errors = ['CL_INVALID_WORK_GROUP_SIZE', ...(rows > high ? ['CL_INVALID_WORK_ITEM_SIZE'] : [])];
    return expectNoRun({ name: 'too-large', local: [Math.ceil(items / rows), rows] }, errors, maximum);
  }
  const above = (owner: string): Rule =>
    refusal(
      `a work-group above the ${owner}'s maximum`,
      `A work-group above the ${owner}'s maximum is refused.`,
    );
  check(`past/${GROUP_SIZE}`, above('device'), () => expectTooLarge(device.reported(GROUP_SIZE)));
  check('past/CL_KERNEL_WORK_GROUP_SIZE', { ...above('kernel'), mustSince: 'opencl-2.0' }, async () =>
    expectTooLarge(await kernelMaximum(device)),
  );

  const dimensions = (): number => {
    const count = device.reported(DIMENSIONS).number;
    return count >= 1 && count <= MOST_DIMENSIONS
      ? count
      : unsupported(`tries 1 to ${MOST_DIMENSIONS} dimensions`);
  };
  const expectAll = (): Promise<void> =>
    expectRun({ name: 'all-dimensions', local: along(dimensions() - 1, 1) }, 1, device.reported(DIMENSIONS));
  claim(DIMENSIONS, 'A launch can have the reported number of dimensions.', expectAll, 'the most dimensions');
  const tooMany = `A launch with more dimensions than ${DIMENSIONS} gives CL_INVALID_WORK_DIMENSION.`;
  check(`past/${DIMENSIONS}`, refusal('too many dimensions', tooMany), () => {
    const plan = { name: 'too-many-dimensions', local: along(dimensions(), 1) };
    return expectNoRun(plan, ['CL_INVALID_WORK_DIMENSION'], device.reported(DIMENSIONS));
  });

  const NON_UNIFORM = 'CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT';
  check(
    `claim/${NON_UNIFORM}`,
    {
      rule: 'A global size that the local size does not divide leaves a smaller last work-group where that is supported, and gives CL_INVALID_WORK_GROUP_SIZE elsewhere.',
      ...shownByKernels(NON_UNIFORM),
      tries: [SPEC, 'a work-group size that does not divide the global size'],
      when: 'compiler && !custom',
      covers: ['OPT-15'],
    },
    async () => {
      const most = Math.min((await kernelMaximum(device)).value, itemSizes()[0] ?? 1);
      if (most < 2) unsupported('needs work-groups of two items');
      const support = device.reported(device.has('opencl-3.0+') ? NON_UNIFORM : 'CL_DEVICE_VERSION');
      const plan = { name: 'non-uniform', local: [2], global: [3] };
      if (device.has('non-uniform-work-groups')) await expectRun(plan, 1, support);
      else await expectNoRun(plan, ['CL_INVALID_WORK_GROUP_SIZE'], support);
    },
  );
});
