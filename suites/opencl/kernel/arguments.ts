// RUN: %{run} %s
import { ANY_ANSWER, anyOf, check, checkObjects, eachDevice, expect, expectStatus } from 'infocheck';
import { forEvery, sweep } from 'infocheck';
import type { Answers, Rule } from 'infocheck';
import { program } from '../program/support/programs.ts';
import { kernelOf } from '../program/support/shared.ts';
import { preferably } from '../support/warnings.ts';
import type { Parameter } from './support/signatures.ts';
import { kernelTables, type Way } from './support/tables.ts';

const ADDRESS = 'CL_KERNEL_ARG_ADDRESS_QUALIFIER';
const PAST_THE_END: Rule['tries'] = ['clGetKernelArgInfo', 'an index past the last argument'];

const INDICES = Object.fromEntries([
  ...Array.from({ length: 8 }, (_, index) => [`for-argument-${index}`, { index }]),
  ['for-the-last-of-many', { index: -1 }],
]);

/** Only a source that was built with -cl-kernel-arg-info must have the information. */
const hasInformation = ({ from, kernel }: Way): boolean =>
  (!from || from === 'rebuild') && kernel !== 'plain';

eachDevice('opencl/kernel-argument', (device) => {
  function answersFor(one: Parameter): Answers {
    const [declaration, type, address = 'PRIVATE', qualifiers = '', access = 'NONE'] = one;
    const flags = qualifiers.match(/\w+/g)?.map((flag) => `CL_KERNEL_ARG_TYPE_${flag}`) ?? [];
    const space = `CL_KERNEL_ARG_ADDRESS_${address}`;
    const answers: Answers = {
      CL_KERNEL_ARG_NAME: declaration.replace(/.*\W(\w+)(\[\])?$/, '$1'),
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
      ? { ...answers, CL_KERNEL_ARG_TYPE_NAME: ANY_ANSWER, [ADDRESS]: ANY_ANSWER }
      : answers;
  }

  const specimens = sweep(device, kernelTables(device), {
    arguments: { index: INDICES },
    allows: ({ index }: { index: number }, _, { parameters, from }) =>
      index < 0
        ? parameters.length > 8
        : index < parameters.length || (index === 0 && from === 'built-in kernel'),
    async ask({ handle, way }, { index }) {
      const parameter = way.parameters.at(index);
      const asked = handle.with(index < 0 ? way.parameters.length - 1 : index);
      const answers = answersFor(parameter ?? ['', '']);
      if (hasInformation(way)) return { handle: asked, answers };
      // What is given must be right all the same, and what is not must be refused as not available.
      for (const query of Object.keys(answers) as (keyof Answers)[]) {
        const answer = await asked.ask(query).catch(() => undefined);
        if (answer?.status.value === 'CL_KERNEL_ARG_INFO_NOT_AVAILABLE' || !parameter)
          answers[query] = ANY_ANSWER;
      }
      return { handle: asked, answers };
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
