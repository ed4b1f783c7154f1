// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, unsupported } from 'infocheck';
import { lookUp } from '../support/macros.ts';
import {
  built,
  expectBuilt,
  kernelOf,
  needsFullSize,
  plain,
  PLAIN_KERNEL,
  program,
  showcase,
} from '../support/programs.ts';
import { SIGNATURES, type Signature } from '../support/showcase-source.ts';
import { checkObjects, NOT_ASKED, type Specimen } from '../support/specimens.ts';

eachDevice('opencl/kernel-argument', (device) => {
  const common = { spec: 'clGetKernelArgInfo', when: 'opencl-1.2+ && compiler' };

  const specimensOf = ({ kernel, parameters, guard }: Signature): Specimen[] =>
    parameters.map(([declaration, type, address, qualifiers = '', access = 'NONE'], index) => ({
      name: declaration.replace(/.*\W/, ''),
      make: async (name) => {
        if (guard && !(await lookUp(device, await built(device, showcase(device)), kernel)).succeeded)
          unsupported('the compiler lacks this type');
        const madeBy = await kernelOf(device, showcase(device), kernel);
        return {
          handle: madeBy.with(index),
          madeBy,
          answers: {
            CL_KERNEL_ARG_NAME: name,
            // The specification does not say whether `pipe` is a part of the type's name, or where a pipe lives.
            CL_KERNEL_ARG_TYPE_NAME: qualifiers === 'PIPE' ? NOT_ASKED : type,
            CL_KERNEL_ARG_ADDRESS_QUALIFIER:
              qualifiers === 'PIPE' ? NOT_ASKED : `CL_KERNEL_ARG_ADDRESS_${address}`,
            CL_KERNEL_ARG_ACCESS_QUALIFIER: `CL_KERNEL_ARG_ACCESS_${access}`,
            CL_KERNEL_ARG_TYPE_QUALIFIER:
              qualifiers.match(/\w+/g)?.map((one) => `CL_KERNEL_ARG_TYPE_${one}`) ?? [],
          },
        };
      },
    }));

  checkObjects(device, {
    object: 'kernel-argument',
    when: common.when,
    nullHandle: ['CL_INVALID_KERNEL'],
    specimens: SIGNATURES.flatMap(specimensOf),
  });

  check(
    'error/bad-index',
    { ...common, rule: 'An index past the last argument gives CL_INVALID_ARG_INDEX.', advisory: 'custom' },
    async () => {
      const kernel = await kernelOf(device, showcase(device), 'takes_values');
      await forEvery([2, 0xffffffff], async (index) =>
        expect((await kernel.with(index).ask('CL_KERNEL_ARG_ADDRESS_QUALIFIER')).status).to.equal(
          'CL_INVALID_ARG_INDEX',
        ),
      );
    },
  );

  check(
    'error/no-arguments',
    {
      ...common,
      rule: 'A kernel without arguments builds with -cl-kernel-arg-info, and index 0 gives CL_INVALID_ARG_INDEX.',
      advisory: 'custom',
    },
    async () => {
      needsFullSize('a build of its own');
      const bare = program(device, 'bare', 'kernel void bare(void) {}\n', '-cl-kernel-arg-info');
      await expectBuilt(device, bare);
      const answer = await (
        await kernelOf(device, bare, 'bare')
      )
        .with(0)
        .ask('CL_KERNEL_ARG_ADDRESS_QUALIFIER');
      expect(answer.status).to.equal('CL_INVALID_ARG_INDEX');
    },
  );

  check(
    'error/not-asked-for',
    {
      ...common,
      rule: 'Without -cl-kernel-arg-info, a query gives either the true answer or CL_KERNEL_ARG_INFO_NOT_AVAILABLE.',
      advisory: 'custom',
    },
    async () => {
      const kernel = await kernelOf(device, plain(device), PLAIN_KERNEL);
      const answer = await kernel.with(0).ask('CL_KERNEL_ARG_ADDRESS_QUALIFIER');
      if (answer.succeeded) expect(answer).to.equal('CL_KERNEL_ARG_ADDRESS_GLOBAL');
      else expect(answer.status).to.equal('CL_KERNEL_ARG_INFO_NOT_AVAILABLE');
    },
  );
});
