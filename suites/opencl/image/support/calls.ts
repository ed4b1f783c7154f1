/** The calls that make images. */
import { array, struct } from 'infocheck';
import type { Call, FunctionName, Handle, Input, OpenclDevice } from 'infocheck';
import { formatArgument, RGBA8, type Format } from './formats.ts';
import { IMAGE_2D, type Dimension, type ImageType } from './types.ts';

/** The members of a cl_image_desc. Those left out are 0. */
export interface Shape extends Partial<Record<Dimension | 'rowPitch' | 'slicePitch' | 'mipLevels', number>> {
  type: ImageType;
  buffer?: Handle;
}

export function descriptorArgument(shape: Shape): Input {
  const { type, width, height, depth, arraySize, rowPitch, slicePitch, mipLevels = 0, buffer = null } = shape;
  const sizes = [width, height, depth, arraySize, rowPitch, slicePitch];
  return struct(
    ['cl_mem_object_type', type],
    ...sizes.map((size): [string, Input] => ['size_t', size ?? 0]),
    ['cl_uint', mipLevels],
    ['cl_uint', 0],
    ['cl_mem', buffer],
  );
}

export interface Image extends Shape {
  /** By default, RGBA8. */
  format?: Format;
  flags?: Input;
  host?: Handle | null;
  context?: Handle;
  /** With these, the call is clCreateImageWithProperties. */
  properties?: Input[] | null;
  /** It is made with clCreateImage2D or clCreateImage3D in every version. */
  usesOldCall?: boolean;
}

/** The function that makes it, and its arguments. */
export function imageCreation(device: OpenclDevice, image: Image): [FunctionName, Input[]] {
  const { flags = 'CL_MEM_READ_ONLY', host = null, context = device.context, properties } = image;
  const format = formatArgument(image.format ?? RGBA8);
  if (image.usesOldCall || !device.has('opencl-1.2+')) {
    const { width = 0, height = 0, depth = 0, rowPitch = 0, slicePitch = 0 } = image;
    return image.type === IMAGE_2D
      ? ['clCreateImage2D', [context, flags, format, width, height, rowPitch, host]]
      : ['clCreateImage3D', [context, flags, format, width, height, depth, rowPitch, slicePitch, host]];
  }
  const args = [flags, format, descriptorArgument(image), host];
  return properties === undefined
    ? ['clCreateImage', [context, ...args]]
    : [
        'clCreateImageWithProperties',
        [context, properties && array('cl_mem_properties', properties), ...args],
      ];
}

export const createImage = (device: OpenclDevice, name: string, image: Image): Call =>
  device.call(...imageCreation(device, image), { name });

/** An image for a command or a kernel to use. */
export function onePixel(device: OpenclDevice, name: string, flags = 'CL_MEM_READ_WRITE'): Call {
  const rgba = struct(['cl_uint', 'CL_RGBA'], ['cl_uint', 'CL_UNORM_INT8']);
  return device.call('clCreateImage2D', [device.context, flags, rgba, 1, 1, 0, null], { name });
}
