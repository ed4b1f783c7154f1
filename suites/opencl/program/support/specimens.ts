/** Programs in each state, with what clGetProgramInfo and clGetProgramBuildInfo must say of them. */
import { anyOf, expect, expectStatus, NOT_ASKED, refused, warn } from 'infocheck';
import type { Answer, Answers, Call, Handle, Made, OpenclDevice, QueryName, Specimen } from 'infocheck';
import { GLOBAL_VARIABLE_BYTES } from '../../kernel/support/sources.ts';
import { isOneAndNotZero } from '../../memory/support/answers.ts';
import { needsFullSize } from '../../support/full-size.ts';
import { reloaded } from './binaries.ts';
import {
  building,
  built,
  compiled,
  expectBuilt,
  fromSource,
  linking,
  lookUp,
  plain,
  program,
} from './programs.ts';
import type { Program } from './programs.ts';
import { sharedProgram } from './shared.ts';
import { fromIl, IL_KERNEL, spirvModule, spirvVersions } from './spirv.ts';

const KERNEL_QUERIES: QueryName[] = ['CL_PROGRAM_NUM_KERNELS', 'CL_PROGRAM_KERNEL_NAMES'];
const BINARY_QUERIES: QueryName[] = ['CL_PROGRAM_BINARY_SIZES', 'CL_PROGRAM_BINARY_TYPE'];
const UNBUILT_SOURCE = 'kernel void never_built(void) {}\n';
const FAILURE_TEXT = 'this_build_must_fail';

const NO_EXECUTABLE = refused('CL_INVALID_PROGRAM_EXECUTABLE');
const withoutKernels = (binaryType: string): Answers => ({
  CL_PROGRAM_NUM_KERNELS: NO_EXECUTABLE,
  CL_PROGRAM_KERNEL_NAMES: NO_EXECUTABLE,
  CL_PROGRAM_NUM_HOST_PIPES_INTEL: NOT_ASKED,
  CL_PROGRAM_HOST_PIPE_NAMES_INTEL: NOT_ASKED,
  CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: NOT_ASKED,
  CL_PROGRAM_BINARY_TYPE: `CL_PROGRAM_BINARY_TYPE_${binaryType}`,
  ...(binaryType === 'NONE' && { CL_PROGRAM_BINARY_SIZES: [0] }),
});
const withKernels = (names: string[]): Answers => ({
  CL_PROGRAM_NUM_KERNELS: names.length,
  CL_PROGRAM_KERNEL_NAMES: (answer: Answer) =>
    expect(answer.fact.as('the names in', (list) => String(list).split(';'))).to.have.members(names),
});
const NEVER_BUILT: Answers = { CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_NONE', CL_PROGRAM_BUILD_LOG: NOT_ASKED };

const sourceOrNothing = (source: string) => (answer: Answer) => {
  expect(answer).to.be.oneOf([...new Set(['', source])]);
  // The specification says "a null string", which some read as no bytes at all.
  if (answer.reportedSize === 0)
    warn(`${answer.description} has no bytes, not even a NUL`, answer.size.expecting({ atLeast: 1 }));
};

export function programSpecimens(device: OpenclDevice): Specimen[] {
  /** A built program of one device, but for what `answers` says. */
  const made = ({ handle, source, options = '' }: Partial<Program>, answers: Answers): Made => {
    // Constructors exist in OpenCL 2.2 alone; elsewhere CL_FALSE may be the answer in any state.
    const hasKernels = answers.CL_PROGRAM_NUM_KERNELS !== NO_EXECUTABLE;
    const constructors = hasKernels ? false : device.has('opencl-2.2') ? NO_EXECUTABLE : NOT_ASKED;
    return {
      handle: handle as Handle,
      answers: {
        CL_PROGRAM_CONTEXT: device.context,
        CL_PROGRAM_NUM_DEVICES: 1,
        CL_PROGRAM_DEVICES: [device],
        CL_PROGRAM_SOURCE: source ?? NOT_ASKED,
        CL_PROGRAM_IL: '',
        CL_PROGRAM_BINARY_SIZES: isOneAndNotZero,
        CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_EXECUTABLE',
        CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_SUCCESS',
        CL_PROGRAM_BUILD_OPTIONS: options,
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: device.has('opencl-3.0+ && !global-variables')
          ? 0
          : undefined,
        CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: constructors,
        CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: constructors,
        ...answers,
      },
    };
  };
  /** Of the kernels in a program's source, those that the preprocessor has left. */
  const kernelsIn = async (one: Program): Promise<string[]> => {
    const handle = await expectBuilt(device, one);
    const declared = one.source.match(/(?<=^kernel .*void )\w+/gm) ?? [];
    const found = await Promise.all(declared.map((name) => lookUp(device, handle, name)));
    return declared.filter((_, index) => found[index]?.succeeded);
  };
  const unbuilt = (name: string, answers: Answers, context?: Call): Made => {
    const handle = fromSource(device, name, UNBUILT_SOURCE, context);
    return made(
      { handle, source: UNBUILT_SOURCE },
      { ...withoutKernels('NONE'), ...NEVER_BUILT, ...answers },
    );
  };
  const linked = async (name: string, options: string, answers: Answers): Promise<Made> => {
    needsFullSize('linking, which some drivers never cache,');
    return made(
      { handle: linking(device, name, await built(device, compiled(device)), options), options },
      answers,
    );
  };

  return [
    {
      name: 'failed',
      description: 'a program whose build failed',
      separately: [...KERNEL_QUERIES, ...BINARY_QUERIES],
      when: 'compiler',
      make: async () => {
        // It stops in the preprocessor, which is the quickest way to fail.
        const failing = program(device, 'failing', `#error ${FAILURE_TEXT}\n`, '-D UNUSED');
        await expectStatus(failing.build, 'CL_BUILD_PROGRAM_FAILURE');
        return made(failing, {
          ...withoutKernels('NONE'),
          CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_ERROR',
          CL_PROGRAM_BUILD_LOG: (answer: Answer) =>
            String(answer.value).includes(FAILURE_TEXT) ||
            warn(`${answer.description} lacks the text of the #error that ended the build`, answer),
        });
      },
    },
    {
      name: 'unbuilt',
      description: 'a program that was never built',
      separately: [...KERNEL_QUERIES, ...BINARY_QUERIES, 'CL_PROGRAM_BUILD_LOG'],
      make: (name) => unbuilt(name, { CL_PROGRAM_BUILD_LOG: '' }),
    },
    {
      name: 'for-two-devices',
      description: 'an unbuilt program for two devices',
      separately: ['CL_PROGRAM_BINARY_SIZES'],
      make: (name) => {
        const context = device.makeContext('two-devices', [device.sibling, device]);
        const answers: Answers = {
          CL_PROGRAM_CONTEXT: context,
          CL_PROGRAM_NUM_DEVICES: 2,
          CL_PROGRAM_DEVICES: anyOf([device.sibling, device], [device, device.sibling]),
          CL_PROGRAM_BINARY_SIZES: [0, 0],
        };
        return unbuilt(name, answers, context);
      },
    },
    {
      name: 'from-several-strings',
      description: 'a program built from several strings',
      when: 'compiler',
      make: async () => made(plain(device), withKernels(await kernelsIn(plain(device)))),
    },
    {
      name: 'with-many-kernels',
      description: 'a program with many kinds of kernel',
      when: 'compiler',
      make: async () => {
        const names = await kernelsIn(sharedProgram(device));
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
      make: async (name) => {
        const original = plain(device);
        const copy = building(device, await reloaded(device, name, original), '', original.options);
        await expectBuilt(device, copy);
        const kernels = withKernels(await kernelsIn(original));
        return made(copy, { ...kernels, CL_PROGRAM_SOURCE: sourceOrNothing(original.source) });
      },
    },
    {
      name: 'compiled',
      description: 'a program that is compiled and not linked',
      separately: KERNEL_QUERIES,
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
      make: (name) => linked(name, '', withKernels(['compiled'])),
    },
    {
      name: 'library',
      separately: [...KERNEL_QUERIES, 'CL_PROGRAM_BUILD_OPTIONS'],
      when: 'compiler && linker',
      make: (name) => linked(name, '-create-library', withoutKernels('LIBRARY')),
    },
    {
      name: 'from-il',
      description: 'a program built from SPIR-V',
      separately: ['CL_PROGRAM_SOURCE'],
      when: 'compiler && spirv',
      make: async () => {
        const [oldest = '1.0'] = spirvVersions(device);
        const handle = await expectBuilt(device, building(device, fromIl(device, oldest)));
        const module = spirvModule(device, oldest).toString('hex');
        return made(
          { handle },
          { ...withKernels([IL_KERNEL]), CL_PROGRAM_SOURCE: sourceOrNothing(''), CL_PROGRAM_IL: module },
        );
      },
    },
  ];
}
