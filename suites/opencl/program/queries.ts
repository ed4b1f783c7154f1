// RUN: %{run} %s
import { check, eachDevice, expect, unsupported, type Call, type Input } from 'infocheck';
import { programSpecimens, type ProgramSpecimen } from '../support/program-specimens.ts';
import { checkStates } from '../support/program-states.ts';
import { fromSource } from '../support/programs.ts';
import { checkReferenceCount } from '../support/reference-counts.ts';
import { checkObjects } from '../support/specimens.ts';

const SOURCE = 'kernel void idle(void) {}\n';

eachDevice('opencl/program', (device) => {
  checkObjects(device, {
    object: 'program',
    creation: 'clBuildProgram',
    nullHandle: ['CL_INVALID_PROGRAM'],
    except: ['CL_PROGRAM_BINARIES'],
    covers: {
      CL_PROGRAM_IL: ['OPT-21'],
      CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT: ['OPT-27'],
      CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: ['OPT-27'],
    },
    specimens: checkStates(device, 'program', programSpecimens(device)),
  });

  checkReferenceCount(device, {
    query: 'CL_PROGRAM_REFERENCE_COUNT',
    retain: 'clRetainProgram',
    release: 'clReleaseProgram',
    make: (name) => fromSource(device, name, SOURCE),
  });
});

eachDevice('opencl/program-build', (device) => {
  const forDevice = (specimen: ProgramSpecimen): ProgramSpecimen => ({
    ...specimen,
    make: async (name) => {
      const { handle, answers } = await specimen.make(name);
      const madeBy = 'result' in handle ? (handle as Call) : undefined;
      return { handle: handle.with(device), madeBy, answers };
    },
  });

  checkObjects(device, {
    object: 'program-build',
    nullHandle: ['CL_INVALID_PROGRAM'],
    covers: { CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: ['OPT-14'] },
    specimens: checkStates(device, 'program-build', programSpecimens(device).map(forDevice)),
  });

  const refuses = (title: string, what: string, other: () => Input): void =>
    check(
      `error/${title}`,
      {
        rule: `clGetProgramBuildInfo gives CL_INVALID_DEVICE for ${what}.`,
        spec: 'clGetProgramBuildInfo',
        advisory: 'custom',
      },
      async () => {
        const answer = await fromSource(device, 'idle', SOURCE).with(other()).ask('CL_PROGRAM_BUILD_STATUS');
        expect(answer.status).to.equal('CL_INVALID_DEVICE');
      },
    );
  refuses('null-device', 'a NULL device', () => null);
  refuses(
    'other-device',
    "a device that is not the program's",
    () => device.siblings[0] ?? unsupported('the platform has one device'),
  );
});
