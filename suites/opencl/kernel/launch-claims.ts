// RUN: %{run} %s
import {
  check,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  setUp,
  unsupported,
  type Fact,
  type Rule,
} from 'infocheck';
import { kernelMaximum, launch, shownByKernels, type LaunchPlan } from './support/launches.ts';
import { MARK, STORED_WORDS } from './support/sources.ts';

const SWAPPED_MARK = 0x04030201;
const MOST_DIMENSIONS = 64;
const ITEM_SIZES = 'CL_DEVICE_MAX_WORK_ITEM_SIZES';
const GROUP_SIZE = 'CL_DEVICE_MAX_WORK_GROUP_SIZE';
const DIMENSIONS = 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS';

const along = (dimension: number, size: number): number[] => [...Array<number>(dimension).fill(1), size];

eachDevice('opencl/kernel', (device) => {
  const when = 'compiler';
  const spec = 'clEnqueueNDRangeKernel';
  const refusal = (what: string): Omit<Rule, 'rule'> => ({
    spec,
    when: 'compiler && !custom',
    tries: [spec, what],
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

  check(
    'claim/CL_DEVICE_ADDRESS_BITS',
    {
      rule: "A kernel's size_t and global pointers have the reported width.",
      ...shownByKernels('CL_DEVICE_ADDRESS_BITS'),
      when,
    },
    () =>
      forEvery(['sizeBits', 'pointerBits'] as const, async (word) =>
        expect(await storedByOneItem(word), 'the width in a kernel').to.equal(
          device.reported('CL_DEVICE_ADDRESS_BITS'),
        ),
      ),
  );

  check(
    'claim/CL_DEVICE_ENDIAN_LITTLE',
    {
      rule: 'A kernel stores a word in the reported byte order.',
      ...shownByKernels('CL_DEVICE_ENDIAN_LITTLE'),
      when,
    },
    async () => {
      const isLittle = device.reported('CL_DEVICE_ENDIAN_LITTLE');
      const order = isLittle.value ? 'little' : 'big';
      expect(await storedByOneItem('mark'), `0x01020304 as a ${order}-endian device stores it`)
        .given(isLittle)
        .to.equal(order === device.abi.byteOrder ? MARK : SWAPPED_MARK);
    },
  );

  check(
    `claim/${ITEM_SIZES}`,
    {
      rule: 'A work-group can be as long as the maximums allow, in each dimension.',
      ...shownByKernels(ITEM_SIZES),
      tries: [spec, 'a work-group of the largest size'],
      when,
      covers: ['LIM-10'],
    },
    async () => {
      const maximum = await kernelMaximum(device);
      await forEvery(itemSizes().entries(), ([dimension, items]) => {
        const size =
          Math.min(items, maximum.value, device.reported(GROUP_SIZE).number) || unsupported('a maximum is 0');
        const limit = size < items ? maximum : device.reported(ITEM_SIZES);
        return expectRun({ name: `longest-${dimension}`, local: along(dimension, size) }, size, limit);
      });
    },
  );
  check(
    `past/${ITEM_SIZES}`,
    {
      ...refusal('a work-group that is too long in one dimension'),
      rule: "A work-group that is one item too long gives CL_INVALID_WORK_ITEM_SIZE. If it also exceeds the kernel's maximum, CL_INVALID_WORK_GROUP_SIZE will do.",
    },
    async () => {
      const { value: most } = await kernelMaximum(device);
      await forEvery(itemSizes().entries(), ([dimension, items]) => {
        const plan = { name: `too-long-${dimension}`, local: along(dimension, items + 1) };
        const errors = [
          'CL_INVALID_WORK_ITEM_SIZE',
          ...(items >= most ? ['CL_INVALID_WORK_GROUP_SIZE'] : []),
        ];
        return expectNoRun(plan, errors, device.reported(ITEM_SIZES));
      });
    },
  );

  check(
    `claim/${GROUP_SIZE}`,
    {
      rule: `For a trivial kernel, CL_KERNEL_WORK_GROUP_SIZE should reach ${GROUP_SIZE}.`,
      spec: GROUP_SIZE,
      when,
      advisory: true,
    },
    async () => expect(await kernelMaximum(device)).to.be.at.least(device.reported(GROUP_SIZE)),
  );
  /** Spreads the items over two dimensions where one would break its own maximum too. */
  function expectTooLarge(maximum: Fact<unknown>): Promise<void> {
    const [wide = 1, high = 1] = itemSizes();
    const items = Number(maximum.value) + 1;
    const rows = Math.ceil(items / Math.max(wide, 1));
    const errors = ['CL_INVALID_WORK_GROUP_SIZE', ...(rows > high ? ['CL_INVALID_WORK_ITEM_SIZE'] : [])];
    return expectNoRun({ name: 'too-large', local: [Math.ceil(items / rows), rows] }, errors, maximum);
  }
  check(
    `past/${GROUP_SIZE}`,
    {
      ...refusal("a work-group above the device's maximum"),
      rule: "A work-group above the device's maximum is refused.",
    },
    () => expectTooLarge(device.reported(GROUP_SIZE)),
  );
  check(
    'past/CL_KERNEL_WORK_GROUP_SIZE',
    {
      ...refusal("a work-group above the kernel's maximum"),
      rule: "A work-group above the kernel's maximum is refused.",
      mustSince: 'opencl-2.0',
    },
    async () => expectTooLarge(await kernelMaximum(device)),
  );

  const dimensions = (): number => {
    const count = device.reported(DIMENSIONS).number;
    return count >= 1 && count <= MOST_DIMENSIONS
      ? count
      : unsupported(`tries 1 to ${MOST_DIMENSIONS} dimensions`);
  };
  check(
    `claim/${DIMENSIONS}`,
    {
      rule: 'A launch can have the reported number of dimensions.',
      ...shownByKernels(DIMENSIONS),
      tries: [spec, 'the most dimensions'],
      when,
      covers: ['LIM-10'],
    },
    () =>
      expectRun(
        { name: 'all-dimensions', local: along(dimensions() - 1, 1) },
        1,
        device.reported(DIMENSIONS),
      ),
  );
  check(
    `past/${DIMENSIONS}`,
    {
      ...refusal('too many dimensions'),
      rule: `A launch with more dimensions than ${DIMENSIONS} gives CL_INVALID_WORK_DIMENSION.`,
    },
    () => {
      const plan = { name: 'too-many-dimensions', local: along(dimensions(), 1) };
      return expectNoRun(plan, ['CL_INVALID_WORK_DIMENSION'], device.reported(DIMENSIONS));
    },
  );

  const NON_UNIFORM = 'CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT';
  check(
    `claim/${NON_UNIFORM}`,
    {
      rule: 'A global size that the local size does not divide leaves a smaller last work-group where that is supported, and gives CL_INVALID_WORK_GROUP_SIZE elsewhere.',
      ...shownByKernels(NON_UNIFORM),
      tries: [spec, 'a work-group size that does not divide the global size'],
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
