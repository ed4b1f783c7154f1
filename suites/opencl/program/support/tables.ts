/** The ways to make a program, and the operations on it. */
import { array, bytes, sizes, text, unsupported } from 'infocheck';
import type { Call, Handle, History, Input, ObjectTables, OpenclDevice, Operation } from 'infocheck';
import { once } from '../../support/once.ts';
import { placeOf, PLACES, type Place, type Placed } from '../../support/places.ts';
import { binaryOf } from './binaries.ts';
import { builtInKernels } from './built-in-kernels.ts';
import { compiled, linked, program, type Program } from './programs.ts';
import { SOURCE, SOURCES, type Source } from './sources.ts';
import { IL_KERNEL, ilFunction, oldestSpirv, spirvModule } from './spirv.ts';

export interface Way extends Placed, Source {
  from: 'source' | 'binary' | 'IL' | 'built-in kernel';
  /** Of a binary: its type, and the program that it is taken from. */
  binary?: Build['binary'];
  original?(): Program | Promise<Program>;
  /** The kernel that it has whatever the options. */
  kernel: string;
}

/** What a program has for one device. A binary is unknown once a build has failed where there was one. */
export interface Build {
  status: 'NONE' | 'SUCCESS' | 'ERROR';
  options: string;
  binary: 'NONE' | 'COMPILED_OBJECT' | 'LIBRARY' | 'EXECUTABLE' | 'unknown';
  hasSecondKernel?: boolean;
}

export interface State {
  /** One for each of its devices, in the order of its context. */
  builds: Build[];
  hadExecutable?: boolean;
  /** It cannot be built again. */
  isLinked?: boolean;
}

type Step = Operation<Way, State>;

const TAKES_PARTS = 'opencl-1.2+ && compiler';
const LINKS = `${TAKES_PARTS} && linker`;

/** A binary or a built-in kernel is loaded for the device under test alone, unless the other is its twin. */
export const isForOwnDevice = ({ from, contextOf }: Way): boolean =>
  from !== 'source' && from !== 'IL' && contextOf !== 'two sub-devices';

export const devicesOf = (way: Way, { devices, own }: Place): Handle[] =>
  isForOwnDevice(way) ? [own] : devices;

const listOf = (devices: Handle[]): Input[] => [devices.length, array('cl_device_id', devices)];

export const hasExecutable = ({ builds }: State): boolean =>
  builds.some(({ status, binary }) => status === 'SUCCESS' && binary === 'EXECUTABLE');

const isNew = ({ builds }: State): boolean => builds.every(({ status }) => status === 'NONE');
const hasOnly = ({ builds }: State, ...binaries: Build['binary'][]): boolean =>
  builds.every(({ binary }) => binaries.includes(binary));

/** The form of a source bears only on its first build, and another context on none. */
const isPlain = ({ strings, isAnotherContext }: Way): boolean =>
  strings.length === 1 && strings[0] === SOURCE && !isAnotherContext;
const hasSource = (state: State, way: Way): boolean =>
  way.from === 'source' && isPlain(way) && !state.isLinked;

export const programTables = once((device: OpenclDevice): ObjectTables<Way, State> => {
  async function make(object: History<Way, State>): Promise<Call> {
    const { way } = object;
    const place = await placeOf(device, way);
    const devices = devicesOf(way, place);
    const create = (name: string, ...args: Input[]): Call =>
      object.call(name, [place.context, ...args], { name: 'program', lane: 'builds' });
    if (way.from === 'source') {
      const strings = array('pointer', way.strings.map(text));
      return create(
        'clCreateProgramWithSource',
        way.strings.length,
        strings,
        way.lengths && sizes(...way.lengths),
      );
    }
    if (way.from === 'IL') {
      const module = spirvModule(device, oldestSpirv(device));
      return create(ilFunction(device), bytes(module), module.length);
    }
    if (!way.original) {
      const kernel = builtInKernels(device)[0] ?? unsupported('no built-in kernel is listed');
      return create('clCreateProgramWithBuiltInKernels', ...listOf(devices), text(kernel));
    }
    const { memory, size } = await binaryOf(device, await way.original());
    const [lengths, binaries] = [devices.map(() => size), devices.map(() => memory)];
    return create(
      'clCreateProgramWithBinary',
      ...listOf(devices),
      sizes(...lengths),
      array('pointer', binaries),
      null,
    );
  }

  /** A build or a compilation: for all devices, or for the one at this place in the context. */
  function building(binary: Build['binary'], options: string | null, only?: number): Step {
    const fails = options?.includes('FAIL');
    const isCompilation = binary === 'COMPILED_OBJECT';
    const outcome = (before: Build): Build => ({
      status: fails ? 'ERROR' : 'SUCCESS',
      options: options ?? '',
      binary: !fails ? binary : before.binary === 'NONE' ? 'NONE' : 'unknown',
      hasSecondKernel: options?.includes('SECOND'),
    });
    return {
      when: isCompilation ? TAKES_PARTS : 'compiler',
      applies: (state, way) =>
        hasSource(state, way) && (only === undefined || way.contextOf === 'two devices'),
      effect: (state) => ({
        builds: state.builds.map((one, at) => (at === (only ?? at) ? outcome(one) : one)),
        hadExecutable: state.hadExecutable || hasExecutable(state),
      }),
      async perform(object) {
        const { devices } = await placeOf(device, object.way);
        const list = only === undefined ? [0, null] : listOf(devices.slice(only, only + 1));
        const args = [object.handle, ...list, options === null ? null : text(options)];
        const gives = fails ? `CL_${isCompilation ? 'COMPILE' : 'BUILD'}_PROGRAM_FAILURE` : undefined;
        if (isCompilation) object.call('clCompileProgram', [...args, 0, null, null, null, null], { gives });
        else object.call('clBuildProgram', [...args, null, null], { gives });
      },
    };
  }

  /** Options in an odd but legal form, which must come back as they were given. */
  const echoing = (options: string, when = 'compiler'): Step => ({
    ...building('EXECUTABLE', options),
    when,
    applies: (state, way) => hasSource(state, way) && isNew(state) && way.contextOf === 'one device',
  });

  async function link(object: History<Way, State>, options: string): Promise<Call> {
    const place = await placeOf(device, object.way);
    const inputs = [text(options), 1, array('cl_program', [object.handle]), null, null];
    const args = [place.context, ...listOf(devicesOf(object.way, place)), ...inputs];
    return object.call('clLinkProgram', args, { name: 'linked' });
  }
  const canBeLinked = (state: State): boolean => hasOnly(state, 'COMPILED_OBJECT', 'LIBRARY');
  const linking = (binary: Build['binary'], options: string): Step => ({
    when: LINKS,
    applies: canBeLinked,
    effect: ({ builds }) => ({
      builds: builds.map((one) => ({ ...one, status: 'SUCCESS', options, binary })),
      hadExecutable: false,
      isLinked: true,
    }),
    perform: async (object) => (object.handle = await link(object, options)),
  });

  const makeKernel = (object: History<Way, State>): Call =>
    object.call('clCreateKernel', [object.handle, text(object.way.kernel)], { name: 'kernel' });
  const hasKernel = (state: State, way: Way): boolean =>
    state.builds.every(({ status }) => status === 'SUCCESS') &&
    hasOnly(state, 'EXECUTABLE') &&
    !way.hasNoKernel;

  return {
    noun: 'a program',
    ways: {
      origin: {
        'from-source': { from: 'source', kernel: 'first' },
        'from-a-binary': {
          when: 'compiler',
          from: 'binary',
          binary: 'EXECUTABLE',
          kernel: 'first',
          original: () => program(device, 'original', SOURCE),
        },
        'from-a-compiled-binary': {
          when: TAKES_PARTS,
          from: 'binary',
          binary: 'COMPILED_OBJECT',
          kernel: 'compiled',
          original: () => compiled(device),
        },
        'from-a-library-binary': {
          when: LINKS,
          from: 'binary',
          binary: 'LIBRARY',
          kernel: 'compiled',
          original: () => linked(device, 'library', '-create-library'),
        },
        'from-SPIR-V': { when: 'spirv', from: 'IL', kernel: IL_KERNEL },
        'from-a-built-in-kernel': { when: 'built-in-kernels', from: 'built-in kernel' },
      },
      place: PLACES,
      source: SOURCES,
    },
    allows: (way) => way.from === 'source' || isPlain({ ...way, isAnotherContext: false }),
    make,
    start(way) {
      const build: Build = { status: 'NONE', options: '', binary: way.binary ?? 'NONE' };
      return { builds: way.contextOf === 'one device' || isForOwnDevice(way) ? [build] : [build, build] };
    },
    tellsApart: ({ builds, isLinked }, { from }) => [
      from,
      isLinked,
      ...new Set(builds.map(({ status, binary }) => (status === 'ERROR' ? status : `${status} ${binary}`))),
    ],
    operations: {
      build: {
        ...building('EXECUTABLE', null),
        applies: (state, way) =>
          way.from !== 'built-in kernel' &&
          (way.binary ?? 'EXECUTABLE') === 'EXECUTABLE' &&
          !state.isLinked &&
          !way.holdsNul,
      },
      'build-with-a-second-kernel': building('EXECUTABLE', '-D SECOND'),
      'failed-build': building('EXECUTABLE', '-D FAIL'),
      'failed-build-with-other-options': {
        ...building('EXECUTABLE', '-D FAIL=2'),
        applies: (state, way) =>
          hasSource(state, way) && state.builds.every(({ status }) => status === 'ERROR'),
      },
      'build-for-the-other-device': building('EXECUTABLE', '-D OTHER', 0),
      'build-for-this-device': building('EXECUTABLE', '-D THIS', 1),
      'failed-build-for-the-other-device': building('EXECUTABLE', '-D FAIL', 0),
      'build-with-empty-options': echoing(''),
      'build-with-spaced-options': echoing('  -D A=1   -DB -w '),
      'build-with-many-options': echoing('-cl-opt-disable -cl-mad-enable -cl-fast-relaxed-math -I . -D A=%s'),
      'build-with-long-options': echoing(`-D LONG=${'9'.repeat(900)} -D A -D A`),
      'build-for-debugging': echoing('-g', 'compiler && opencl-2.0+'),
      'build-with-argument-info': echoing('-cl-std=CL1.2 -cl-kernel-arg-info', TAKES_PARTS),
      compile: {
        ...building('COMPILED_OBJECT', '-D COMPILED'),
        applies: (state, way) => hasSource(state, way) || (way.from === 'IL' && !state.isLinked),
      },
      'failed-compile': building('COMPILED_OBJECT', '-D FAIL'),
      link: linking('EXECUTABLE', ''),
      'link-a-library': linking('LIBRARY', '-create-library'),
      'link-into-another': { when: LINKS, applies: canBeLinked, perform: (object) => link(object, '') },
      'make-a-kernel': { applies: hasKernel, perform: makeKernel },
      'refused-build': {
        when: 'compiler',
        applies: (state, way) => hasSource(state, way) && hasKernel(state, way),
        perform(object) {
          makeKernel(object);
          const args = [object.handle, 0, null, text('-D SECOND'), null, null];
          object.call('clBuildProgram', args, { gives: 'CL_INVALID_OPERATION' });
        },
      },
      retain: {
        applies: isNew,
        perform: (object) => object.call('clRetainProgram', [object.handle]),
      },
    },
  };
});
