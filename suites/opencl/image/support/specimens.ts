/** Images of each type, with what clGetImageInfo and clGetMemObjectInfo must say of them. */
import { advise, allOf, expect, unsupported } from 'infocheck';
import type { Answer, Answers, Made, OpenclDevice, Specimen } from 'infocheck';
import { newMemoryObject, takesHostPointer } from '../../memory/support/answers.ts';
import { hostMemory } from '../../memory/support/calls.ts';
import { needsRoomFor } from '../../support/full-size.ts';
import {
  createImage,
  createOldImage,
  IMAGE_1D,
  IMAGE_1D_ARRAY,
  IMAGE_1D_BUFFER,
  IMAGE_2D,
  IMAGE_2D_ARRAY,
  IMAGE_3D,
  imageTypesOf,
} from './calls.ts';
import type { Image } from './calls.ts';
import { elementSize, format, listFormats, nameOf, RGBA8 } from './formats.ts';

const RGBA16 = format('CL_RGBA', 'CL_UNSIGNED_INT16');
const RGBA32 = format('CL_RGBA', 'CL_FLOAT');
const USED = 'CL_MEM_READ_ONLY|CL_MEM_USE_HOST_PTR';
const COPIED = 'CL_MEM_READ_ONLY|CL_MEM_COPY_HOST_PTR|CL_MEM_HOST_READ_ONLY';

/** The pitches that were given, or else those of tightly packed rows and slices. */
function layoutOf(image: Image): { row: number; slice: number; size: number } {
  const { width = 1, height = 1, format = RGBA8 } = image;
  const slices = image.depth ?? image.arraySize;
  const row = image.rowPitch ?? width * elementSize(format);
  const slice = image.slicePitch ?? row * height;
  return { row, slice: slices ? slice : 0, size: slice * (slices ?? 1) };
}

function answersOf(device: OpenclDevice, image: Image): Answers {
  const { format = RGBA8, flags = 'CL_MEM_READ_ONLY' } = image;
  const [given, packed] = [
    layoutOf(image),
    layoutOf({ ...image, rowPitch: undefined, slicePitch: undefined }),
  ];
  /** Only the text of OpenCL 3.0 rules out the pitch of a driver's own layout. */
  const pitch = (of: 'row' | 'slice') => (answer: Answer) => {
    if (device.has('opencl-3.0+') || given[of] === 0) return expect(answer).to.equal(given[of]);
    expect(answer).to.be.at.least(packed[of]);
    return advise(() => expect(answer).to.equal(given[of]));
  };
  return {
    ...newMemoryObject(device, image.type, flags, image.host),
    CL_MEM_SIZE: (answer: Answer) => advise(() => expect(answer).to.be.at.least(packed.size)),
    CL_MEM_ASSOCIATED_MEMOBJECT: image.buffer ?? null,
    CL_MEM_PROPERTIES: image.properties ?? [],
    CL_IMAGE_FORMAT: format,
    CL_IMAGE_ELEMENT_SIZE: elementSize(format),
    CL_IMAGE_ROW_PITCH: pitch('row'),
    CL_IMAGE_SLICE_PITCH: pitch('slice'),
    CL_IMAGE_WIDTH: image.width,
    CL_IMAGE_HEIGHT: image.height ?? 0,
    CL_IMAGE_DEPTH: image.depth ?? 0,
    CL_IMAGE_ARRAY_SIZE: image.arraySize ?? 0,
    CL_IMAGE_BUFFER: image.buffer ?? null,
    CL_IMAGE_NUM_MIP_LEVELS: image.mipLevels ?? 0,
    CL_IMAGE_NUM_SAMPLES: 0,
  };
}

const IMAGES: [name: string, image: Image, when?: string][] = [
  ['2d', { type: IMAGE_2D, width: 13, height: 7, flags: 'CL_MEM_READ_WRITE' }],
  [
    '2d-by-clCreateImage2D',
    { type: IMAGE_2D, format: RGBA32, width: 5, height: 3, rowPitch: 128, flags: USED },
  ],
  ['3d-by-clCreateImage3D', { type: IMAGE_3D, format: RGBA16, width: 6, height: 4, depth: 2 }],
  [
    '3d-with-pitches',
    { type: IMAGE_3D, width: 9, height: 5, depth: 3, rowPitch: 64, slicePitch: 384, flags: USED },
  ],
  ['1d', { type: IMAGE_1D, format: RGBA16, width: 17, flags: COPIED }, 'opencl-1.2+'],
  ['1d-array', { type: IMAGE_1D_ARRAY, format: RGBA32, width: 11, arraySize: 4 }, 'opencl-1.2+'],
  ['2d-array', { type: IMAGE_2D_ARRAY, width: 3, height: 10, arraySize: 6 }, 'opencl-1.2+'],
  ['1d-from-buffer', { type: IMAGE_1D_BUFFER, width: 48 }, 'opencl-1.2+'],
  ['2d-from-buffer', { type: IMAGE_2D, width: 2, height: 8 }, 'image2d-from-buffer'],
  ['2d-with-empty-properties', { type: IMAGE_2D, width: 1, height: 1, properties: [0] }, 'opencl-3.0+'],
  [
    '2d-with-mip-levels',
    { type: IMAGE_2D, width: 64, height: 16, mipLevels: 3 },
    'opencl-1.2+ && cl_khr_mipmap_image',
  ],
];

async function makeImage(device: OpenclDevice, name: string, image: Image): Promise<Made> {
  const { type, format = RGBA8, flags = '' } = image;
  if (!imageTypesOf(device).includes(type)) unsupported(`the device has no ${type}`);
  // Every other device must have these formats.
  if (device.has('custom') && !(await listFormats(device, type)).value.map(nameOf).includes(nameOf(format)))
    unsupported(`the device has no ${nameOf(format)}`);
  // An odd multiple of the alignment, which a driver that needs more than it says refuses.
  if (name === '2d-from-buffer')
    image.rowPitch = 3 * device.number('CL_DEVICE_IMAGE_PITCH_ALIGNMENT') * elementSize(format);
  const { size } = layoutOf(image);
  needsRoomFor(size);
  if (name.endsWith('from-buffer'))
    image.buffer = device.makeBuffer(`under-${name}`, 'CL_MEM_READ_WRITE', size);
  if (takesHostPointer(flags)) image.host = hostMemory(device, name, size);
  const create = name.includes('by-clCreateImage') ? createOldImage : createImage;
  return { handle: create(device, name, image), answers: answersOf(device, image) };
}

export const imageSpecimens = (device: OpenclDevice): Specimen[] =>
  IMAGES.map(([name, image, when]) => ({
    name,
    description: `a ${name.replace(/^(\d)d/, '$1D image').replaceAll('-', ' ')}`,
    when: allOf('images', when),
    make: () => makeImage(device, name, { ...image }),
  }));
