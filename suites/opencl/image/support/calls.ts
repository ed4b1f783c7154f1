/** The calls that make images. */
import { array, struct, type Call, type Handle, type Input, type OpenclDevice } from 'infocheck';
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
  flags?: string;
  host?: Handle;
  context?: Handle;
  /** With these, the call is clCreateImageWithProperties. */
  properties?: Input[];
}

/** With the calls of OpenCL 1.0, which later versions keep. */
export function createOldImage(device: OpenclDevice, name: string, image: Image): Call {
  const { flags = 'CL_MEM_READ_ONLY', host = null } = image;
  const { width = 0, height = 0, depth = 0, rowPitch = 0, slicePitch = 0 } = image;
  const start = [
    image.context ?? device.context,
    flags,
    formatArgument(image.format ?? RGBA8),
    width,
    height,
  ];
  return image.type === IMAGE_2D
    ? device.call('clCreateImage2D', [...start, rowPitch, host], { name })
    : device.call('clCreateImage3D', [...start, depth, rowPitch, slicePitch, host], { name });
}

export function createImage(device: OpenclDevice, name: string, image: Image): Call {
  if (!device.has('opencl-1.2+')) return createOldImage(device, name, image);
  const { flags = 'CL_MEM_READ_ONLY', host = null, context = device.context } = image;
  const args = [flags, formatArgument(image.format ?? RGBA8), descriptorArgument(image), host];
  const list = image.properties && array('cl_mem_properties', image.properties);
  return list
    ? device.call('clCreateImageWithProperties', [context, list, ...args], { name })
    : device.call('clCreateImage', [context, ...args], { name });
}

/** An image for a command or a kernel to use. */
export function onePixel(device: OpenclDevice, name: string, flags = 'CL_MEM_READ_WRITE'): Call {
  const rgba = struct(['cl_uint', 'CL_RGBA'], ['cl_uint', 'CL_UNORM_INT8']);
  return device.call('clCreateImage2D', [device.context, flags, rgba, 1, 1, 0, null], { name });
}
