/** The ways to make a program. */
import { array, bytes, sizes, text, unsupported } from 'infocheck';
import type { Call, Input, ObjectTables, OpenclDevice } from 'infocheck';
import { once } from '../../support/once.ts';
import { EVERY_PLACE, placeOf } from '../../support/places.ts';
import { binaryOf } from './binaries.ts';
import { builtInKernels } from './built-in-kernels.ts';
import { LINKS, programOperations, TAKES_PARTS } from './operations.ts';
import { compiled, linked, program } from './programs.ts';
import { SOURCE, SOURCES } from './sources.ts';
import { IL_KERNEL, ilFunction, oldestSpirv, spirvModule } from './spirv.ts';
import { devicesOf, hasPlainSource, listOf, startOf } from './states.ts';
import type { State, SweptProgram, Way } from './states.ts';

export const programTables = once((device: OpenclDevice): ObjectTables<Way, State> => {
  async function make({ way, call }: SweptProgram): Promise<Call> {
    const place = await placeOf(device, way);
    const devices = devicesOf(way, place);
    const create = (name: string, ...args: Input[]): Call =>
      call(name, [place.context, ...args], { name: 'program', lane: 'builds' });
    if (way.from === 'source') {
      const [strings, lengths] = [
        array('pointer', way.strings.map(text)),
        way.lengths && sizes(...way.lengths),
      ];
      return create('clCreateProgramWithSource', way.strings.length, strings, lengths);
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
    const [lengths, binaries] = [
      sizes(...devices.map(() => size)),
      array(
        'pointer',
        devices.map(() => memory),
      ),
    ];
    return create('clCreateProgramWithBinary', ...listOf(devices), lengths, binaries, null);
  }

  const ofBinary = (
    when: string,
    binary: Way['binary'],
    original: Way['original'],
    kernel = 'compiled',
  ): object => ({
    when,
    from: 'binary',
    binary,
    original,
    kernel,
  });

  return {
    noun: 'a program',
    ways: {
      origin: {
        'from-source': { from: 'source', kernel: 'first' },
        'from-a-binary': ofBinary(
          'compiler',
          'EXECUTABLE',
          () => program(device, 'original', SOURCE, '-D LOGGED'),
          'first',
        ),
        'from-a-compiled-binary': ofBinary(TAKES_PARTS, 'COMPILED_OBJECT', () => compiled(device)),
        'from-a-library-binary': ofBinary(LINKS, 'LIBRARY', () =>
          linked(device, 'library', '-create-library'),
        ),
        'from-SPIR-V': { when: 'spirv', from: 'IL', kernel: IL_KERNEL },
        'from-a-built-in-kernel': { when: 'built-in-kernels', from: 'built-in kernel' },
      },
      place: EVERY_PLACE,
      source: SOURCES,
    },
    allows: (way) => way.from === 'source' || hasPlainSource(way),
    make,
    start: startOf,
    tellsApart: ({ builds, isLinked }, { from }) => [
      from,
      isLinked,
      ...new Set(builds.map(({ status, binary }) => (status === 'ERROR' ? status : `${status} ${binary}`))),
    ],
    operations: programOperations(device),
  };
});
