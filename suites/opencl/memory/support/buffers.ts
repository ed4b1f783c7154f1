/** The ways to make a buffer or a sub-buffer, the operations on it, and what it must answer. */
import { ANY_ANSWER, anyOf, array, expect, sweep } from 'infocheck';
import type { Answer, Answers, Call, Handle, History, NamedCase, OpenclDevice, Specimen } from 'infocheck';
import { imageCreation } from '../../image/support/calls.ts';
import { IMAGE_1D_BUFFER, needsImageType } from '../../image/support/types.ts';
import { bitField } from '../../support/calls.ts';
import { needsDevicesKept, placeOf, PLACES } from '../../support/places.ts';
import { flagsOf, inherited, memoryAnswers } from './answers.ts';
import { needsBufferOf, region, safeOrigin } from './calls.ts';
import { allowsFlags, FLAGS, flagsGiven, hasPlainAccess, hostPointer, hostPointerOf } from './tables.ts';
import { memoryOperations, PROPERTIES, usesHostPointer } from './tables.ts';
import type { State, Stored } from './tables.ts';

interface Way extends Stored {
  size: number;
  /** Of a sub-buffer, in aligned steps. */
  origin?: number;
  hasAddress?: boolean;
}

type Buffer = History<Way, State>;

const USUAL_SIZE = 200;

export function bufferSpecimens(device: OpenclDevice, named: Record<string, NamedCase>): Specimen[] {
  const originOf = ({ origin }: Way): number => (origin ? origin * safeOrigin(device) : 0);
  const partOf = ({ call }: Buffer, parent: Handle, flags: string[], origin: number, size: number): Call =>
    call('clCreateSubBuffer', [parent, bitField(flags), ...region(origin, size)], { name: 'sub-buffer' });

  async function make(object: Buffer): Promise<Call> {
    const { way, call } = object;
    const { context } = await placeOf(device, way);
    const size = way.hasParent ? originOf(way) + way.size + 56 : way.size;
    needsBufferOf(device, size);
    const args = [bitField(flagsGiven(way)), size, await hostPointer(device, object, context, size)];
    const list = way.properties && array('cl_mem_properties', way.properties);
    const settings = { name: way.hasParent ? 'parent' : 'buffer' };
    const buffer =
      list === undefined
        ? call('clCreateBuffer', [context, ...args], settings)
        : call('clCreateBufferWithProperties', [context, list, ...args], settings);
    return way.hasParent ? partOf(object, buffer, way.ownFlags, originOf(way), way.size) : buffer;
  }

  async function answersOf(object: Buffer): Promise<Answers> {
    const { way, state, parts } = object;
    const place = await placeOf(device, way);
    const { context, devices } = place;
    const answers: Answers = {
      ...memoryAnswers(device, 'CL_MEM_OBJECT_BUFFER', context, state.maps),
      CL_MEM_SIZE: way.size,
      CL_MEM_HOST_PTR: hostPointerOf(device, object, originOf(way)),
      CL_MEM_ASSOCIATED_MEMOBJECT: parts.parent ?? null,
      CL_MEM_OFFSET: originOf(way),
    };
    if (usesHostPointer(way) && way.svmFlags)
      Object.assign(answers, { CL_MEM_USES_SVM_POINTER: true, CL_MEM_USES_SVM_POINTER_ARM: ANY_ANSWER });
    // With system SVM, all host memory may count as SVM.
    else if (usesHostPointer(way) && device.has('svm-fine-system'))
      answers.CL_MEM_USES_SVM_POINTER = anyOf(false, true);
    const addresses = async (answer: Answer): Promise<void> => {
      await needsDevicesKept(device, place);
      expect(answer.size, 'there is an address for each device').to.equal(8 * devices.length);
      expect(answer).not.to.include(0);
    };
    if (way.hasAddress) answers.CL_MEM_DEVICE_ADDRESS_EXT = way.hasParent ? ANY_ANSWER : addresses;
    if (!way.hasParent)
      return { ...answers, CL_MEM_FLAGS: flagsOf(flagsGiven(way)), CL_MEM_PROPERTIES: way.properties ?? [] };
    const [own, taken] = [way.ownFlags, inherited(flagsGiven(way), way.ownFlags)];
    // OpenCL 1.1 does not say that the inherited flags are returned.
    answers.CL_MEM_FLAGS = device.has('opencl-1.2+') ? flagsOf([...own, ...taken]) : flagsOf(own, taken);
    return answers;
  }

  const operations = memoryOperations<Way>(
    device,
    ({ size }) => size === USUAL_SIZE,
    {
      map: ({ handle, state }) => ['clEnqueueMapBuffer', handle, true, 'CL_MAP_READ', 16 * state.maps, 64],
      write: ({ handle }) => ['clEnqueueWriteBuffer', handle, true, 8, 4, array('cl_uint', [1])],
      copy: ({ handle }) => ['clEnqueueCopyBuffer', handle, handle, 0, 64, 16],
    },
    {
      'a-sub-buffer': {
        when: 'opencl-1.1+',
        applies: (_, { hasParent }) => !hasParent,
        perform: (object) => partOf(object, object.handle, [], 0, 16),
      },
      'an-image': {
        when: 'images && opencl-1.2+ && !custom',
        applies: (_, { hasParent, hostOffset }) => !hasParent && !hostOffset,
        async perform({ call, handle, way }) {
          needsImageType(device, IMAGE_1D_BUFFER);
          const { context } = await placeOf(device, way);
          return call(...imageCreation(device, { type: IMAGE_1D_BUFFER, width: 3, buffer: handle, context }));
        },
      },
    },
  );

  return sweep<Way, State>(
    device,
    {
      noun: 'a buffer',
      ways: {
        extent: {
          whole: {},
          'sub-buffer': { hasParent: true, origin: 2, when: 'opencl-1.1+' },
          'sub-buffer-at-the-start': { hasParent: true, origin: 0, when: 'opencl-1.1+' },
        },
        ...FLAGS,
        size: { small: { size: USUAL_SIZE }, 'of-one-byte': { size: 1 }, 'of-many-pages': { size: 70001 } },
        properties: {
          ...PROPERTIES,
          'with-a-device-address': {
            properties: ['CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT', 'CL_TRUE', 0],
            hasAddress: true,
            when: 'opencl-3.0+ && cl_ext_buffer_device_address-1.0.0+',
          },
        },
        place: PLACES,
      },
      allows: (way) =>
        allowsFlags(way) &&
        (way.size === USUAL_SIZE || hasPlainAccess(way)) &&
        !(way.hasAddress && way.svmFlags),
      make,
      start: () => ({ maps: 0 }),
      operations,
    },
    { named, ask: async (object) => ({ handle: object.handle, answers: await answersOf(object) }) },
  );
}
