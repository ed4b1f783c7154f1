/** The ways to make an image, and the operations on it. */
import { advise, array, out, setUp, sizes, sweep, unsupported } from 'infocheck';
import type { Call, Dimensions, History, Made, NamedCase, OpenclDevice, Specimen } from 'infocheck';
import { inherited } from '../../memory/support/answers.ts';
import { needsBufferOf, region, safeOrigin } from '../../memory/support/calls.ts';
import { allowsFlags, FINE_GRAINED, FLAGS, flagsGiven, hasPlainAccess } from '../../memory/support/tables.ts';
import { hostPointer, memoryOperations, PROPERTIES, READ_ONLY } from '../../memory/support/tables.ts';
import { takesHostPointer } from '../../memory/support/tables.ts';
import type { State } from '../../memory/support/tables.ts';
import { bitField } from '../../support/calls.ts';
import { isInUsualPlace, placeOf, PLACES } from '../../support/places.ts';
import { imageAnswers, layoutOf, shapeOf, type Way } from './answers.ts';
import { imageCreation, type Image } from './calls.ts';
import { format, listFormats, nameOf, RGBA8 } from './formats.ts';
import { IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D } from './types.ts';
import { LIMITS, needsImageType } from './types.ts';

const when = 'opencl-1.2+';
const SRGBA8 = format('CL_sRGBA', 'CL_UNORM_INT8');
const USUAL = { width: 13, height: 7, depth: 3, arraySize: 4 };

const WAYS: Dimensions<Way> = {
  type: {
    '2D': { type: IMAGE_2D },
    '3D': { type: IMAGE_3D },
    '1D': { type: IMAGE_1D, when },
    '1D-array': { type: IMAGE_1D_ARRAY, when },
    '2D-array': { type: IMAGE_2D_ARRAY, when },
    '1D-from-a-buffer': { type: IMAGE_1D_BUFFER, hasParent: true, from: 'buffer', when },
    '1D-from-a-sub-buffer': { type: IMAGE_1D_BUFFER, hasParent: true, from: 'sub-buffer', when },
    '2D-from-a-buffer': { type: IMAGE_2D, hasParent: true, from: 'buffer', when: 'image2d-from-buffer' },
    'sRGB-view': { type: IMAGE_2D, hasParent: true, from: 'image', when: 'opencl-2.0+' },
  },
  extent: {
    'of-the-usual-size': { extent: USUAL },
    smallest: { extent: { width: 1, height: 1, depth: 2, arraySize: 1 } },
    'with-unused-dimensions': { extent: USUAL, setsUnused: true, when },
    'with-mip-levels': { extent: USUAL, mipLevels: 2, when: `${when} && cl_khr_mipmap_image` },
  },
  format: {
    'of-bytes': { format: RGBA8, when: 'images' },
    'of-floats': { format: format('CL_RGBA', 'CL_FLOAT'), when: 'images' },
  },
  pitches: {
    packed: {},
    'with-a-row-pitch': { padsRows: true },
    'with-a-slice-pitch': { padsSlices: true },
    'with-both-pitches': { padsRows: true, padsSlices: true },
  },
  function: { ...PROPERTIES, 'by-the-OpenCL-1-function': { usesOldCall: true } },
  ...FLAGS,
  place: PLACES,
};

function isValid(way: Way): boolean {
  const { type, from, padsRows, padsSlices } = way;
  const takesPitches = from ? from === 'buffer' && type === IMAGE_2D : takesHostPointer(way);
  if ((padsRows || padsSlices) && !takesPitches) return false;
  if (padsSlices && !('depth' in LIMITS[type] || 'arraySize' in LIMITS[type])) return false;
  if (way.usesOldCall && (from || way.mipLevels || (type !== IMAGE_2D && type !== IMAGE_3D))) return false;
  if (way.mipLevels && (from || takesHostPointer(way))) return false;
  if (from === 'image' && way.format !== RGBA8) return false;
  // One kind of parent is enough to show what becomes of the properties.
  if (from && from !== 'buffer' && way.properties !== undefined) return false;
  // Only a buffer may lie over memory that the host must map, and another device may need another alignment.
  if (way.svmFlags && type !== IMAGE_1D_BUFFER && (from || way.svmFlags !== FINE_GRAINED)) return false;
  if (from && type === IMAGE_2D && way.contextOf === 'two devices') return false;
  return !way.hostOffset && allowsFlags(way);
}

const hasPlainLayout = (way: Way): boolean =>
  way.extent === USUAL && way.format === RGBA8 && !way.setsUnused && !way.mipLevels;
const hasPlainCall = (way: Way): boolean => way.properties === undefined && !way.usesOldCall;

/** The layout does not bear on the access or the place. */
const allows = (way: Way): boolean =>
  isValid(way) &&
  ((hasPlainLayout(way) && !way.padsRows && !way.padsSlices) || (hasPlainAccess(way) && isInUsualPlace(way)));

export function imageSpecimens(device: OpenclDevice, named?: Record<string, NamedCase>): Specimen[] {
  /** Only the reading of the required formats can be taken for granted. */
  async function needsFormat({ type, format = RGBA8 }: Image, flags: string[]): Promise<void> {
    const access = flags.find((flag) => /^CL_MEM_(READ|WRITE)_/.test(flag)) ?? 'CL_MEM_READ_WRITE';
    if (access === READ_ONLY && format !== SRGBA8 && !device.has('custom')) return;
    const listed = await setUp(() => listFormats(device, type, access));
    if (!listed.value.map(nameOf).includes(nameOf(format)))
      unsupported(`the device has no ${nameOf(format)} for ${access}`);
  }

  async function make(object: History<Way, State>): Promise<Call> {
    const { way, call } = object;
    const { from, ownFlags, properties, usesOldCall } = way;
    needsImageType(device, way.type);
    const { context } = await placeOf(device, way);
    const shape = shapeOf(device, way);
    const slicePitch =
      takesHostPointer(way) && !from && layoutOf(shape).slice === 0 ? layoutOf(shape).size : undefined;
    const image: Image = { ...(way.setsUnused && { ...USUAL, slicePitch }), ...shape, context };
    const view = from === 'image' ? { ...image, format: SRGBA8 } : image;
    await needsFormat(view, [...ownFlags, ...inherited(way.access, ownFlags)]);

    const origin = from === 'sub-buffer' ? safeOrigin(device) : 0;
    const size = origin + layoutOf(shape).size;
    needsBufferOf(device, size);
    const [flags, host] = [bitField(flagsGiven(way)), await hostPointer(device, object, context, size)];
    const name = 'parent';
    if (from === 'image') call(...imageCreation(device, { ...image, flags, host }), { name });
    else if (from) call('clCreateBuffer', [context, flags, size, host], { name });
    if (origin)
      call('clCreateSubBuffer', [object.parts.parent as Call, 0, ...region(origin, size - origin)], { name });
    const own = from ? { flags: bitField(ownFlags), buffer: object.parts.parent } : { flags, host };
    const made = call(...imageCreation(device, { ...view, ...own, properties, usesOldCall }), {
      name: 'image',
    });
    // The specification does not say that a sub-buffer or SVM will do, or that an unused dimension may be anything.
    if (origin || way.svmFlags || way.setsUnused) await advise(() => object.confirm());
    return made;
  }

  const [start, pixel] = [sizes(0, 0, 0), sizes(1, 1, 1)];
  const [pitches, color] = [[out('size_t'), out('size_t')], array('cl_uint', [1, 2, 3, 4])];
  const operations = memoryOperations<Way>(
    device,
    (way) => hasPlainLayout(way) && hasPlainCall(way) && way.from !== 'sub-buffer' && !way.svmFlags,
    {
      map: ({ handle }) => ['clEnqueueMapImage', handle, true, 'CL_MAP_READ', start, pixel, ...pitches],
      write: ({ handle }) => ['clEnqueueWriteImage', handle, true, start, pixel, 0, 0, color],
      copy: ({ handle }) => ['clEnqueueCopyImage', handle, handle, start, sizes(2, 0, 0), pixel],
    },
    {
      'an-sRGB-view': {
        when: 'opencl-2.0+',
        applies: (_, { type, from, padsRows }) => type === IMAGE_2D && !from && !padsRows,
        async perform({ call, handle, way }) {
          const { context } = await placeOf(device, way);
          const view = { ...shapeOf(device, way), format: SRGBA8, buffer: handle, context };
          await needsFormat(view, [READ_ONLY]);
          return call(...imageCreation(device, view));
        },
      },
    },
  );

  async function ask(object: History<Way, State>): Promise<Made> {
    const answers = imageAnswers(device, object, (await placeOf(device, object.way)).context);
    if (object.way.from === 'image') answers.CL_IMAGE_FORMAT = SRGBA8;
    return { handle: object.handle, answers };
  }
  const tables = { noun: 'an image', ways: WAYS, allows, make, start: () => ({ maps: 0 }), operations };
  return sweep(device, tables, { named, ask });
}
