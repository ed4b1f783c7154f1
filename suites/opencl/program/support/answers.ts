/** What clGetProgramInfo and clGetProgramBuildInfo must say of a program in each state. */
import { advise, ANY_ANSWER, anyOf, expect, expectStatus, fail, out, refused, show, text } from 'infocheck';
import { together, unsupported, warn } from 'infocheck';
import type { Answer, Answers, Expected, Handle, OpenclDevice } from 'infocheck';
import { lackingFrom } from '../../support/lists.ts';
import { needsDevicesKept, type Place } from '../../support/places.ts';
import { leftToDriver } from '../../support/warnings.ts';
import { expectBinaries } from './binaries.ts';
import { FAILURE_TEXT, KEPT_BYTES, SOURCE } from './sources.ts';
import { oldestSpirv, spirvModule } from './spirv.ts';
import { devicesOf, isExecutable, type Build, type SweptProgram } from './states.ts';

const NO_EXECUTABLE = 'CL_INVALID_PROGRAM_EXECUTABLE';

/** It is open whether an executable counts that was loaded, was replaced, or differs between devices. */
function kernelsOf({ way, state }: SweptProgram): string[] | typeof NO_EXECUTABLE | 'open' {
  const executables = state.builds.filter(({ binary }) => binary === 'EXECUTABLE');
  const seconds = new Set(executables.map(({ hasSecondKernel = false }) => hasSecondKernel));
  if (executables.some(isExecutable) && seconds.size === 1)
    return way.hasNoKernel ? [] : [way.kernel, ...(seconds.has(true) ? ['second'] : [])];
  return executables.length > 0 || state.hadExecutable || way.from === 'built-in kernel'
    ? 'open'
    : NO_EXECUTABLE;
}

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

function kernelAnswers(device: OpenclDevice, program: SweptProgram): Answers {
  const kernels = kernelsOf(program);
  if (Array.isArray(kernels)) return withKernels(kernels);
  const expected = kernels === 'open' ? ANY_ANSWER : refused(kernels);
  // Constructors exist in OpenCL 2.2 alone; elsewhere CL_FALSE may be the answer in any state.
  const ofConstructors = device.has('opencl-2.2') ? expected : ANY_ANSWER;
  return {
    CL_PROGRAM_NUM_KERNELS: expected,
    CL_PROGRAM_KERNEL_NAMES: expected,
    CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: ofConstructors,
    CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: ofConstructors,
    CL_PROGRAM_NUM_HOST_PIPES_INTEL: ANY_ANSWER,
    CL_PROGRAM_HOST_PIPE_NAMES_INTEL: ANY_ANSWER,
  };
}

/** The functions that make kernels tell of a program too, and do so in every version. */
export async function expectKernels(device: OpenclDevice, program: SweptProgram): Promise<unknown> {
  const [kernels, { handle, way }] = [kernelsOf(program), program];
  const counting = device.call('clCreateKernelsInProgram', [handle, 0, null, out('cl_uint')]);
  if (Array.isArray(kernels)) return expect(await counting.read()).to.equal(kernels.length);
  if (kernels === 'open') return counting.result().then(() => unsupported('its kernels are left open'));
  const making = device.call('clCreateKernel', [handle, text(way.kernel)]);
  // A program without an executable has no kernel of that name either.
  return together([
    () => expectStatus(counting, kernels),
    () => expectStatus(making, [kernels, 'CL_INVALID_KERNEL_NAME']),
  ]);
}

function sourceOf({ way, state }: SweptProgram): Expected {
  if (state.isLinked || way.kernel === 'compiled' || way.from === 'built-in kernel') return ANY_ANSWER;
  if (way.from === 'source') return way.joined ?? SOURCE;
  return (answer: Answer) => {
    expect(answer).to.be.oneOf(['', SOURCE]);
    // The specification says "a null string", which some read as no bytes at all.
    if (answer.reportedSize === 0)
      warn(`${answer.description} has no bytes, not even a NUL`, answer.size.expecting({ atLeast: 1 }));
  };
}

export function programAnswers(device: OpenclDevice, program: SweptProgram, place: Place): Answers {
  const { handle, way, state } = program;
  const devices = devicesOf(way, place);
  const il = way.from === 'IL' ? spirvModule(device, oldestSpirv(device)).toString('hex') : '';
  const ofDevices =
    <T>(judge: (answer: Answer<T>) => unknown) =>
    async (answer: Answer<T>) => {
      if (way.contextOf !== 'one device') await needsDevicesKept(device, place);
      return judge(answer);
    };
  async function expectSizes(answer: Answer<number[]>): Promise<void> {
    expect(answer, 'there is a size for each device').to.have.lengthOf(devices.length);
    const order = await handle.ask('CL_PROGRAM_DEVICES');
    for (const [at, { binary }] of state.builds.entries()) {
      const index = order.succeeded ? order.value.indexOf(devices[at]?.symbol ?? '') : -1;
      if (binary === 'unknown' || index < 0 || (binary === 'NONE') === (answer.value[index] === 0)) continue;
      const fault = binary === 'NONE' ? 'has no binary' : 'has a binary';
      fail(`${answer.description} is ${show(answer.value)}, but device ${index} ${fault}`, answer, order);
    }
  }
  return {
    CL_PROGRAM_CONTEXT: place.context,
    CL_PROGRAM_NUM_DEVICES: ofDevices((answer) => expect(answer).to.equal(devices.length)),
    CL_PROGRAM_DEVICES: ofDevices((answer) =>
      expect(answer).to.have.members(devices.map(({ symbol }) => symbol)),
    ),
    CL_PROGRAM_SOURCE: sourceOf(program),
    CL_PROGRAM_IL: state.isLinked ? ANY_ANSWER : il,
    CL_PROGRAM_BINARY_SIZES: way.from === 'built-in kernel' ? undefined : ofDevices(expectSizes),
    CL_PROGRAM_BINARIES: () => expectBinaries(device, handle, devices.length),
    ...kernelAnswers(device, program),
  };
}

const logOf =
  ({ status, options }: Build) =>
  (answer: Answer) => {
    const hasError = status === 'ERROR' && options.includes('FAIL');
    if (status === 'NONE') expect(answer).to.equal('');
    if (String(answer.value).includes(FAILURE_TEXT) === hasError) return;
    if (hasError) warn(`${answer.description} lacks the text of the #error that ended the build`, answer);
    fail(`${answer.description} has the #error of an earlier build`, answer);
  };

/** Other spaces between the options change nothing that they say. */
const optionsOf =
  ({ options }: Build) =>
  (answer: Answer) => {
    const wordsIn = (text: unknown): string => String(String(text).match(/\S+/g));
    return advise(() => expect(answer).to.equal(options), wordsIn(answer.value) === wordsIn(options));
  };

/** `asked` is the program with the device whose `build` this is. */
export function buildAnswers(
  device: OpenclDevice,
  program: SweptProgram,
  asked: Handle,
  build: Build,
): Answers {
  const { status, options, binary } = build;
  const mayBeUnbuilt = program.state.wasRefused && status === 'ERROR';
  const byItsStatus = (judgeOf: (build: Build) => (answer: Answer) => unknown) => async (answer: Answer) => {
    const seen = mayBeUnbuilt ? (await asked.ask('CL_PROGRAM_BUILD_STATUS')).needed : undefined;
    if (seen?.value !== 'CL_BUILD_NONE') return judgeOf(build)(answer);
    return expect(answer, 'its status is CL_BUILD_NONE').given(seen).to.equal('');
  };
  /** Where it is open whether a binary is left, its type and its size must still agree. */
  async function expectAsItsSize(answer: Answer): Promise<unknown> {
    const lengths = await program.handle.ask('CL_PROGRAM_BINARY_SIZES');
    if (!lengths.succeeded || program.state.builds.length > 1) return undefined;
    const type = expect(answer, `its binary has ${lengths.value[0] === 0 ? 'no' : 'some'} bytes`).given(
      lengths,
    );
    return (lengths.value[0] === 0 ? type : type.not).to.equal('CL_PROGRAM_BINARY_TYPE_NONE');
  }
  function globalBytes(): Expected | undefined {
    if (!isExecutable(build)) return ANY_ANSWER;
    if (options.includes('KEPT')) return (answer: Answer) => expect(answer).to.be.at.least(KEPT_BYTES);
    return device.has('opencl-3.0+ && !global-variables') ? 0 : undefined;
  }
  const answers: Answers = {
    CL_PROGRAM_BUILD_STATUS: mayBeUnbuilt ? anyOf('CL_BUILD_ERROR', 'CL_BUILD_NONE') : `CL_BUILD_${status}`,
    CL_PROGRAM_BUILD_OPTIONS: byItsStatus(optionsOf),
    CL_PROGRAM_BUILD_LOG: byItsStatus(logOf),
    CL_PROGRAM_BINARY_TYPE: binary === 'unknown' ? expectAsItsSize : `CL_PROGRAM_BINARY_TYPE_${binary}`,
    CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: globalBytes(),
  };
  // The specification does not say whether a built-in kernel counts as built.
  return program.way.from === 'built-in kernel' ? leftToDriver(answers) : answers;
}
