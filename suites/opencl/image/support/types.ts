/** The types of image, with their dimensions and the limits on them. */
import { unsupported, type OpenclDevice, type QueryName } from 'infocheck';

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
  return types.filter((type) => limitsOf(type).every(([, limit]) => device.reported(limit).number > 0));
}

export function needsImageType(device: OpenclDevice, type: ImageType): void {
  if (!imageTypesOf(device).includes(type)) unsupported(`the device has no ${type}`);
}
