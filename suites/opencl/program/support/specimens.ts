/** Programs in each state. */
import { anyOf, expect, expectStatus, NOT_ASKED, text, warn } from 'infocheck';
import type { Answer, Answers, Call, Made, OpenclDevice, Specimen } from 'infocheck';
import { GLOBAL_VARIABLE_BYTES } from '../../kernel/support/sources.ts';
import {
  BINARY_QUERIES,
  KERNEL_QUERIES,
  LEFT_TO_OTHERS,
  NEVER_BUILT,
  programOf,
  sourceOrNothing,
  withKernels,
  withoutKernels,
} from './answers.ts';
import { rebuilt, reloaded } from './binaries.ts';
import { compiled, expectBuilt, fromSource, linked, kernelsIn, plain, program } from './programs.ts';
import type { Program } from './programs.ts';
import { sharedProgram } from './shared.ts';
import { builtFromIl, fromIl, IL_KERNEL, oldestSpirv, spirvModule } from './spirv.ts';

const UNBUILT_SOURCE = 'kernel void never_built(void) {}\n';
const FAILURE_TEXT = 'this_build_must_fail';
const FAILING_SOURCE = `#error ${FAILURE_TEXT}\n`;
/** Longer than a page, and not all ASCII. */
const LONG_SOURCE = `/* ${'größer '.repeat(500)}*/\r\n${UNBUILT_SOURCE}`;
const WITHOUT_EXECUTABLE: Specimen['separateRule'] = {
  tries: ['clGetProgram', 'a program that has no executable'],
};

export function programSpecimens(device: OpenclDevice): Specimen[] {
  const made = (one: Partial<Program>, answers: Answers): Made => programOf(device, one, answers);
  const unbuilt = (one: Partial<Program>, answers: Answers): Made =>
    made(one, { ...withoutKernels('NONE'), ...NEVER_BUILT, ...answers });
  const ofSource = (name: string, source: string, context?: Call): Partial<Program> => ({
    handle: fromSource(device, name, source, context),
    source,
  });
  const module = (): string => spirvModule(device, oldestSpirv(device)).toString('hex');
  const fromLinking = async (name: string, options: string, answers: Answers): Promise<Made> =>
    made({ handle: (await linked(device, name, options)).handle, options }, answers);
  const failed = async (one: Program): Promise<Made> => {
    await expectStatus(one.build, 'CL_BUILD_PROGRAM_FAILURE');
    return made(one, {
      ...withoutKernels('NONE'),
      CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_ERROR',
      CL_PROGRAM_BUILD_LOG: (answer: Answer) =>
        String(answer.value).includes(FAILURE_TEXT) ||
        warn(`${answer.description} lacks the text of the #error that ended the build`, answer),
    });
  };

  return [
    {
      name: 'failed',
      description: 'a program whose build failed',
      separately: [...KERNEL_QUERIES, ...BINARY_QUERIES],
      when: 'compiler',
      separateRule: WITHOUT_EXECUTABLE,
      // It stops in the preprocessor, which is the quickest way to fail.
      make: () => failed(program(device, 'failing', FAILING_SOURCE, '-D UNUSED')),
    },
    {
      name: 'unbuilt',
      description: 'a program that was never built',
      separately: [...KERNEL_QUERIES, ...BINARY_QUERIES, 'CL_PROGRAM_BUILD_LOG'],
      separateRule: WITHOUT_EXECUTABLE,
      make: (name) => unbuilt(ofSource(name, UNBUILT_SOURCE), { CL_PROGRAM_BUILD_LOG: '' }),
    },
    {
      name: 'in-another-context',
      description: 'an unbuilt program with a long source, in another context',
      make: (name) => {
        const context = device.makeContext('another-context');
        return unbuilt(ofSource(name, LONG_SOURCE, context), {
          ...LEFT_TO_OTHERS,
          CL_PROGRAM_CONTEXT: context,
        });
      },
    },
    {
      name: 'built-twice',
      description: 'a program whose second build failed too',
      separately: ['CL_PROGRAM_BUILD_OPTIONS'],
      when: 'compiler',
      make: async (name) => {
        const first = program(device, name, FAILING_SOURCE, '-D FIRST_OF_TWO');
        const args = [first.handle, 0, null, text('-D SECOND'), null, null];
        const build = device.call('clBuildProgram', args, { mayFail: true });
        const { handle, answers } = await failed({
          ...first,
          build,
          handle: first.handle.after(build),
          options: '-D SECOND',
        });
        return { handle, answers: { ...answers, ...LEFT_TO_OTHERS } };
      },
    },
    {
      name: 'for-two-devices',
      description: 'an unbuilt program for two devices',
      separately: ['CL_PROGRAM_BINARY_SIZES'],
      separateRule: WITHOUT_EXECUTABLE,
      make: (name) => {
        const context = device.makeContext('two-devices', [device.sibling, device]);
        const answers: Answers = {
          CL_PROGRAM_CONTEXT: context,
          CL_PROGRAM_NUM_DEVICES: 2,
          CL_PROGRAM_DEVICES: anyOf([device.sibling, device], [device, device.sibling]),
          CL_PROGRAM_BINARY_SIZES: [0, 0],
        };
        return unbuilt(ofSource(name, UNBUILT_SOURCE, context), answers);
      },
    },
    {
      name: 'from-several-strings',
      description: 'a program built from several strings',
      when: 'compiler',
      make: async () => made(plain(device), withKernels(await kernelsIn(device, plain(device)))),
    },
    {
      name: 'with-many-kernels',
      description: 'a program with many kinds of kernel',
      when: 'compiler',
      make: async () => {
        const names = await kernelsIn(device, sharedProgram(device));
        const answers: Answers = { ...withKernels(names), CL_PROGRAM_BINARY_SIZES: NOT_ASKED };
        if (names.includes('keeps_global'))
          answers.CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = (answer: Answer) =>
            expect(answer).to.be.at.least(GLOBAL_VARIABLE_BYTES);
        return made(sharedProgram(device), answers);
      },
    },
    {
      name: 'from-binary',
      description: 'a program built from a binary',
      separately: ['CL_PROGRAM_SOURCE'],
      when: 'compiler',
      make: async () => {
        const original = plain(device);
        const copy = await rebuilt(device, original);
        await expectBuilt(device, copy);
        const kernels = withKernels(await kernelsIn(device, original));
        return made(copy, { ...kernels, CL_PROGRAM_SOURCE: sourceOrNothing(original.source) });
      },
    },
    {
      name: 'from-binary-and-unbuilt',
      description: "a program made from an executable's binary, and not yet built",
      separately: ['CL_PROGRAM_BINARY_TYPE'],
      when: 'compiler',
      make: async (name) => {
        const handle = await reloaded(device, name, plain(device));
        const answers: Answers = {
          ...LEFT_TO_OTHERS,
          CL_PROGRAM_BUILD_STATUS: NOT_ASKED,
          CL_PROGRAM_BUILD_OPTIONS: NOT_ASKED,
          CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_EXECUTABLE',
        };
        return unbuilt({ handle }, answers);
      },
    },
    {
      name: 'compiled',
      description: 'a program that is compiled and not linked',
      separately: KERNEL_QUERIES,
      separateRule: WITHOUT_EXECUTABLE,
      when: 'opencl-1.2+ && compiler',
      make: async () => {
        await expectBuilt(device, compiled(device));
        return made(compiled(device), withoutKernels('COMPILED_OBJECT'));
      },
    },
    {
      name: 'from-compiled-binary',
      description: "a program made from a compiled object's binary",
      separately: [...KERNEL_QUERIES, 'CL_PROGRAM_BINARY_SIZES', 'CL_PROGRAM_BUILD_STATUS'],
      separateRule: WITHOUT_EXECUTABLE,
      when: 'opencl-1.2+ && compiler',
      make: async (name) => {
        const handle = await reloaded(device, name, compiled(device));
        return made({ handle }, { ...withoutKernels('COMPILED_OBJECT'), ...NEVER_BUILT });
      },
    },
    {
      name: 'linked',
      description: 'a linked program',
      when: 'compiler && linker',
      make: (name) => fromLinking(name, '', withKernels(['compiled'])),
    },
    {
      name: 'library',
      separately: [...KERNEL_QUERIES, 'CL_PROGRAM_BUILD_OPTIONS'],
      when: 'compiler && linker',
      make: (name) => fromLinking(name, '-create-library', withoutKernels('LIBRARY')),
    },
    {
      name: 'from-il-and-unbuilt',
      description: 'a program made from SPIR-V, and not yet built',
      when: 'spirv',
      make: (name) => {
        const handle = fromIl(device, oldestSpirv(device), name);
        return unbuilt({ handle }, { ...LEFT_TO_OTHERS, CL_PROGRAM_IL: module() });
      },
    },
    {
      name: 'from-il',
      description: 'a program built from SPIR-V',
      separately: ['CL_PROGRAM_SOURCE'],
      when: 'compiler && spirv',
      make: async () => {
        const handle = await expectBuilt(device, builtFromIl(device));
        return made(
          { handle },
          { ...withKernels([IL_KERNEL]), CL_PROGRAM_SOURCE: sourceOrNothing(''), CL_PROGRAM_IL: module() },
        );
      },
    },
  ];
}
