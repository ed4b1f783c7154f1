// RUN: %{run} %s
import { check, checkObjects, eachDevice, expect, expectStatus, NOT_ASKED, sweep } from 'infocheck';
import type { Answer, Answers, NamedCase, OpenclDevice, QueryName, Specimen } from 'infocheck';
import { GLOBAL_VARIABLE_BYTES } from '../kernel/support/sources.ts';
import { placeOf } from '../support/places.ts';
import { buildAnswers, expectKernels, programAnswers, withKernels } from './support/answers.ts';
import { fromSource, kernelsIn } from './support/programs.ts';
import { sharedProgram } from './support/shared.ts';
import { SOURCE } from './support/sources.ts';
import { devicesOf, type Build } from './support/states.ts';
import { programTables } from './support/tables.ts';

const NEEDS_EXECUTABLE = 'or CL_INVALID_PROGRAM_EXECUTABLE while it has no executable';

const OF_KERNELS: QueryName[] = ['CL_PROGRAM_NUM_KERNELS', 'CL_PROGRAM_KERNEL_NAMES'];
const KERNELS = 'value/clCreateKernelsInProgram';
const SIZES = 'CL_PROGRAM_BINARY_SIZES';
const TYPE = 'CL_PROGRAM_BINARY_TYPE';
const OPTIONS = 'CL_PROGRAM_BUILD_OPTIONS';
const separateRule: NamedCase['separateRule'] = {
  tries: ['clGetProgram', 'a program that has no executable'],
};

const named: Record<string, NamedCase> = {
  unbuilt: {
    is: [],
    description: 'a program that was never built',
    separately: [...OF_KERNELS, SIZES, TYPE, 'CL_PROGRAM_BUILD_LOG'],
    separateRule,
  },
  failed: { is: ['failed-build'], separately: [...OF_KERNELS, SIZES, TYPE], separateRule },
  'in-another-context': { is: ['in-another-context', 'long-source'] },
  'built-twice': { is: ['failed-build', 'failed-build-with-other-options'], separately: [OPTIONS] },
  'for-two-devices': { is: ['for-two-devices'], separately: [SIZES], separateRule },
  'from-several-strings': { is: ['several-strings', 'build'] },
  'from-binary': { is: ['from-a-binary', 'build'], separately: ['CL_PROGRAM_SOURCE'] },
  'from-binary-and-unbuilt': { is: ['from-a-binary'], separately: [TYPE] },
  compiled: { is: ['compile'], separately: OF_KERNELS, separateRule },
  'from-compiled-binary': {
    is: ['from-a-compiled-binary'],
    separately: [...OF_KERNELS, SIZES, 'CL_PROGRAM_BUILD_STATUS'],
    separateRule,
  },
  linked: { is: ['compile', 'link'] },
  library: { is: ['compile', 'link-a-library'], separately: [...OF_KERNELS, OPTIONS] },
  'from-il-and-unbuilt': { is: ['from-SPIR-V'] },
  'from-il': { is: ['from-SPIR-V', 'build'], separately: ['CL_PROGRAM_SOURCE'] },
};

/** The program that the checks of kernels share. `leading` are the arguments after it. */
const withManyKernels = (device: OpenclDevice, ...leading: OpenclDevice[]): Specimen => ({
  name: 'with-many-kernels',
  description: 'a program with many kinds of kernel',
  when: 'compiler',
  async make() {
    const { handle, source, options } = sharedProgram(device);
    const names = await kernelsIn(device, sharedProgram(device));
    const answers: Answers = {
      ...withKernels(names),
      CL_PROGRAM_SOURCE: source,
      [OPTIONS]: options,
      // Asking for its binary would compile all its kernels.
      [SIZES]: NOT_ASKED,
    };
    if (names.includes('keeps_global'))
      answers.CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE = (answer: Answer) =>
        expect(answer).to.be.at.least(GLOBAL_VARIABLE_BYTES);
    return { handle: handle.with(...leading), answers };
  },
});

eachDevice('opencl/program', (device) => {
  checkObjects(device, {
    object: 'program',
    creation: 'clBuildProgram',
    nullHandle: ['CL_INVALID_PROGRAM'],
    byOwnCalls: ['CL_PROGRAM_BINARIES'],
    also: {
      [KERNELS]: {
        rule: "clCreateKernelsInProgram counts a program's kernels. Without an executable, it and clCreateKernel fail.",
        spec: 'clCreateKernelsInProgram',
        titles: { 'wrong-value': "clCreateKernelsInProgram miscounts a program's kernels" },
      },
    },
    rules: {
      CL_PROGRAM_BINARIES: {
        titles: { 'wrong-value': 'CL_PROGRAM_BINARIES and CL_PROGRAM_BINARY_SIZES disagree on the size' },
        impact:
          'A program that saves its binary has its memory overwritten, or saves one that does not load.',
      },
    },
    counted: { retain: 'clRetainProgram', make: (name) => fromSource(device, name, SOURCE) },
    mustBe: {
      CL_PROGRAM_CONTEXT: 'the context that it was made in',
      CL_PROGRAM_NUM_DEVICES: 'the number of its devices',
      CL_PROGRAM_DEVICES: 'the devices that it was made for',
      CL_PROGRAM_SOURCE: 'its source strings joined, or empty if it was not made from source',
      CL_PROGRAM_IL: ['the IL that it was made from, or else empty', 'OPT-21'],
      CL_PROGRAM_BINARY_SIZES: 'one size for each device, which is 0 exactly where there is no binary',
      CL_PROGRAM_BINARIES: 'written where the caller points, at the sizes in CL_PROGRAM_BINARY_SIZES',
      CL_PROGRAM_NUM_KERNELS: `the number of its kernels, ${NEEDS_EXECUTABLE}`,
      CL_PROGRAM_KERNEL_NAMES: `the names of its kernels between semicolons, ${NEEDS_EXECUTABLE}`,
      CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: ['CL_FALSE for a program without constructors', 'OPT-27'],
      CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: ['CL_FALSE for a program without destructors', 'OPT-27'],
    },
    specimens: [
      ...sweep(device, programTables(device), {
        named,
        ask: async (program) => ({
          handle: program.handle,
          answers: programAnswers(device, program, await placeOf(device, program.way)),
          also: { [KERNELS]: () => expectKernels(device, program) },
        }),
      }),
      withManyKernels(device),
    ],
  });
});

eachDevice('opencl/program-build', (device) => {
  checkObjects(device, {
    object: 'program-build',
    nullHandle: ['CL_INVALID_PROGRAM'],
    mustBe: {
      CL_PROGRAM_BUILD_STATUS: 'the outcome of the last build, compile or link, or CL_BUILD_NONE before any',
      CL_PROGRAM_BUILD_OPTIONS: 'the options of the last build, compile or link',
      CL_PROGRAM_BUILD_LOG: 'the log of the last build, or empty before any',
      CL_PROGRAM_BINARY_TYPE: 'the type of the binary that it has, if any',
      CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: [
        'enough for its global variables, or 0 without support for them',
        'OPT-14',
      ],
    },
    specimens: [
      ...sweep(device, programTables(device), {
        named,
        arguments: { device: { 'of-this-device': { index: -1 }, 'of-the-other-device': { index: 0 } } },
        allows: ({ index }: { index: number }, { builds }) => index < builds.length - 1,
        async ask(program, { index }) {
          const { way, state } = program;
          const handle = program.handle.with(devicesOf(way, await placeOf(device, way)).at(index) ?? device);
          return { handle, answers: buildAnswers(device, program, handle, state.builds.at(index) as Build) };
        },
      }),
      withManyKernels(device, device),
    ],
  });

  for (const [title, what, other] of [
    ['null-device', 'a NULL device', () => null],
    ['other-device', "a device that is not the program's", () => device.sibling],
  ] as const) {
    const rule = `clGetProgramBuildInfo gives CL_INVALID_DEVICE for ${what}.`;
    check(
      `error/${title}`,
      { rule, spec: 'clGetProgramBuildInfo', when: '!custom', tries: ['clGetProgramBuildInfo', what] },
      () => {
        const answer = fromSource(device, 'idle', SOURCE).with(other()).ask('CL_PROGRAM_BUILD_STATUS');
        return expectStatus(answer, 'CL_INVALID_DEVICE', `asked of an unbuilt program, for ${what}`);
      },
    );
  }
});
