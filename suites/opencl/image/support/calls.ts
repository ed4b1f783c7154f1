/** The types of image, and the calls that make them. */
import { array, struct } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice, QueryName } from 'infocheck';
import { formatArgument, RGBA8, type Format } from './formats.ts';

export type Dimension = 'width' | 'height' | 'depth' | 'arraySize';

export const SIZE_QUERIES = {
  width: 'CL_IMAGE_WIDTH',
  height: 'CL_IMAGE_HEIGHT',
  depth: 'CL_IMAGE_DEPTH',
  arraySize: 'CL_IMAGE_ARRAY_SIZE',
} satisfies Record<Dimension, QueryName>;

export const IMAGE_1D = 'CL_MEM_OBJECT_IMAGE1D';
export const IMAGE_1D_BUFFER = 'CL_MEM_OBJECT_IMAGE1D_BUFFER';
export const IMAGE_1D_ARRAY = 'CL_MEM_OBJECT_IMAGE1D_ARRAY';
export const IMAGE_2D = 'CL_MEM_OBJECT_IMAGE2D';
export const IMAGE_2D_ARRAY = 'CL_MEM_OBJECT_IMAGE2D_ARRAY';
export const IMAGE_3D = 'CL_MEM_OBJECT_IMAGE3D';

/** Each type's dimensions, with the query that limits each. */
export const LIMITS = {
  [IMAGE_2D]: { width: 'CL_DEVICE_IMAGE2D_MAX_WIDTH', height: 'CL_DEVICE_IMAGE2D_MAX_HEIGHT' },
  [IMAGE_3D]: {
    width: 'CL_DEVICE_IMAGE3D_MAX_WIDTH',
    height: 'CL_DEVICE_IMAGE3D_MAX_HEIGHT',
    depth: 'CL_DEVICE_IMAGE3D_MAX_DEPTH',
  },
  [IMAGE_1D]: { width: 'CL_DEVICE_IMAGE2D_MAX_WIDTH' },
  [IMAGE_1D_BUFFER]: { width: 'CL_DEVICE_IMAGE_MAX_BUFFER_SIZE' },
  [IMAGE_1D_ARRAY]: { width: 'CL_DEVICE_IMAGE2D_MAX_WIDTH', arraySize: 'CL_DEVICE_IMAGE_MAX_ARRAY_SIZE' },
  [IMAGE_2D_ARRAY]: {
    width: 'CL_DEVICE_IMAGE2D_MAX_WIDTH',
    height: 'CL_DEVICE_IMAGE2D_MAX_HEIGHT',
    arraySize: 'CL_DEVICE_IMAGE_MAX_ARRAY_SIZE',
  },
} satisfies Record<string, Partial<Record<Dimension, QueryName>>>;

export type ImageType = keyof typeof LIMITS;

export const limitsOf = (type: ImageType): [Dimension, QueryName][] =>
  Object.entries(LIMITS[type]) as [Dimension, QueryName][];

/** OpenCL 1.2 brought all but 2D and 3D images, and the embedded profile may go without 3D ones. */
export function imageTypesOf(device: OpenclDevice): ImageType[] {
  const types: ImageType[] = device.has('opencl-1.2+')
    ? (Object.keys(LIMITS) as ImageType[])
    : [IMAGE_2D, IMAGE_3D];
  return types.filter((type) => limitsOf(type).every(([, limit]) => device.number(limit) > 0));
}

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
  timed?: boolean;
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
  const { flags = 'CL_MEM_READ_ONLY', host = null, context = device.context, timed } = image;
  const args = [flags, formatArgument(image.format ?? RGBA8), descriptorArgument(image), host];
  const list = image.properties && array('cl_mem_properties', image.properties);
  return list
    ? device.call('clCreateImageWithProperties', [context, list, ...args], { name })
    : device.call('clCreateImage', [context, ...args], { name, ...(timed && { timed }) });
}

/** An image for a command or a kernel to use. */
export function onePixel(device: OpenclDevice, name: string, flags = 'CL_MEM_READ_WRITE'): Call {
  const rgba = struct(['cl_uint', 'CL_RGBA'], ['cl_uint', 'CL_UNORM_INT8']);
  return device.call('clCreateImage2D', [device.context, flags, rgba, 1, 1, 0, null], { name });
}
