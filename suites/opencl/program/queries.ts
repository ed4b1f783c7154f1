// RUN: %{run} %s
import { check, checkObjects, eachDevice, expectStatus, type Call } from 'infocheck';
import { fromSource } from './support/programs.ts';
import { programSpecimens } from './support/specimens.ts';

const SOURCE = 'kernel void idle(void) {}\n';
const NEEDS_EXECUTABLE = 'or CL_INVALID_PROGRAM_EXECUTABLE while it has no executable';

eachDevice('opencl/program', (device) => {
  checkObjects(device, {
    object: 'program',
    creation: 'clBuildProgram',
    nullHandle: ['CL_INVALID_PROGRAM'],
    except: ['CL_PROGRAM_BINARIES'],
    counted: { retain: 'clRetainProgram', make: (name) => fromSource(device, name, SOURCE) },
    mustBe: {
      CL_PROGRAM_CONTEXT: 'the context that it was made in',
      CL_PROGRAM_NUM_DEVICES: 'the number of its devices',
      CL_PROGRAM_DEVICES: 'the devices that it was made for',
      CL_PROGRAM_SOURCE: 'its source strings joined, or empty if it was not made from source',
      CL_PROGRAM_IL: ['the IL that it was made from, or else empty', 'OPT-21'],
      CL_PROGRAM_BINARY_SIZES: 'one size for each device, which is 0 exactly where there is no binary',
      CL_PROGRAM_NUM_KERNELS: `the number of its kernels, ${NEEDS_EXECUTABLE}`,
      CL_PROGRAM_KERNEL_NAMES: `the names of its kernels between semicolons, ${NEEDS_EXECUTABLE}`,
      CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: ['CL_FALSE for a program without constructors', 'OPT-27'],
      CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: ['CL_FALSE for a program without destructors', 'OPT-27'],
    },
    specimens: programSpecimens(device),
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
    specimens: programSpecimens(device).map((specimen) => ({
      ...specimen,
      make: async (name) => {
        const { handle, answers } = await specimen.make(name);
        return {
          handle: handle.with(device),
          madeBy: 'result' in handle ? (handle as Call) : undefined,
          answers,
        };
      },
    })),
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
