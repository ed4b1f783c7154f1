// RUN: %{run} %s
import { ANY_ERROR, check, eachDevice, expectStatus, forEvery, unsupported } from 'infocheck';
import type { CallResult, QueryName } from 'infocheck';
import { tryOut } from '../memory/support/calls.ts';
import { isFullSize, LARGEST_OBJECT, needsFullSize } from '../support/full-size.ts';
import { createImage, IMAGE_1D_BUFFER, IMAGE_2D, imageTypesOf, LIMITS, limitsOf } from './support/calls.ts';
import type { Dimension, Image, ImageType } from './support/calls.ts';
import { elementSize, listFormats, RGBA8, type Format } from './support/formats.ts';

/** What one more pixel, row or slice may cost once a driver has padded a thin image to its tiles. */
const PADDED_BYTES: Record<Dimension, number> = { width: 256, height: 1024, depth: 8192, arraySize: 8192 };

/** One dimension of one type of image. */
type Extent = { type: ImageType; dimension: Dimension; limit: QueryName };

const extentsOf = (types: ImageType[]): Extent[] =>
  types.flatMap((type) => limitsOf(type).map(([dimension, limit]) => ({ type, dimension, limit })));

function beyondReach(): never {
  needsFullSize();
  return unsupported('such an image exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE');
}

eachDevice('opencl/image', (device) => {
  const spec = 'clCreateImage';

  /** The smallest format, and the most that can be tried in it: no more than an allocation, or than is safe. */
  async function reachOf({ type, dimension }: Extent): Promise<[Format, number]> {
    const formats = (await listFormats(device, type)).value.filter(elementSize);
    const format = formats.toSorted((a, b) => elementSize(a) - elementSize(b))[0];
    if (!format) return unsupported(`the device lists no format for ${type}`);
    const allocation = Math.floor(device.number('CL_DEVICE_MAX_MEM_ALLOC_SIZE') / elementSize(format));
    const unit = type === IMAGE_1D_BUFFER ? elementSize(format) : PADDED_BYTES[dimension];
    return [format, Math.min(allocation, isFullSize() ? Number.MAX_SAFE_INTEGER : LARGEST_OBJECT / unit)];
  }

  async function tryThinImage(
    { type, dimension }: Extent,
    format: Format,
    length: number,
  ): Promise<CallResult> {
    const thin: Image = { type, format };
    // Before OpenCL 1.2 a 3D image has at least two slices.
    for (const [other] of limitsOf(type)) thin[other] = other === 'depth' ? 2 : 1;
    thin[dimension] = length;
    if (type !== IMAGE_1D_BUFFER) return tryOut(device, createImage(device, 'thin', thin));
    const buffer = device.makeBuffer('under-thin', 'CL_MEM_READ_ONLY', length * elementSize(format));
    await expectStatus(buffer, 'CL_SUCCESS', device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE'));
    const result = await tryOut(device, createImage(device, 'thin', { ...thin, buffer }));
    await device.call('clReleaseMemObject', [buffer]).result();
    return result;
  }

  async function tryOneMore(extent: Extent): Promise<CallResult> {
    const [[format, most], length] = [await reachOf(extent), device.number(extent.limit) + 1];
    return length > most ? beyondReach() : tryThinImage(extent, format, length);
  }

  for (const limit of new Set(Object.values(LIMITS).flatMap(Object.values) as QueryName[])) {
    const when = limit.startsWith('CL_DEVICE_IMAGE_MAX') ? 'images && opencl-1.2+' : 'images';
    const extents = (): Extent[] =>
      extentsOf(imageTypesOf(device)).filter((extent) => extent.limit === limit);

    const rule = `A thin image of each type that ${limit} applies to can be made at that size.`;
    check(`claim/${limit}/reached`, { rule, spec: limit, when, covers: ['LIM-10'] }, () =>
      forEvery(extents(), async (extent) => {
        const [format, most] = await reachOf(extent);
        // A refusal below the limit disproves it too.
        const length = Math.min(device.number(limit), most);
        await expectStatus(tryThinImage(extent, format, length), 'CL_SUCCESS', device.reported(limit));
        if (length < device.number(limit)) beyondReach();
      }),
    );
    check(
      `claim/${limit}/exceeded`,
      { rule: `An image that exceeds ${limit} by one is refused.`, spec, when },
      () =>
        forEvery(extents(), (extent) => expectStatus(tryOneMore(extent), ANY_ERROR, device.reported(limit))),
    );
  }

  check(
    'error/too-large',
    { rule: 'An image that exceeds a limit gives CL_INVALID_IMAGE_SIZE.', spec, when: 'images && !custom' },
    () =>
      forEvery(extentsOf(imageTypesOf(device)), async (extent) => {
        const result = await tryOneMore(extent);
        if (result.succeeded) unsupported('such an image is not refused');
        // Such a descriptor is also "not valid", and no error takes precedence.
        const errors = ['CL_INVALID_IMAGE_SIZE', 'CL_INVALID_IMAGE_DESCRIPTOR'];
        await expectStatus(result, errors, device.reported(extent.limit));
      }),
  );

  check(
    'absent/images',
    {
      rule: 'Without image support, making an image gives CL_INVALID_OPERATION.',
      spec,
      when: '!images && !custom',
    },
    () => {
      const image = createImage(device, 'unsupported', { type: IMAGE_2D, width: 1, height: 1 });
      // The size and the format are unsupported too.
      const errors = ['CL_INVALID_OPERATION', 'CL_INVALID_IMAGE_SIZE', 'CL_IMAGE_FORMAT_NOT_SUPPORTED'];
      return expectStatus(image, errors, device.reported('CL_DEVICE_IMAGE_SUPPORT'));
    },
  );

  check(
    'absent/2d-from-buffer',
    {
      rule: 'Where an image alignment is 0, making a 2D image from a buffer gives CL_INVALID_OPERATION.',
      spec: 'opencl-3.0-backwards-compatibility',
      when: 'opencl-3.0+ && images && !image2d-from-buffer && !custom',
      covers: ['OPT-18'],
    },
    () => {
      const buffer = device.makeBuffer('under-unsupported', 'CL_MEM_READ_ONLY', 256 * 2 * elementSize(RGBA8));
      const image = createImage(device, 'unsupported', { type: IMAGE_2D, width: 256, height: 2, buffer });
      return expectStatus(image, 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_IMAGE_PITCH_ALIGNMENT'));
    },
  );
});
