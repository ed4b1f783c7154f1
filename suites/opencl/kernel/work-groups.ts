// RUN: %{run} %s
import { advise, advised, ANY_ANSWER, checkObjects, eachDevice, expect, refused, sweep } from 'infocheck';
import { text } from 'infocheck';
import type { Answer, Answers, Expected, Handle } from 'infocheck';
import { hasTwoDevices, placeOf } from '../support/places.ts';
import { leftToDriver } from '../support/warnings.ts';
import { checkDeviceArgument } from './support/devices.ts';
import { bytesOfShare, kernelTables, programBehind, type Kernel } from './support/tables.ts';

const GROUP_SIZE = 'CL_KERNEL_WORK_GROUP_SIZE';
const LOCAL_BYTES = 'CL_KERNEL_LOCAL_MEM_SIZE';
/** Far more than a driver needs for itself, or for alignment, in these small kernels. */
const MOST_LOCAL_OVERHEAD = 2048;
const MOST_PRIVATE_BYTES = 1024 * 1024;

eachDevice('opencl/kernel-work-group', (device) => {
  const groupSizeFrom = (least: number) => (answer: Answer) =>
    expect(answer).to.be.at.least(least).and.at.most(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE'));
  const privateBytes = (least = 0): Expected =>
    advised((answer: Answer) => expect(answer).to.be.at.least(least).and.at.most(MOST_PRIVATE_BYTES));

  const localBytes = (object: Kernel, asked: Handle) => async (answer: Answer) => {
    const { way, state } = object;
    const sizes = state.shares.map((share) => share * bytesOfShare(device));
    const declared = sizes.reduce((a, b) => a + b, way.localBytes ?? 0);
    expect(answer).to.be.at.least(declared);
    // What a driver needs for itself may take a large kernel past the limit.
    const limit = device.reported('CL_DEVICE_LOCAL_MEM_SIZE');
    if (device.has('!custom') && 3 * declared < 2 * limit.number) expect(answer).to.be.at.most(limit);
    if (way.twin || sizes.length > 0) {
      const args = [programBehind.get(object) as Handle, text(way.twin ?? way.kernel)];
      const twin = device.call('clCreateKernel', args, { name: ['twin', ...state.shares].join('-') });
      const settings = sizes.map((size, at) => device.call('clSetKernelArg', [twin, 1 + at, size, null]));
      const { needed } = await twin
        .after(...settings)
        .with(asked)
        .ask(LOCAL_BYTES);
      // No sentence says that a driver treats two functions alike.
      await advise(
        () => expect(answer, 'a new kernel with the same code and arguments').to.equal(needed),
        Boolean(way.twin),
      );
    }
    if (way.from !== 'built-in kernel')
      await advise(() => expect(answer).to.be.at.most(declared + MOST_LOCAL_OVERHEAD));
  };

  function answersOf(object: Kernel, asked: Handle): Answers {
    const { from, size } = object.way;
    const answers: Answers = {
      [GROUP_SIZE]: groupSizeFrom(size?.reduce((a, b) => a * b) ?? 1),
      [LOCAL_BYTES]: localBytes(object, asked),
      CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: advised(groupSizeFrom(1)),
      CL_KERNEL_PRIVATE_MEM_SIZE: privateBytes(object.way.privateBytes),
      CL_KERNEL_SPILL_MEM_SIZE_INTEL: privateBytes(),
    };
    // Older specifications can be read so that only a custom device answers, and does so for any kernel.
    const noZero = (answer: Answer): unknown => advise(() => expect(answer).not.to.include(0));
    if (from === 'built-in kernel')
      return {
        ...answers,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE: undefined,
        CL_KERNEL_GLOBAL_WORK_SIZE: advised(noZero, '!opencl-3.0+ && !custom', { errorsToo: true }),
      };
    return {
      ...answers,
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE: size ?? [0, 0, 0],
      CL_KERNEL_GLOBAL_WORK_SIZE: device.has('custom') ? ANY_ANSWER : refused('CL_INVALID_VALUE'),
    };
  }

  checkObjects(device, {
    object: 'kernel-work-group',
    when: 'compiler',
    nullHandle: ['CL_INVALID_KERNEL'],
    mustBe: {
      [GROUP_SIZE]: "at least the size that the kernel demands, and at most the device's maximum",
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE: 'the size in reqd_work_group_size, or zeros for none',
      [LOCAL_BYTES]: "what its own local variables and arguments need, and at most the device's local memory",
      CL_KERNEL_GLOBAL_WORK_SIZE:
        'the largest global size of a built-in kernel, and CL_INVALID_VALUE for another',
    },
    specimens: sweep(device, kernelTables(device), {
      arguments: {
        device: { 'of-this-device': { isOther: false }, 'of-the-other-device': { isOther: true } },
      },
      allows: ({ isOther }: { isOther: boolean }, _, way) => !isOther || hasTwoDevices(way),
      async ask(object, { isOther }) {
        const { handle, way } = object;
        const asked = (await placeOf(device, way)).devices.at(isOther ? 0 : -1) as Handle;
        // It is open what a device answers that has no executable.
        const isOpen = isOther && (way.isForOwnDevice || way.from === 'built-in kernel');
        const answers = answersOf(object, asked);
        return { handle: handle.with(asked), answers: isOpen ? leftToDriver(answers) : answers };
      },
    }),
  });

  const rule = { spec: 'clGetKernelWorkGroupInfo', when: 'compiler' };
  checkDeviceArgument(device, rule, (kernel) => kernel.ask(GROUP_SIZE));
});
