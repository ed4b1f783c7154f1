// RUN: %{run} %s
import {
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  NOT_ASKED,
  unsupported,
} from 'infocheck';
import type { Answers, Specimen } from 'infocheck';
import { lookUp, program } from '../program/support/programs.ts';
import { kernelOf, programWith } from '../program/support/shared.ts';
import { needsFullSize } from '../support/full-size.ts';
import { signatures } from './support/sources.ts';

const ADDRESS = 'CL_KERNEL_ARG_ADDRESS_QUALIFIER';

eachDevice('opencl/kernel-argument', (device) => {
  const specimens = Object.entries(signatures(device)).flatMap(([kernel, [guard, ...parameters]]) =>
    parameters.map(([declaration, type, address, qualifiers = '', access = 'NONE'], index): Specimen => ({
      name: declaration.replace(/.*\W/, ''),
      description: `the parameter "${declaration}"`,
      make: async (name) => {
        const { handle } = await programWith(device, kernel);
        if (guard !== '1' && !(await lookUp(device, handle, kernel)).succeeded)
          unsupported('the compiler lacks this type');
        const madeBy = await kernelOf(device, kernel);
        // The specification does not say whether `pipe` is a part of the type's name, or where a pipe lives.
        const isPipe = qualifiers === 'PIPE';
        const answers: Answers = {
          CL_KERNEL_ARG_NAME: name,
          CL_KERNEL_ARG_TYPE_NAME: isPipe ? NOT_ASKED : type,
          CL_KERNEL_ARG_ADDRESS_QUALIFIER: isPipe ? NOT_ASKED : `CL_KERNEL_ARG_ADDRESS_${address}`,
          CL_KERNEL_ARG_ACCESS_QUALIFIER: `CL_KERNEL_ARG_ACCESS_${access}`,
          CL_KERNEL_ARG_TYPE_QUALIFIER:
            qualifiers.match(/\w+/g)?.map((one) => `CL_KERNEL_ARG_TYPE_${one}`) ?? [],
        };
        return { handle: madeBy.with(index), madeBy, answers };
      },
    })),
  );

  checkObjects(device, {
    object: 'kernel-argument',
    when: 'opencl-1.2+ && compiler',
    nullHandle: ['CL_INVALID_KERNEL'],
    mustBe: {
      CL_KERNEL_ARG_NAME: 'the declared name',
      CL_KERNEL_ARG_TYPE_NAME: 'the declared type, without spaces or qualifiers and with "u" for "unsigned"',
      CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        'the declared address space: by default private, and global for an image',
      CL_KERNEL_ARG_ACCESS_QUALIFIER: 'the access of an image or pipe, and none for any other type',
      CL_KERNEL_ARG_TYPE_QUALIFIER: 'the qualifiers of what a pointer points to, with restrict and pipe',
    },
    specimens,
  });

  const common = { spec: 'clGetKernelArgInfo', when: 'opencl-1.2+ && compiler && !custom' };
  check(
    'error/bad-index',
    { ...common, rule: 'An index past the last argument gives CL_INVALID_ARG_INDEX.' },
    async () => {
      const kernel = await kernelOf(device, 'takes_values');
      await forEvery([2, 0xffffffff], (index) =>
        expectStatus(kernel.with(index).ask(ADDRESS), 'CL_INVALID_ARG_INDEX'),
      );
    },
  );

  check(
    'error/no-arguments',
    { ...common, rule: 'A kernel without arguments builds with -cl-kernel-arg-info, and has no argument 0.' },
    async () => {
      needsFullSize('a build of its own');
      const bare = program(device, 'bare', 'kernel void bare(void) {}\n', '-cl-kernel-arg-info');
      const kernel = await kernelOf(device, 'bare', 'bare', bare);
      await expectStatus(kernel.with(0).ask(ADDRESS), 'CL_INVALID_ARG_INDEX');
    },
  );

  check(
    'error/not-asked-for',
    {
      ...common,
      rule: 'Without -cl-kernel-arg-info, the answer is true or CL_KERNEL_ARG_INFO_NOT_AVAILABLE.',
    },
    async () => {
      const answer = await (await kernelOf(device, 'plain')).with(0).ask(ADDRESS);
      if (answer.succeeded) expect(answer).to.equal('CL_KERNEL_ARG_ADDRESS_GLOBAL');
      else await expectStatus(answer, 'CL_KERNEL_ARG_INFO_NOT_AVAILABLE');
    },
  );
});
