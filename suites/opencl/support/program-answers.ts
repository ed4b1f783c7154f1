/** What the history of a program dictates that it answers. */
import { expect, warn } from 'infocheck';
import type { Answer, Handle, OpenclDevice } from 'infocheck';
import { FAILURE_TEXT, type Program } from './programs.ts';
import { isHeld } from './reference-counts.ts';
import { NOT_ASKED, refused, type Made } from './specimens.ts';

export type Answers = NonNullable<Made['answers']>;

const NO_EXECUTABLE = refused('CL_INVALID_PROGRAM_EXECUTABLE');
export const WITHOUT_KERNELS: Answers = {
  CL_PROGRAM_NUM_KERNELS: NO_EXECUTABLE,
  CL_PROGRAM_KERNEL_NAMES: NO_EXECUTABLE,
  CL_PROGRAM_NUM_HOST_PIPES_INTEL: NOT_ASKED,
  CL_PROGRAM_HOST_PIPE_NAMES_INTEL: NOT_ASKED,
  CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: NOT_ASKED,
};
export const NEVER_BUILT: Answers = {
  CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_NONE',
  CL_PROGRAM_BUILD_OPTIONS: '',
  CL_PROGRAM_BUILD_LOG: '',
};
export const NO_BINARY: Answers = {
  CL_PROGRAM_BINARY_SIZES: [0],
  CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_NONE',
};

export const COMPILED_OBJECT: Answers = {
  ...WITHOUT_KERNELS,
  CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT',
};

function hasBinary(answer: Answer): void {
  expect(answer).to.have.lengthOf(1);
  expect(answer).not.to.equal([0]);
}

export function mentionsTheError(answer: Answer): void {
  if (!String(answer.value).includes(FAILURE_TEXT))
    warn(`${answer.description} lacks the text of the #error that ended the build`, answer);
}

export const sourceOrNothing = (source: string): Answers => ({
  CL_PROGRAM_SOURCE: (answer: Answer) => {
    expect(answer).to.be.oneOf([...new Set(['', source])]);
    // The specification says "a null string", which some read as no bytes at all.
    if (answer.reportedSize === 0) warn(`${answer.description} has no bytes, not even a NUL`, answer.size);
  },
});

/** Constructors exist in OpenCL 2.2 alone; elsewhere CL_FALSE may be the answer in any state. */
const constructors = (device: OpenclDevice, answers: Answers): Answers => {
  const isUnbuilt = answers.CL_PROGRAM_NUM_KERNELS === NO_EXECUTABLE;
  const expected = !isUnbuilt ? false : device.has('opencl-2.2') ? NO_EXECUTABLE : NOT_ASKED;
  return {
    CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: expected,
    CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: expected,
  };
};

/** A built program of one device, but for what `answers` says. */
export const specimenOf = (device: OpenclDevice, handle: Handle, answers: Answers): Made => ({
  handle,
  answers: {
    CL_PROGRAM_REFERENCE_COUNT: isHeld,
    CL_PROGRAM_CONTEXT: device.context,
    CL_PROGRAM_NUM_DEVICES: 1,
    CL_PROGRAM_DEVICES: [device],
    CL_PROGRAM_BINARY_SIZES: hasBinary,
    CL_PROGRAM_IL: '',
    CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_SUCCESS',
    CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_EXECUTABLE',
    ...(device.has('opencl-3.0+ && !global-variables') && {
      CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: 0,
    }),
    ...constructors(device, answers),
    ...answers,
  },
});

export const echoOf = ({ source, options }: Program): Answers => ({
  CL_PROGRAM_SOURCE: source,
  CL_PROGRAM_BUILD_OPTIONS: options,
});

export const kernels = (names: string[]): Answers => ({
  CL_PROGRAM_NUM_KERNELS: names.length,
  CL_PROGRAM_KERNEL_NAMES: (answer: Answer) =>
    expect(answer.fact.as('the names in', (list) => String(list).split(';'))).to.have.members(names),
});
