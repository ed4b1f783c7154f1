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
import type { Answer, Answers, Handle, Input, Made, Specimen } from 'infocheck';
import { builtInKernel, builtInKernels } from '../program/support/built-in-kernels.ts';
import { kernelOf, optionalKernel } from '../program/support/shared.ts';
import { kernelMaximum } from './support/launches.ts';
import { kernelFrom, origins } from './support/origins.ts';
import { signatures } from './support/signatures.ts';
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
  const requiring = (size: number[]): Answers => ({
    CL_KERNEL_COMPILE_WORK_GROUP_SIZE: size,
    [GROUP_SIZE]: groupSizeFrom(size.reduce((a, b) => a * b)),
  });

  /** Sets the two local arguments of `shares_local` to each pair of sizes in turn. A size is in 16ths of local memory. */
  async function sharing(name: string, ...turns: number[][]): Promise<{ handle: Handle; least: number }> {
    const part =
      4 * Math.floor(device.reported('CL_DEVICE_LOCAL_MEM_SIZE').number / 64) ||
      unsupported('the device has no local memory');
    let handle: Handle = await kernelOf(device, 'shares_local', name);
    for (const [index, parts] of turns.flatMap((turn) => [...turn.entries()]))
      handle = handle.after(device.call('clSetKernelArg', [handle, 1 + index, parts * part, null]));
    const parts = (turns.at(-1) ?? []).reduce((a, b) => a + b, 0);
    return { handle, least: LOCAL_VARIABLE_BYTES / 4 + parts * part };
  }
  const onlyLocal = (handle: Handle, judge: (answer: Answer) => unknown): Made =>
    made(handle.with(device), { [LOCAL_BYTES]: judge });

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
        make: async () => made(await kernel('sized'), requiring(requiredSize(device))),
      },
      {
        name: 'cloned-kernel-with-a-required-size',
        when: 'opencl-2.1+',
        make: async () => {
          const madeBy = device.call('clCloneKernel', [await kernelOf(device, 'sized')], { name: 'cloned' });
          return { ...made(madeBy.with(device), requiring(requiredSize(device))), madeBy };
        },
      },
      ...origins(device).map((origin): Specimen => ({
        ...origin.specimen,
        make: async () => {
          const madeBy = await kernelFrom(device, origin);
          return {
            ...made(madeBy.with(device), {
              ...(origin.size && requiring(origin.size)),
              [LOCAL_BYTES]: localBytesFrom(origin.localBytes ?? 0),
            }),
            madeBy,
          };
        },
      })),
      ...Object.keys(signatures(device)).map((name): Specimen => ({
        name,
        description: `the kernel ${name}`,
        make: async () => made((await optionalKernel(device, name)).with(device)),
      })),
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
          const size = 4 * Math.floor(device.reported('CL_DEVICE_LOCAL_MEM_SIZE').number / 8);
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
        name: 'kernel-with-a-local-variable-and-two-local-arguments',
        make: async (name) => {
          const { handle, least } = await sharing(name, [3, 5]);
          return onlyLocal(handle, localBytesFrom(least));
        },
      },
      {
        name: 'kernel-whose-local-arguments-were-made-smaller',
        make: async (name) => {
          const [{ handle, least }, fresh] = await Promise.all([
            sharing(name, [6, 6], [1, 2]),
            sharing('set-once', [1, 2]),
          ]);
          return onlyLocal(handle, async (answer) => {
            localBytesFrom(least)(answer);
            expect(answer, 'only the last size counts').to.equal(
              (await fresh.handle.with(device).ask(LOCAL_BYTES)).needed,
            );
          });
        },
      },
      {
        name: 'kernel-cloned-with-its-local-arguments',
        when: 'opencl-2.1+',
        make: async (name) => {
          const { handle, least } = await sharing(name, [3, 5]);
          const madeBy = device.call('clCloneKernel', [handle], { name });
          return { ...onlyLocal(madeBy, localBytesFrom(least)), madeBy };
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
    {
      rule: 'For a kernel of one device, the device may be given as NULL.',
      tries: [spec, 'a NULL device'],
      spec,
      when: 'compiler',
    },
    async () =>
      expect(await (await kernel('observe', null)).ask(GROUP_SIZE)).to.equal(await kernelMaximum(device)),
  );
  check(
    'error/other-device',
    {
      rule: "A device that is not the kernel's gives CL_INVALID_DEVICE.",
      tries: [spec, "a device that is not the kernel's"],
      spec,
      when: 'compiler && !custom',
    },
    async () => expectStatus((await kernel('observe', device.sibling)).ask(GROUP_SIZE), 'CL_INVALID_DEVICE'),
  );
});
