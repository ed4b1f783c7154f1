// RUN: %{run} %s
import {
  advise,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  NOT_ASKED,
  refused,
  unsupported,
} from 'infocheck';
import type { Answer, Answers, Handle, Input, Made } from 'infocheck';
import { builtInKernel, builtInKernels } from '../program/support/built-in-kernels.ts';
import { kernelOf } from '../program/support/shared.ts';
import { kernelMaximum } from './support/launches.ts';
import { LOCAL_VARIABLE_BYTES, requiredSize } from './support/sources.ts';

const GROUP_SIZE = 'CL_KERNEL_WORK_GROUP_SIZE';
const LOCAL_BYTES = 'CL_KERNEL_LOCAL_MEM_SIZE';

eachDevice('opencl/kernel-work-group', (device) => {
  const kernel = async (name: string, target: Input = device): Promise<Handle> =>
    (await kernelOf(device, name)).with(target);

  const groupSizeFrom = (least: number) => (answer: Answer) =>
    expect(answer).to.be.at.least(least).and.at.most(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE'));
  const localBytesFrom = (least: number) => (answer: Answer) => {
    expect(answer).to.be.at.least(least);
    if (device.has('!custom')) expect(answer).to.be.at.most(device.reported('CL_DEVICE_LOCAL_MEM_SIZE'));
  };
  const made = (handle: Handle, answers: Answers = {}): Made => ({
    handle,
    answers: {
      [GROUP_SIZE]: groupSizeFrom(1),
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE: [0, 0, 0],
      [LOCAL_BYTES]: localBytesFrom(0),
      CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: (answer: Answer) =>
        advise(() => groupSizeFrom(0)(answer)),
      // Older specifications let a custom device answer for any kernel.
      CL_KERNEL_GLOBAL_WORK_SIZE: device.has('custom') ? NOT_ASKED : refused('CL_INVALID_VALUE'),
      ...answers,
    },
  });

  checkObjects(device, {
    object: 'kernel-work-group',
    when: 'compiler',
    nullHandle: ['CL_INVALID_KERNEL'],
    mustBe: {
      [GROUP_SIZE]: "at least the size that the kernel demands, and at most the device's maximum",
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE: 'the size in reqd_work_group_size, or zeros for none',
      [LOCAL_BYTES]: "enough for its local variables and arguments, and at most the device's local memory",
      CL_KERNEL_GLOBAL_WORK_SIZE: 'refused with CL_INVALID_VALUE, unless the kernel is built in',
    },
    specimens: [
      { name: 'kernel-without-attributes', make: async () => made(await kernel('observe')) },
      { name: 'kernel-with-hints', make: async () => made(await kernel('hinted')) },
      {
        name: 'kernel-with-a-required-size',
        make: async () =>
          made(await kernel('sized'), {
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE: requiredSize(device),
            [GROUP_SIZE]: groupSizeFrom(requiredSize(device).reduce((a, b) => a * b)),
          }),
      },
      {
        name: 'kernel-with-a-local-variable',
        make: async () =>
          made(await kernel('keeps_local'), { [LOCAL_BYTES]: localBytesFrom(LOCAL_VARIABLE_BYTES) }),
      },
      {
        name: 'kernel-with-a-local-argument',
        make: async () => {
          const object = await kernelOf(device, 'uses_local', 'with-local-argument');
          // So much that no rounding gives a kernel without local memory the same answer.
          const size = 4 * Math.floor(device.number('CL_DEVICE_LOCAL_MEM_SIZE') / 8);
          if (size === 0) unsupported('the device has no local memory');
          return made(object.after(device.call('clSetKernelArg', [object, 1, size, null])).with(device), {
            [LOCAL_BYTES]: async (answer: Answer) => {
              localBytesFrom(size)(answer);
              expect(answer).to.be.above(await (await kernel('observe')).ask(LOCAL_BYTES));
            },
          });
        },
      },
      {
        name: 'built-in-kernel',
        when: 'built-in-kernels',
        make: () => {
          const madeBy = builtInKernel(device, builtInKernels(device)[0] ?? unsupported('none is listed'));
          return { handle: madeBy.with(device), madeBy };
        },
      },
    ],
  });

  const spec = 'clGetKernelWorkGroupInfo';
  check(
    'null-device',
    { rule: 'For a kernel of one device, the device may be given as NULL.', spec, when: 'compiler' },
    async () =>
      expect(await (await kernel('observe', null)).ask(GROUP_SIZE)).to.equal(await kernelMaximum(device)),
  );
  check(
    'error/other-device',
    { rule: "A device that is not the kernel's gives CL_INVALID_DEVICE.", spec, when: 'compiler && !custom' },
    async () => expectStatus((await kernel('observe', device.sibling)).ask(GROUP_SIZE), 'CL_INVALID_DEVICE'),
  );
});
