/** Programs in each state, with what clGetProgramInfo and clGetProgramBuildInfo must say of them. */
import { expect, unsupported } from 'infocheck';
import type { Answer, Handle, OpenclDevice, QueryName } from 'infocheck';
import { lookUp } from './macros.ts';
import {
  COMPILED_OBJECT,
  echoOf,
  kernels,
  mentionsTheError,
  NEVER_BUILT,
  NO_BINARY,
} from './program-answers.ts';
import { sourceOrNothing, specimenOf, WITHOUT_KERNELS, type Answers } from './program-answers.ts';
import { reloaded } from './program-binaries.ts';
import { building, built, compiled, expectBuilt, failing, fromSource } from './programs.ts';
import { linking, needsFullSize, plain, setUp, showcase } from './programs.ts';
import { GLOBAL_VARIABLE_BYTES } from './showcase-source.ts';
import { NOT_ASKED, type Made, type Specimen } from './specimens.ts';
import { fromIl, IL_KERNEL, spirvModule, spirvVersions } from './il-programs.ts';

export interface ProgramSpecimen extends Specimen {
  /** Queries whose answer in this state is a rule of its own, with a result of its own. */
  apart?: QueryName[];
}

const KERNEL_QUERIES: QueryName[] = ['CL_PROGRAM_NUM_KERNELS', 'CL_PROGRAM_KERNEL_NAMES'];
const BINARY_QUERIES: QueryName[] = ['CL_PROGRAM_BINARY_SIZES', 'CL_PROGRAM_BINARY_TYPE'];
const UNBUILT_SOURCE = 'kernel void never_built(void) {}\n';

export function programSpecimens(device: OpenclDevice): ProgramSpecimen[] {
  const made = (handle: Handle, answers: Answers): Made => specimenOf(device, handle, answers);
  /** Of the kernels in a source, those that the preprocessor has left. */
  const kernelsIn = async (handle: Handle, source: string): Promise<string[]> => {
    const declared = source.match(/(?<=^kernel .*void )\w+/gm) ?? [];
    const found = await setUp(() => Promise.all(declared.map((name) => lookUp(device, handle, name))));
    return declared.filter((_, index) => found[index]?.succeeded);
  };
  const linked = async (name: string, options: string, answers: Answers): Promise<Made> => {
    needsFullSize('linking, which some drivers never cache,');
    const handle = linking(device, name, await built(device, compiled(device)), options);
    return made(handle, { CL_PROGRAM_SOURCE: NOT_ASKED, CL_PROGRAM_BUILD_OPTIONS: options, ...answers });
  };
  const unbuilt: Answers = {
    ...WITHOUT_KERNELS,
    ...NEVER_BUILT,
    ...NO_BINARY,
    CL_PROGRAM_SOURCE: UNBUILT_SOURCE,
  };

  return [
    {
      name: 'failed',
      apart: [...KERNEL_QUERIES, ...BINARY_QUERIES],
      when: 'compiler',
      make: async () => {
        const program = failing(device);
        expect((await program.build.result()).status).to.equal('CL_BUILD_PROGRAM_FAILURE');
        return made(program.handle, {
          ...WITHOUT_KERNELS,
          ...NO_BINARY,
          ...echoOf(program),
          CL_PROGRAM_BUILD_STATUS: 'CL_BUILD_ERROR',
          CL_PROGRAM_BUILD_LOG: mentionsTheError,
        });
      },
    },
    {
      name: 'unbuilt',
      apart: [...KERNEL_QUERIES, ...BINARY_QUERIES, 'CL_PROGRAM_BUILD_LOG'],
      make: (name) => made(fromSource(device, name, UNBUILT_SOURCE), unbuilt),
    },
    {
      name: 'for-two-devices',
      apart: ['CL_PROGRAM_BINARY_SIZES'],
      make: (name) => {
        const devices = [device.siblings[0] ?? unsupported('the platform has one device'), device];
        const context = device.makeContext('two-devices', devices);
        return made(fromSource(device, name, UNBUILT_SOURCE, context), {
          ...unbuilt,
          CL_PROGRAM_CONTEXT: context,
          CL_PROGRAM_NUM_DEVICES: 2,
          CL_PROGRAM_DEVICES: (answer: Answer) =>
            expect(answer).to.have.members(devices.map(({ symbol }) => symbol)),
          CL_PROGRAM_BINARY_SIZES: [0, 0],
          CL_PROGRAM_BUILD_LOG: NOT_ASKED,
        });
      },
    },
    {
      name: 'from-several-strings',
      when: 'compiler',
      make: async () => {
        const program = plain(device);
        const handle = await expectBuilt(device, program);
        return made(handle, { ...echoOf(program), ...kernels(await kernelsIn(handle, program.source)) });
      },
    },
    {
      name: 'with-many-kernels',
      when: 'compiler',
      make: async () => {
        const program = showcase(device);
        const handle = await expectBuilt(device, program);
        const names = await kernelsIn(handle, program.source);
        return made(handle, {
          ...echoOf(program),
          ...kernels(names),
          CL_PROGRAM_BINARY_SIZES: NOT_ASKED,
          ...(names.includes('keeps_global') && {
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: (answer: Answer) =>
              expect(answer).to.be.at.least(GLOBAL_VARIABLE_BYTES),
          }),
        });
      },
    },
    {
      name: 'from-binary',
      apart: ['CL_PROGRAM_SOURCE'],
      when: 'compiler',
      make: async (name) => {
        const { source, options, handle: original } = plain(device);
        const created = await reloaded(device, name, await built(device, plain(device)));
        return made(await expectBuilt(device, building(device, created, source, options)), {
          ...sourceOrNothing(source),
          ...kernels(await kernelsIn(original, source)),
          CL_PROGRAM_BUILD_OPTIONS: options,
        });
      },
    },
    {
      name: 'compiled',
      apart: KERNEL_QUERIES,
      when: 'opencl-1.2+ && compiler',
      make: async () =>
        made(await expectBuilt(device, compiled(device)), {
          ...COMPILED_OBJECT,
          ...echoOf(compiled(device)),
        }),
    },
    {
      name: 'from-compiled-binary',
      apart: [...KERNEL_QUERIES, 'CL_PROGRAM_BINARY_SIZES', 'CL_PROGRAM_BUILD_STATUS'],
      when: 'opencl-1.2+ && compiler',
      make: async (name) =>
        made(await reloaded(device, name, await built(device, compiled(device))), {
          ...COMPILED_OBJECT,
          ...NEVER_BUILT,
          CL_PROGRAM_BUILD_LOG: NOT_ASKED,
          CL_PROGRAM_SOURCE: NOT_ASKED,
        }),
    },
    { name: 'linked', when: 'compiler && linker', make: (name) => linked(name, '', kernels(['compiled'])) },
    {
      name: 'library',
      apart: [...KERNEL_QUERIES, 'CL_PROGRAM_BUILD_OPTIONS'],
      when: 'compiler && linker',
      make: (name) =>
        linked(name, '-create-library', {
          ...WITHOUT_KERNELS,
          CL_PROGRAM_BINARY_TYPE: 'CL_PROGRAM_BINARY_TYPE_LIBRARY',
        }),
    },
    {
      name: 'from-il',
      apart: ['CL_PROGRAM_SOURCE'],
      when: 'compiler && spirv',
      make: async () => {
        const [oldest = '1.0'] = spirvVersions(device);
        return made(await expectBuilt(device, building(device, fromIl(device, oldest), '', '')), {
          ...kernels([IL_KERNEL]),
          ...sourceOrNothing(''),
          CL_PROGRAM_IL: spirvModule(device, oldest).toString('hex'),
          CL_PROGRAM_BUILD_OPTIONS: '',
        });
      },
    },
  ];
}
