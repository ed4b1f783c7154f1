// RUN: %{run} %s
import { anyOf, check, checkObjects, eachDevice, expect, expectStatus, forEvery, NOT_ASKED } from 'infocheck';
import type { Answers, Rule, Specimen } from 'infocheck';
import { program } from '../program/support/programs.ts';
import { kernelOf, optionalKernel } from '../program/support/shared.ts';
import { needsFullSize } from '../support/full-size.ts';
import { preferably } from '../support/warnings.ts';
import { signatures, type Parameter } from './support/signatures.ts';

const ADDRESS = 'CL_KERNEL_ARG_ADDRESS_QUALIFIER';
const PAST_THE_END: Rule['tries'] = ['clGetKernelArgInfo', 'an index past the last argument'];

const nameIn = ([declaration]: Parameter): string => declaration.replace(/.*\W/, '');

eachDevice('opencl/kernel-argument', (device) => {
  function answersFor(one: Parameter): Answers {
    const [, type, address = 'PRIVATE', qualifiers = '', access = 'NONE'] = one;
    const flags = qualifiers.match(/\w+/g)?.map((flag) => `CL_KERNEL_ARG_TYPE_${flag}`) ?? [];
    const space = `CL_KERNEL_ARG_ADDRESS_${address}`;
    const answers: Answers = {
      CL_KERNEL_ARG_NAME: nameIn(one),
      // The specification removes all white space, and the CTS keeps that after `struct`.
      CL_KERNEL_ARG_TYPE_NAME: anyOf(...new Set([type, type.replace(' ', '')])),
      // An image is global by the language, and private by the letter of this query.
      [ADDRESS]: type.startsWith('image') ? preferably(space, 'CL_KERNEL_ARG_ADDRESS_PRIVATE') : space,
      CL_KERNEL_ARG_ACCESS_QUALIFIER: `CL_KERNEL_ARG_ACCESS_${access}`,
      // The text of OpenCL 1.2 speaks of restrict on the type that is pointed to, so a driver may leave it out.
      CL_KERNEL_ARG_TYPE_QUALIFIER:
        device.has('opencl-2.0+') || !qualifiers.includes('RESTRICT')
          ? flags
          : preferably(
              flags,
              flags.filter((flag) => !flag.endsWith('RESTRICT')),
            ),
    };
    // The specification does not say whether `pipe` is a part of the type's name, or where a pipe lives.
    return qualifiers === 'PIPE'
      ? { ...answers, CL_KERNEL_ARG_TYPE_NAME: NOT_ASKED, [ADDRESS]: NOT_ASKED }
      : answers;
  }

  const parameter = (kernel: string, index: number, one: Parameter): Specimen => ({
    name: nameIn(one),
    description: `the parameter "${one[0]}"`,
    make: async () => {
      const madeBy = await optionalKernel(device, kernel);
      return { handle: madeBy.with(index), madeBy, answers: answersFor(one) };
    },
  });
  // Of the kernel with many parameters, only the last is asked.
  const specimens = Object.entries(signatures(device)).flatMap(([kernel, [, ...parameters]]) =>
    parameters.map((one, index) => parameter(kernel, index, one)).slice(kernel === 'takes_many' ? -1 : 0),
  );
  const [, , pair] = signatures(device).takes_values as [string, Parameter, Parameter];
  specimens.push({
    name: 'of-a-clone',
    description: `the parameter "${pair[0]}" of a cloned kernel`,
    when: 'opencl-2.1+',
    make: async (name) => {
      const madeBy = device.call('clCloneKernel', [await kernelOf(device, 'takes_values')], { name });
      return { handle: madeBy.with(1), madeBy, answers: answersFor(pair) };
    },
  });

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
    { ...common, rule: 'An index past the last argument gives CL_INVALID_ARG_INDEX.', tries: PAST_THE_END },
    async () => {
      const kernel = await kernelOf(device, 'takes_values');
      await forEvery([2, 0xffffffff], (index) =>
        expectStatus(kernel.with(index).ask(ADDRESS), 'CL_INVALID_ARG_INDEX'),
      );
    },
  );

  check(
    'error/no-arguments',
    {
      ...common,
      rule: 'A kernel without arguments builds with -cl-kernel-arg-info, and has no argument 0.',
      tries: PAST_THE_END,
    },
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
      rule: 'Without -cl-kernel-arg-info, clGetKernelArgInfo gives the right answer or CL_KERNEL_ARG_INFO_NOT_AVAILABLE.',
    },
    async () => {
      const answer = await (await kernelOf(device, 'plain')).with(0).ask(ADDRESS);
      if (answer.succeeded) expect(answer).to.equal('CL_KERNEL_ARG_ADDRESS_GLOBAL');
      else await expectStatus(answer, 'CL_KERNEL_ARG_INFO_NOT_AVAILABLE');
    },
  );
});
