// RUN: %{run} %s
import { advise, check, eachDevice, expect, unsupported } from 'infocheck';
import type { Answer, Handle } from 'infocheck';
import { builtInKernel, builtInKernels } from '../support/built-in-kernels.ts';
import { kernelMaximum, withArguments } from '../support/launches.ts';
import { kernelOf, requiredSize, showcase } from '../support/programs.ts';
import { LOCAL_VARIABLE_BYTES } from '../support/showcase-source.ts';
import { checkObjects, NOT_ASKED, refused, type Made } from '../support/specimens.ts';

eachDevice('opencl/kernel-work-group', (device) => {
  const kernel = (name: string, as?: string): ReturnType<typeof kernelOf> =>
    kernelOf(device, showcase(device), name, as);

  const groupSizeFrom = (least: number) => (answer: Answer) => {
    expect(answer).to.be.at.least(least);
    expect(answer).to.be.at.most(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE'));
  };
  const localBytesFrom = (least: number) => (answer: Answer) => {
    expect(answer).to.be.at.least(least);
    if (!device.has('custom')) expect(answer).to.be.at.most(device.reported('CL_DEVICE_LOCAL_MEM_SIZE'));
  };
  const made = (handle: Handle, answers: Made['answers'] = {}): Made => ({
    handle,
    answers: {
      CL_KERNEL_WORK_GROUP_SIZE: groupSizeFrom(1),
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE: [0, 0, 0],
      CL_KERNEL_LOCAL_MEM_SIZE: localBytesFrom(0),
      CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: (answer: Answer) =>
        advise(() => expect(answer).to.be.at.most(device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE'))),
      // Older specifications let a custom device answer for any kernel.
      CL_KERNEL_GLOBAL_WORK_SIZE: device.has('custom') ? NOT_ASKED : refused('CL_INVALID_VALUE'),
      ...answers,
    },
  });

  checkObjects(device, {
    object: 'kernel-work-group',
    when: 'compiler',
    nullHandle: ['CL_INVALID_KERNEL'],
    specimens: [
      { name: 'plain', make: async () => made((await kernel('observe')).with(device)) },
      { name: 'with-hints', make: async () => made((await kernel('hinted')).with(device)) },
      {
        name: 'with-required-size',
        make: async () =>
          made((await kernel('sized')).with(device), {
            CL_KERNEL_COMPILE_WORK_GROUP_SIZE: requiredSize(device),
            CL_KERNEL_WORK_GROUP_SIZE: groupSizeFrom(requiredSize(device).reduce((a, b) => a * b)),
          }),
      },
      {
        name: 'with-local-variable',
        make: async () =>
          made((await kernel('keeps_local')).with(device), {
            CL_KERNEL_LOCAL_MEM_SIZE: localBytesFrom(LOCAL_VARIABLE_BYTES),
          }),
      },
      {
        name: 'with-local-argument',
        make: async (name) => {
          const object = await kernel('uses_local', name);
          // So much that no rounding gives a kernel without local memory the same answer.
          const size = 4 * Math.floor(device.number('CL_DEVICE_LOCAL_MEM_SIZE') / 8);
          if (size === 0) unsupported('the device has no local memory');
          const given = object.after(...withArguments(device, object, [[size, null]], 1));
          return made(given.with(device), {
            CL_KERNEL_LOCAL_MEM_SIZE: async (answer: Answer) => {
              localBytesFrom(size)(answer);
              expect(answer).to.be.above(
                await (await kernel('observe')).with(device).ask('CL_KERNEL_LOCAL_MEM_SIZE'),
              );
            },
          });
        },
      },
      {
        name: 'built-in',
        when: 'built-in-kernels',
        make: () => {
          const madeBy = builtInKernel(device, builtInKernels(device)[0] ?? unsupported('none is listed'));
          return { handle: madeBy.with(device), madeBy };
        },
      },
    ],
  });

  check(
    'null-device',
    {
      rule: 'For a kernel of one device, the device may be given as NULL.',
      spec: 'clGetKernelWorkGroupInfo',
      when: 'compiler',
    },
    async () => {
      const answer = await (await kernel('observe')).with(null).ask('CL_KERNEL_WORK_GROUP_SIZE');
      expect(answer).to.equal(await kernelMaximum(device));
    },
  );

  check(
    'error/other-device',
    {
      rule: "clGetKernelWorkGroupInfo gives CL_INVALID_DEVICE for a device that is not the kernel's.",
      spec: 'clGetKernelWorkGroupInfo',
      when: 'compiler',
      advisory: 'custom',
    },
    async () => {
      const other = device.siblings[0] ?? unsupported('the platform has one device');
      const answer = await (await kernel('observe')).with(other).ask('CL_KERNEL_WORK_GROUP_SIZE');
      expect(answer.status).to.equal('CL_INVALID_DEVICE');
    },
  );
});
