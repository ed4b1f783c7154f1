/** Images of each type, with what clGetImageInfo and clGetMemObjectInfo must say of them. */
import { advise, allOf, anyOf, expect, out, sizes, unsupported } from 'infocheck';
import type { Answer, Answers, Call, Made, OpenclDevice, Specimen } from 'infocheck';
import { mapCount, newMemoryObject, takesHostPointer } from '../../memory/support/answers.ts';
import { hostMemory, needsBufferOf, safeOrigin, subBuffer } from '../../memory/support/calls.ts';
import { Sequence } from '../../support/sequence.ts';
import { createImage, createOldImage, type Image } from './calls.ts';
import { elementSize, format, listFormats, nameOf, RGBA8 } from './formats.ts';
import {
  IMAGE_1D,
  IMAGE_1D_ARRAY,
  IMAGE_1D_BUFFER,
  IMAGE_2D,
  IMAGE_2D_ARRAY,
  IMAGE_3D,
  needsImageType,
} from './types.ts';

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
  const given = layoutOf(image);
  const packed = layoutOf({ ...image, rowPitch: undefined, slicePitch: undefined });
  /** Before OpenCL 3.0, a driver may report the pitch of its own layout, so that is only a warning. */
  const pitch = (of: 'row' | 'slice') => (answer: Answer) => {
    // Khronos regards 0 as allowed for this type, and the matter as open.
    if (image.type === IMAGE_1D_BUFFER && answer.value === 0)
      return advise(() => expect(answer).to.equal(given[of]));
    if (device.has('opencl-3.0+') || given[of] === 0) return expect(answer).to.equal(given[of]);
    expect(answer).to.be.at.least(packed[of]);
    return advise(() => expect(answer).to.equal(given[of]));
  };
  return {
    ...newMemoryObject(device, image.type, flags, image.host),
    CL_MEM_SIZE: (answer: Answer) => advise(() => expect(answer).to.be.at.least(packed.size)),
    // In OpenCL 1.2 only a sub-buffer has a parent.
    CL_MEM_ASSOCIATED_MEMOBJECT:
      image.buffer && !device.has('opencl-2.0+') ? anyOf(null, image.buffer) : (image.buffer ?? null),
    CL_MEM_CONTEXT: image.context ?? device.context,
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

/** An image, with what else must be made or done for it. */
interface ImagePlan extends Image {
  /** The features with which it exists, besides images. */
  when?: string;
  /** It is made with clCreateImage2D or clCreateImage3D in every version. */
  usesOldCall?: true;
  hasOwnContext?: true;
  madeFrom?: 'buffer' | 'sub-buffer';
  isMapped?: true;
}

const IMAGES: Record<string, ImagePlan> = {
  '2d': { type: IMAGE_2D, width: 13, height: 7, flags: 'CL_MEM_READ_WRITE' },
  '2d-by-clCreateImage2D': {
    type: IMAGE_2D,
    format: RGBA32,
    width: 5,
    height: 3,
    rowPitch: 128,
    flags: USED,
    usesOldCall: true,
  },
  '3d-by-clCreateImage3D': {
    type: IMAGE_3D,
    format: RGBA16,
    width: 6,
    height: 4,
    depth: 2,
    usesOldCall: true,
  },
  '3d-with-pitches': {
    type: IMAGE_3D,
    width: 9,
    height: 5,
    depth: 3,
    rowPitch: 64,
    slicePitch: 384,
    flags: USED,
  },
  '1d': { type: IMAGE_1D, format: RGBA16, width: 17, flags: COPIED, when: 'opencl-1.2+' },
  '1d-array': { type: IMAGE_1D_ARRAY, format: RGBA32, width: 11, arraySize: 4, when: 'opencl-1.2+' },
  '2d-array': { type: IMAGE_2D_ARRAY, width: 3, height: 10, arraySize: 6, when: 'opencl-1.2+' },
  '2d-write-only-in-another-context': {
    type: IMAGE_2D,
    format: RGBA16,
    width: 300,
    height: 1,
    flags: 'CL_MEM_WRITE_ONLY',
    hasOwnContext: true,
  },
  '2d-in-host-memory': {
    type: IMAGE_2D,
    width: 32,
    height: 2,
    flags: 'CL_MEM_READ_WRITE|CL_MEM_ALLOC_HOST_PTR',
  },
  '1d-array-of-one': { type: IMAGE_1D_ARRAY, width: 7, arraySize: 1, when: 'opencl-1.2+' },
  '2d-array-of-one': {
    type: IMAGE_2D_ARRAY,
    format: RGBA16,
    width: 2,
    height: 3,
    arraySize: 1,
    when: 'opencl-1.2+',
  },
  '2d-array-with-pitches': {
    type: IMAGE_2D_ARRAY,
    width: 5,
    height: 2,
    arraySize: 3,
    rowPitch: 32,
    slicePitch: 96,
    flags: USED,
    when: 'opencl-1.2+',
  },
  '1d-array-with-pitches': {
    type: IMAGE_1D_ARRAY,
    width: 6,
    arraySize: 2,
    rowPitch: 32,
    slicePitch: 64,
    flags: USED,
    when: 'opencl-1.2+',
  },
  '2d-mapped': { type: IMAGE_2D, width: 8, height: 4, flags: 'CL_MEM_READ_WRITE', isMapped: true },
  '1d-from-sub-buffer': {
    type: IMAGE_1D_BUFFER,
    format: RGBA32,
    width: 9,
    madeFrom: 'sub-buffer',
    when: 'opencl-1.2+',
  },
  '1d-from-buffer': { type: IMAGE_1D_BUFFER, width: 48, madeFrom: 'buffer', when: 'opencl-1.2+' },
  '2d-from-buffer': { type: IMAGE_2D, width: 2, height: 8, madeFrom: 'buffer', when: 'image2d-from-buffer' },
  '2d-with-empty-properties': { type: IMAGE_2D, width: 1, height: 1, properties: [0], when: 'opencl-3.0+' },
  '2d-with-mip-levels': {
    type: IMAGE_2D,
    width: 64,
    height: 16,
    mipLevels: 3,
    when: 'opencl-1.2+ && cl_khr_mipmap_image',
  },
};

function bufferUnder(device: OpenclDevice, name: string, size: number, isSubBuffer: boolean): Call {
  if (!isSubBuffer) return device.makeBuffer(`under-${name}`, 'CL_MEM_READ_WRITE', size);
  const origin = safeOrigin(device);
  needsBufferOf(device, origin + size);
  const parent = device.makeBuffer(`parent-under-${name}`, 'CL_MEM_READ_WRITE', origin + size);
  return subBuffer(device, `under-${name}`, parent, origin, size);
}

async function makeImage(device: OpenclDevice, name: string, plan: ImagePlan): Promise<Made> {
  const { type, format = RGBA8, flags = '', madeFrom } = plan;
  needsImageType(device, type);
  // Only a custom device may lack these formats.
  if (device.has('custom') && !(await listFormats(device, type)).value.map(nameOf).includes(nameOf(format)))
    unsupported(`the device has no ${nameOf(format)}`);

  const image: Image = { ...plan };
  // The pitch is an odd multiple of the alignment, so a driver that needs a larger alignment refuses it.
  if (madeFrom && type === IMAGE_2D)
    image.rowPitch = 3 * device.reported('CL_DEVICE_IMAGE_PITCH_ALIGNMENT').number * elementSize(format);
  const { size } = layoutOf(image);
  needsBufferOf(device, size);
  if (plan.hasOwnContext) image.context = device.makeContext('another-context');
  if (madeFrom) image.buffer = bufferUnder(device, name, size, madeFrom === 'sub-buffer');
  if (takesHostPointer(flags)) image.host = hostMemory(device, name, size);

  const handle = (plan.usesOldCall ? createOldImage : createImage)(device, name, image);
  const answers = answersOf(device, image);
  if (!plan.isMapped) return { handle, answers };
  const calls = new Sequence(device, [handle]);
  const region = [sizes(1, 1, 0), sizes(2, 2, 1), out('size_t'), null];
  const map = calls.enqueue('clEnqueueMapImage', [handle, true, 'CL_MAP_READ', ...region]);
  await calls.run();
  return { handle: handle.after(map), answers: { ...answers, CL_MEM_MAP_COUNT: mapCount(1) } };
}

/** Turns `1d-from-buffer` into `a 1D image from a buffer`. */
const describe = (name: string): string =>
  `a ${name
    .replace(/^(\d)d/, '$1D image')
    .replace('from-', 'from-a-')
    .replace(/(?<!sub|write)-/g, ' ')}`;

export const imageSpecimens = (device: OpenclDevice): Specimen[] =>
  Object.entries(IMAGES).map(([name, plan]) => ({
    name,
    description: describe(name),
    when: allOf('images', plan.when),
    // The specification asks for a buffer, and does not say that a sub-buffer will do.
    advisory: plan.madeFrom === 'sub-buffer' || undefined,
    tries: ['clCreateImage', describe(name)],
    make: () => makeImage(device, name, plan),
  }));
