/** What clGetProgramInfo and clGetProgramBuildInfo must say of a program in each state. */
import { advise, ANY_ANSWER, anyOf, expect, fail, refused, show, warn } from 'infocheck';
import type { Answer, Answers, Expected, Handle, OpenclDevice } from 'infocheck';
import { lackingFrom } from '../../support/lists.ts';
import type { Place } from '../../support/places.ts';
import { expectBinaries } from './binaries.ts';
import { FAILURE_TEXT, SOURCE } from './sources.ts';
import { oldestSpirv, spirvModule } from './spirv.ts';
import { devicesOf, hasExecutable, type Build, type State, type Way } from './tables.ts';

const NO_EXECUTABLE = refused('CL_INVALID_PROGRAM_EXECUTABLE');

export const withKernels = (names: string[]): Answers => ({
  CL_PROGRAM_NUM_KERNELS: names.length,
  CL_PROGRAM_KERNEL_NAMES: (answer: Answer) => {
    const found = String(answer.value).split(';');
    if (found.toSorted().join() === names.toSorted().join()) return;
    const lacking = lackingFrom(found, names);
    const fault = lacking.length > 0 ? `lacks ${show(lacking)}` : `is ${show(answer.value)}`;
    fail(`${answer.description} ${fault}`, answer.fact.expecting({ members: names }));
  },
  CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: false,
  CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: false,
});

const ofKernels = (expected: Expected, ofConstructors: Expected = ANY_ANSWER): Answers => ({
  CL_PROGRAM_NUM_KERNELS: expected,
  CL_PROGRAM_KERNEL_NAMES: expected,
  CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: ofConstructors,
  CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: ofConstructors,
  CL_PROGRAM_NUM_HOST_PIPES_INTEL: ANY_ANSWER,
  CL_PROGRAM_HOST_PIPE_NAMES_INTEL: ANY_ANSWER,
});

function kernelAnswers(device: OpenclDevice, way: Way, state: State): Answers {
  const executables = state.builds.filter(({ binary }) => binary === 'EXECUTABLE');
  const seconds = new Set(executables.map(({ hasSecondKernel = false }) => hasSecondKernel));
  if (hasExecutable(state) && seconds.size === 1)
    return withKernels(way.hasNoKernel ? [] : [way.kernel, ...(seconds.has(true) ? ['second'] : [])]);
  // It is open whether an executable counts that was loaded, was replaced, or differs between devices.
  if (executables.length > 0 || state.hadExecutable || way.from === 'built-in kernel')
    return ofKernels(ANY_ANSWER);
  // Constructors exist in OpenCL 2.2 alone; elsewhere CL_FALSE may be the answer in any state.
  return ofKernels(NO_EXECUTABLE, device.has('opencl-2.2') ? NO_EXECUTABLE : ANY_ANSWER);
}

const sourceOrNothing = (answer: Answer): void => {
  expect(answer).to.be.oneOf(['', SOURCE]);
  // The specification says "a null string", which some read as no bytes at all.
  if (answer.reportedSize === 0)
    warn(`${answer.description} has no bytes, not even a NUL`, answer.size.expecting({ atLeast: 1 }));
};

function sourceOf(way: Way, { isLinked }: State): Expected {
  if (isLinked || way.kernel === 'compiled') return ANY_ANSWER;
  return way.from === 'source' ? (way.joined ?? SOURCE) : sourceOrNothing;
}

const binarySizes =
  (builds: Build[], devices: Handle[], program: Handle) => async (answer: Answer<number[]>) => {
    expect(answer, 'there is a size for each device').to.have.lengthOf(builds.length);
    const order = await program.ask('CL_PROGRAM_DEVICES');
    builds.forEach(({ binary }, at) => {
      const index = order.succeeded ? order.value.indexOf(devices[at]?.symbol ?? '') : -1;
      if (binary === 'unknown' || index < 0 || (binary === 'NONE') === (answer.value[index] === 0)) return;
      const fault = binary === 'NONE' ? 'has no binary' : 'has a binary';
      fail(`${answer.description} is ${show(answer.value)}, but device ${index} ${fault}`, answer, order);
    });
  };

export function programAnswers(
  device: OpenclDevice,
  program: Handle,
  way: Way,
  state: State,
  place: Place,
): Answers {
  const devices = devicesOf(way, place);
  const il = way.from === 'IL' ? spirvModule(device, oldestSpirv(device)).toString('hex') : '';
  return {
    CL_PROGRAM_CONTEXT: place.context,
    CL_PROGRAM_NUM_DEVICES: devices.length,
    CL_PROGRAM_DEVICES: devices.length > 1 ? anyOf(devices, devices.toReversed()) : devices,
    CL_PROGRAM_SOURCE: sourceOf(way, state),
    CL_PROGRAM_IL: state.isLinked ? ANY_ANSWER : il,
    CL_PROGRAM_BINARY_SIZES:
      way.from === 'built-in kernel' ? undefined : binarySizes(state.builds, devices, program),
    CL_PROGRAM_BINARIES: () => expectBinaries(device, program, devices.length),
    ...kernelAnswers(device, way, state),
  };
}

function logOf({ status }: Build): Expected | undefined {
  if (status === 'NONE') return '';
  return (answer: Answer) => {
    if (String(answer.value).includes(FAILURE_TEXT) === (status === 'ERROR')) return;
    if (status === 'ERROR')
      warn(`${answer.description} lacks the text of the #error that ended the build`, answer);
    fail(`${answer.description} has the #error of an earlier build`, answer);
  };
}

/** Other spaces between the options change nothing that they say. */
const sameOptions = (options: string) => (answer: Answer) => {
  const wordsIn = (text: unknown): string => String(String(text).match(/\S+/g));
  return advise(() => expect(answer).to.equal(options), wordsIn(answer.value) === wordsIn(options));
};

export function buildAnswers(device: OpenclDevice, way: Way, build: Build): Answers {
  const { status, options, binary } = build;
  const hasNoGlobals = device.has('opencl-3.0+ && !global-variables');
  const isExecutable = status === 'SUCCESS' && binary === 'EXECUTABLE';
  const answers: Answers = {
    CL_PROGRAM_BUILD_STATUS: `CL_BUILD_${status}`,
    CL_PROGRAM_BUILD_OPTIONS: sameOptions(options),
    CL_PROGRAM_BUILD_LOG: logOf(build),
    CL_PROGRAM_BINARY_TYPE: binary === 'unknown' ? undefined : `CL_PROGRAM_BINARY_TYPE_${binary}`,
    CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: !isExecutable ? ANY_ANSWER : hasNoGlobals ? 0 : undefined,
  };
  // The specification does not say whether a built-in kernel counts as built.
  return way.from === 'built-in kernel'
    ? Object.fromEntries(Object.keys(answers).map((query) => [query, ANY_ANSWER]))
    : answers;
}
