/** What clGetImageInfo and clGetMemObjectInfo must say of an image. */
import { advise, advised, ANY_ANSWER, anyOf, expect } from 'infocheck';
import type { Answer, Answers, Handle, History, OpenclDevice } from 'infocheck';
import { flagsOf, inherited, memoryAnswers } from '../../memory/support/answers.ts';
import { safeOrigin } from '../../memory/support/calls.ts';
import { flagsGiven, hostPointerOf, usesHostPointer } from '../../memory/support/tables.ts';
import type { State, Stored } from '../../memory/support/tables.ts';
import { preferably } from '../../support/warnings.ts';
import type { Image } from './calls.ts';
import { elementSize, RGBA8, type Format } from './formats.ts';
import { IMAGE_1D, IMAGE_1D_BUFFER, IMAGE_2D, limitsOf, type Dimension, type ImageType } from './types.ts';

export interface Way extends Stored {
  type: ImageType;
  from?: 'buffer' | 'sub-buffer' | 'image';
  extent: Record<Dimension, number>;
  /** Its descriptor also fills in the dimensions that its type does not have. */
  setsUnused?: boolean;
  mipLevels?: number;
  format: Format;
  padsRows?: boolean;
  padsSlices?: boolean;
  usesOldCall?: boolean;
}

/** The pitches that were given, or else those of tightly packed rows and slices. */
export function layoutOf(image: Image): { row: number; slice: number; size: number } {
  const { width = 1, height = 1, format = RGBA8 } = image;
  const slices = image.depth ?? image.arraySize;
  const row = image.rowPitch ?? width * elementSize(format);
  const slice = image.slicePitch ?? row * height;
  return { row, slice: slices ? slice : 0, size: slice * (slices ?? 1) };
}

export function shapeOf(device: OpenclDevice, way: Way): Image {
  const { type, format, extent, mipLevels } = way;
  const image: Image = { type, format, mipLevels };
  for (const [dimension] of limitsOf(type)) image[dimension] = extent[dimension];
  const isAligned = way.from === 'buffer' && type === IMAGE_2D;
  const step = (isAligned && device.reported('CL_DEVICE_IMAGE_PITCH_ALIGNMENT').number) || 1;
  // An odd multiple of the alignment, so that a driver which needs a larger one refuses it.
  const pixels = (2 * Math.ceil(extent.width / step) + 1) * step;
  if (way.padsRows) image.rowPitch = pixels * elementSize(format);
  else if (isAligned) image.width = pixels;
  if (way.padsSlices) image.slicePitch = layoutOf(image).row * ((image.height ?? 1) + 2);
  return image;
}

export function imageAnswers(device: OpenclDevice, object: History<Way, State>, context: Handle): Answers {
  const { way, state, handle } = object;
  const parent = object.parts.parent ?? null;
  const image = shapeOf(device, way);
  const given = layoutOf(image);
  const packed = layoutOf({ ...image, rowPitch: undefined, slicePitch: undefined });
  const keepsLayout = usesHostPointer(way) || way.from === 'buffer';

  /** The formulas came late in OpenCL 3.0. Before, a driver could report the padding of its own layout. */
  async function mayBePadded(of: 'row' | 'slice', answer: Answer): Promise<boolean> {
    if (device.has('opencl-3.1+') || given[of] === 0) return false;
    if (!device.has('opencl-3.0+')) return true;
    if (of === 'row') return !(way.padsRows && keepsLayout) || way.type === IMAGE_1D;
    if (way.padsSlices && keepsLayout) return false;
    return answer.value === Number((await handle.ask('CL_IMAGE_ROW_PITCH')).value) * (image.height ?? 1);
  }
  const pitch = (of: 'row' | 'slice') => async (answer: Answer) => {
    if (answer.value === given[of]) return undefined;
    // Khronos regards 0 as allowed for this type, and the matter as open.
    const isOpen = way.type === IMAGE_1D_BUFFER && answer.value === 0;
    const isPadded = Number(answer.value) >= packed[of] && (await mayBePadded(of, answer));
    return advise(() => expect(answer).to.equal(given[of]), isOpen || isPadded);
  };
  // The `unused/` checks report a dimension that is echoed.
  const unused = way.setsUnused ? ANY_ANSWER : 0;
  const host = hostPointerOf(device, object, way.from === 'sub-buffer' ? safeOrigin(device) : 0);
  return {
    ...memoryAnswers(device, way.type, context, state.maps),
    // The specification lets an image inherit its parent's flags, and does not say that they are returned.
    CL_MEM_FLAGS: parent
      ? flagsOf(way.ownFlags, inherited(flagsGiven(way), way.ownFlags))
      : flagsOf(flagsGiven(way)),
    CL_MEM_HOST_PTR: !parent ? host : usesHostPointer(way) ? preferably(null, host) : null,
    CL_MEM_SIZE: advised((answer: Answer) =>
      expect(answer).to.be.at.least(packed.size).and.at.most(device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE')),
    ),
    // In OpenCL 1.2 only a sub-buffer has a parent.
    CL_MEM_ASSOCIATED_MEMOBJECT: parent && !device.has('opencl-2.0+') ? anyOf(null, parent) : parent,
    CL_MEM_PROPERTIES: way.properties ?? [],
    CL_IMAGE_FORMAT: way.format,
    CL_IMAGE_ELEMENT_SIZE: elementSize(way.format),
    CL_IMAGE_ROW_PITCH: pitch('row'),
    CL_IMAGE_SLICE_PITCH: pitch('slice'),
    CL_IMAGE_WIDTH: image.width,
    CL_IMAGE_HEIGHT: image.height ?? unused,
    CL_IMAGE_DEPTH: image.depth ?? unused,
    CL_IMAGE_ARRAY_SIZE: image.arraySize ?? unused,
    CL_IMAGE_BUFFER: way.from === 'image' ? anyOf(null, parent) : parent,
    CL_IMAGE_NUM_MIP_LEVELS: way.mipLevels ?? 0,
    CL_IMAGE_NUM_SAMPLES: 0,
  };
}
