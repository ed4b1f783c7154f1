/** Images of each type, with what clGetImageInfo and clGetMemObjectInfo must say of them. */
import { advise, array, expect, unsupported } from 'infocheck';
import type { Answer, Call, OpenclDevice } from 'infocheck';
import { createImage, createOldImage, imageTypesOf, type Image } from './image-calls.ts';
import { IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER } from './image-calls.ts';
import { IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D } from './image-calls.ts';
import { elementSize, format, nameOf, readableFormats, RGBA8 } from './image-formats.ts';
import { hostPointerAnswer, newMemoryObject, takesHostPointer, type Answers } from './memory-answers.ts';
import { createBuffer, hostMemory } from './memory-calls.ts';
import { mayCreate, needsFullSize } from './memory-claims.ts';
import type { Made, Specimen } from './specimens.ts';

const RGBA16 = format('CL_RGBA', 'CL_UNSIGNED_INT16');
const RGBA32 = format('CL_RGBA', 'CL_FLOAT');
const USED = 'CL_MEM_READ_ONLY|CL_MEM_USE_HOST_PTR';

type Creation = (device: OpenclDevice, name: string, image: Image) => Call;

/** The pitches that were given, or else those of tightly packed rows and slices. */
function layoutOf(image: Image): { row: number; slice: number; size: number; pixelBytes: number } {
  const { width = 1, height = 1, depth, arraySize } = image;
  const slices = depth ?? arraySize;
  const packedRow = width * elementSize(image.format);
  const row = image.rowPitch ?? packedRow;
  const slice = image.slicePitch ?? row * height;
  return {
    row,
    slice: slices ? slice : 0,
    size: slice * (slices ?? 1),
    pixelBytes: packedRow * height * (slices ?? 1),
  };
}

function answersOf(device: OpenclDevice, image: Image & { flags: string }): Answers {
  const { row, slice, pixelBytes } = layoutOf(image);
  /** Only the text of OpenCL 3.0 rules out the pitch of a driver's own layout. */
  const pitch = (expected: number, packed: number): Answers['CL_IMAGE_ROW_PITCH'] =>
    device.has('opencl-3.0+') || expected === 0
      ? expected
      : (answer: Answer) => {
          expect(answer).to.be.at.least(packed);
          return advise(() => expect(answer).to.equal(expected));
        };
  const packed = layoutOf({ ...image, rowPitch: undefined, slicePitch: undefined });
  return {
    ...newMemoryObject(device),
    CL_MEM_TYPE: image.type,
    CL_MEM_FLAGS: image.flags,
    CL_MEM_SIZE: (answer: Answer) => advise(() => expect(answer, 'its pixels').to.be.at.least(pixelBytes)),
    CL_MEM_HOST_PTR: hostPointerAnswer(device, image.flags, image.host ?? null),
    CL_MEM_ASSOCIATED_MEMOBJECT: image.buffer ?? null,
    CL_IMAGE_FORMAT: image.format,
    CL_IMAGE_ELEMENT_SIZE: elementSize(image.format),
    CL_IMAGE_ROW_PITCH: pitch(row, packed.row),
    CL_IMAGE_SLICE_PITCH: pitch(slice, packed.slice),
    CL_IMAGE_WIDTH: image.width,
    CL_IMAGE_HEIGHT: image.height ?? 0,
    CL_IMAGE_DEPTH: image.depth ?? 0,
    CL_IMAGE_ARRAY_SIZE: image.arraySize ?? 0,
    CL_IMAGE_BUFFER: image.buffer ?? null,
    CL_IMAGE_NUM_MIP_LEVELS: image.mipLevels ?? 0,
    CL_IMAGE_NUM_SAMPLES: 0,
  };
}

export function imageSpecimens(device: OpenclDevice): Specimen[] {
  const make = async (name: string, given: Image, create: Creation = createImage): Promise<Made> => {
    if (!imageTypesOf(device).includes(given.type)) unsupported(`the device has no ${given.type}`);
    // Every other device must have these formats.
    if (device.has('custom')) {
      const listed = (await readableFormats(device, given.type)).value.map(nameOf);
      if (!listed.includes(nameOf(given.format))) unsupported(`the device has no ${nameOf(given.format)}`);
    }
    const { flags = 'CL_MEM_READ_ONLY' } = given;
    const host = takesHostPointer(flags) ? hostMemory(device, name, layoutOf(given).size) : null;
    const image = { ...given, flags, host };
    return { handle: create(device, name, image), answers: answersOf(device, image) };
  };

  const fromBuffer = (name: string, image: Image): Promise<Made> => {
    const { size } = layoutOf(image);
    if (!mayCreate(size)) needsFullSize();
    return make(name, { ...image, buffer: createBuffer(device, `under-${name}`, 'CL_MEM_READ_WRITE', size) });
  };

  const specimen = (name: string, when: string, image: Image, create?: Creation): Specimen => ({
    name,
    when,
    make: () => make(name, image, create),
  });

  return [
    specimen('2d', 'images', {
      type: IMAGE_2D,
      format: RGBA8,
      width: 13,
      height: 7,
      flags: 'CL_MEM_READ_WRITE',
    }),
    specimen(
      '2d-by-clCreateImage2D',
      'images',
      { type: IMAGE_2D, format: RGBA32, width: 5, height: 3, rowPitch: 128, flags: USED },
      createOldImage,
    ),
    specimen(
      '3d-by-clCreateImage3D',
      'images',
      { type: IMAGE_3D, format: RGBA16, width: 6, height: 4, depth: 2 },
      createOldImage,
    ),
    specimen('3d-with-pitches', 'images', {
      type: IMAGE_3D,
      format: RGBA8,
      width: 9,
      height: 5,
      depth: 3,
      rowPitch: 64,
      slicePitch: 64 * 6,
      flags: USED,
    }),
    specimen('1d', 'images && opencl-1.2+', {
      type: IMAGE_1D,
      format: RGBA16,
      width: 17,
      flags: 'CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR|CL_MEM_HOST_READ_ONLY',
    }),
    specimen('1d-array', 'images && opencl-1.2+', {
      type: IMAGE_1D_ARRAY,
      format: RGBA32,
      width: 11,
      arraySize: 4,
    }),
    specimen('2d-array', 'images && opencl-1.2+', {
      type: IMAGE_2D_ARRAY,
      format: RGBA8,
      width: 3,
      height: 10,
      arraySize: 6,
    }),
    {
      name: '1d-from-buffer',
      when: 'images && opencl-1.2+',
      make: (name) => fromBuffer(name, { type: IMAGE_1D_BUFFER, format: RGBA8, width: 48 }),
    },
    {
      name: '2d-from-buffer',
      when: 'images && image2d-from-buffer',
      make: (name) => {
        // An odd multiple of the alignment, which a driver that needs more than it says refuses.
        const rowPitch = 3 * device.number('CL_DEVICE_IMAGE_PITCH_ALIGNMENT') * elementSize(RGBA8);
        return fromBuffer(name, { type: IMAGE_2D, format: RGBA8, width: 2, height: 8, rowPitch });
      },
    },
    {
      name: '2d-with-empty-properties',
      when: 'images && opencl-3.0+',
      make: async (name) => {
        const create: Creation = (...args) => createImage(...args, array('cl_mem_properties', [0]));
        const { handle, answers } = await make(
          name,
          { type: IMAGE_2D, format: RGBA8, width: 1, height: 1 },
          create,
        );
        return { handle, answers: { ...answers, CL_MEM_PROPERTIES: [0] } };
      },
    },
    specimen('2d-with-mip-levels', 'images && opencl-1.2+ && cl_khr_mipmap_image', {
      type: IMAGE_2D,
      format: RGBA8,
      width: 64,
      height: 16,
      mipLevels: 3,
    }),
  ];
}
