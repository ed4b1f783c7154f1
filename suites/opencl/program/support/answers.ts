/** What clGetProgramInfo and clGetProgramBuildInfo must say of a program in each state. */
import { expect, fail, NOT_ASKED, refused, show, warn } from 'infocheck';
import type { Answer, Answers, Handle, Made, OpenclDevice, QueryName } from 'infocheck';
import { expectOneNonZeroEntry } from '../../memory/support/answers.ts';
import { lackingFrom } from '../../support/lists.ts';
import type { Program } from './programs.ts';

export const KERNEL_QUERIES: QueryName[] = ['CL_PROGRAM_NUM_KERNELS', 'CL_PROGRAM_KERNEL_NAMES'];
export const BINARY_QUERIES: QueryName[] = ['CL_PROGRAM_BINARY_SIZES', 'CL_PROGRAM_BINARY_TYPE'];

/** For a specimen whose state an earlier specimen shares, so that one bug does not fail two results. */
export const LEFT_TO_OTHERS: Answers = Object.fromEntries(
  [...KERNEL_QUERIES, ...BINARY_QUERIES].map((query) => [query, NOT_ASKED]),
);

const NO_EXECUTABLE = refused('CL_INVALID_PROGRAM_EXECUTABLE');
export const withoutKernels = (binaryType: string): Answers => ({
  CL_PROGRAM_NUM_KERNELS: NO_EXECUTABLE,
  CL_PROGRAM_KERNEL_NAMES: NO_EXECUTABLE,
  CL_PROGRAM_NUM_HOST_PIPES_INTEL: NOT_ASKED,
  CL_PROGRAM_HOST_PIPE_NAMES_INTEL: NOT_ASKED,
  CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: NOT_ASKED,
  CL_PROGRAM_BINARY_TYPE: `CL_PROGRAM_BINARY_TYPE_${binaryType}`,
  ...(binaryType === 'NONE' && { CL_PROGRAM_BINARY_SIZES: [0] }),
});
export const withKernels = (names: string[]): Answers => ({
  CL_PROGRAM_NUM_KERNELS: names.length,
  CL_PROGRAM_KERNEL_NAMES: (answer: Answer) => {
    const found = String(answer.value).split(';');
    if (found.toSorted().join() === names.toSorted().join()) return;
    const lacking = lackingFrom(found, names);
    const fault = lacking.length > 0 ? `lacks ${show(lacking)}` : `is ${show(answer.value)}`;
    fail(`${answer.description} ${fault}`, answer.fact.expecting({ members: names }));
  },
});
export const NEVER_BUILT: Answers = {
  CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_NONE',
  CL_PROGRAM_BUILD_LOG: NOT_ASKED,
};

export const sourceOrNothing = (source: string) => (answer: Answer) => {
  expect(answer).to.be.oneOf([...new Set(['', source])]);
  // The specification says "a null string", which some read as no bytes at all.
  if (answer.reportedSize === 0)
    warn(`${answer.description} has no bytes, not even a NUL`, answer.size.expecting({ atLeast: 1 }));
};

/** The answers of a built program of one device, with `answers` in place of those that differ. */
export const programOf = (
  device: OpenclDevice,
  { handle, source, options = '' }: Partial<Program>,
  answers: Answers,
): Made => {
  // Constructors exist in OpenCL 2.2 alone; elsewhere CL_FALSE may be the answer in any state.
  const kernels = answers.CL_PROGRAM_NUM_KERNELS;
  const isRefused = kernels === NO_EXECUTABLE && device.has('opencl-2.2');
  const constructors = typeof kernels === 'number' ? false : isRefused ? NO_EXECUTABLE : NOT_ASKED;
  return {
    handle: handle as Handle,
    answers: {
      CL_PROGRAM_CONTEXT: device.context,
      CL_PROGRAM_NUM_DEVICES: 1,
      CL_PROGRAM_DEVICES: [device],
      CL_PROGRAM_SOURCE: source ?? NOT_ASKED,
      CL_PROGRAM_IL: '',
      CL_PROGRAM_BINARY_SIZES: expectOneNonZeroEntry,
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
