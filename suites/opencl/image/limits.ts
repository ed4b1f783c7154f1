// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, unsupported, type CallResult, type QueryName } from 'infocheck';
import {
  createImage,
  imageTypesOf,
  IMAGE_1D_BUFFER,
  IMAGE_2D,
  LIMITS,
  limitsOf,
} from '../support/image-calls.ts';
import type { Dimension, Image, ImageType } from '../support/image-calls.ts';
import { elementSize, readableFormats, RGBA8, type Format } from '../support/image-formats.ts';
import { createBuffer } from '../support/memory-calls.ts';
import {
  expectAccepted,
  expectRefused,
  isFullSize,
  LARGEST_OBJECT,
  needsFullSize,
  tryOut,
} from '../support/memory-claims.ts';

/** What one more pixel, row or slice may cost once a driver has padded a thin image to its tiles. */
const PADDED_BYTES: Record<Dimension, number> = { width: 256, height: 1024, depth: 8192, arraySize: 8192 };

/** Such a descriptor is also "not valid", and no error takes precedence. */
const TOO_LARGE = ['CL_INVALID_IMAGE_SIZE', 'CL_INVALID_IMAGE_DESCRIPTOR'];

/** One dimension of one type of image. */
interface Extent {
  type: ImageType;
  dimension: Dimension;
  limit: QueryName;
}

const extentsOf = (types: ImageType[]): Extent[] =>
  types.flatMap((type) => limitsOf(type).map(([dimension, limit]) => ({ type, dimension, limit })));

eachDevice('opencl/image', (device) => {
  async function findSmallestFormat(type: ImageType): Promise<Format> {
    const formats = (await readableFormats(device, type)).value.filter(elementSize);
    const sizes = formats.map(elementSize);
    const smallest = formats[sizes.indexOf(Math.min(...sizes))];
    return smallest ?? unsupported(`the device lists no format for ${type}`);
  }

  const smallestFormats: Partial<Record<ImageType, Promise<Format>>> = {};
  const smallestFormat = (type: ImageType): Promise<Format> =>
    (smallestFormats[type] ??= findSmallestFormat(type));

  /** The most that can be tried: an image cannot be larger than an allocation, or than is safe. */
  function mostToTry({ type, dimension }: Extent, format: Format): number {
    const allocation = Math.floor(device.number('CL_DEVICE_MAX_MEM_ALLOC_SIZE') / elementSize(format));
    const unit = type === IMAGE_1D_BUFFER ? elementSize(format) : PADDED_BYTES[dimension];
    return Math.min(allocation, isFullSize() ? Number.MAX_SAFE_INTEGER : LARGEST_OBJECT / unit);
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
    const buffer = createBuffer(device, 'under-thin', 'CL_MEM_READ_ONLY', length * elementSize(format));
    expectAccepted(await buffer.result(), 'the buffer is within CL_DEVICE_MAX_MEM_ALLOC_SIZE');
    const result = await tryOut(device, createImage(device, 'thin', { ...thin, buffer }));
    await device.call('clReleaseMemObject', [buffer]).result();
    return result;
  }

  async function tryOneMore(extent: Extent): Promise<CallResult> {
    const [format, length] = [await smallestFormat(extent.type), device.number(extent.limit) + 1];
    return length > mostToTry(extent, format) ? beyondReach() : tryThinImage(extent, format, length);
  }

  const reasonFor = (limit: QueryName): string => `${limit} is ${device.reported(limit).value}`;

  for (const limit of new Set(extentsOf(Object.keys(LIMITS) as ImageType[]).map((extent) => extent.limit))) {
    const when = limit.startsWith('CL_DEVICE_IMAGE_MAX') ? 'images && opencl-1.2+' : 'images';
    const extents = (): Extent[] =>
      extentsOf(imageTypesOf(device)).filter((extent) => extent.limit === limit);

    check(
      `claim/${limit}/reached`,
      {
        rule: `A thin image of each type that ${limit} applies to can be made at that size.`,
        spec: limit,
        when,
        covers: ['LIM-10'],
      },
      () =>
        forEvery(extents(), async (extent) => {
          const format = await smallestFormat(extent.type);
          // A refusal below the limit disproves it too.
          const length = Math.min(device.number(limit), mostToTry(extent, format));
          expectAccepted(
            await tryThinImage(extent, format, length),
            reasonFor(limit),
            device.reported(limit),
          );
          if (length < device.number(limit)) beyondReach();
        }),
    );

    check(
      `claim/${limit}/exceeded`,
      { rule: `An image that exceeds ${limit} by one is refused.`, spec: 'clCreateImage', when },
      () =>
        forEvery(extents(), async (extent) => {
          const { status } = await tryOneMore(extent);
          expect(status, reasonFor(limit)).given(device.reported(limit)).not.to.equal('CL_SUCCESS');
        }),
    );
  }

  check(
    'error/too-large',
    {
      rule: 'The error for an image that exceeds a limit is CL_INVALID_IMAGE_SIZE.',
      spec: 'clCreateImage',
      when: 'images && !custom',
    },
    () =>
      forEvery(extentsOf(imageTypesOf(device)), async (extent) => {
        const result = await tryOneMore(extent);
        if (result.succeeded) unsupported('such an image is not refused');
        expectRefused(device, result, TOO_LARGE, reasonFor(extent.limit), device.reported(extent.limit));
      }),
  );

  check(
    'absent/images',
    {
      rule: 'Without image support, making an image gives CL_INVALID_OPERATION.',
      spec: 'clCreateImage',
      when: '!images',
    },
    async () => {
      const image = createImage(device, 'unsupported', {
        type: IMAGE_2D,
        format: RGBA8,
        width: 1,
        height: 1,
      });
      // The size and the format are unsupported too.
      const errors = ['CL_INVALID_OPERATION', 'CL_INVALID_IMAGE_SIZE', 'CL_IMAGE_FORMAT_NOT_SUPPORTED'];
      const claim = device.reported('CL_DEVICE_IMAGE_SUPPORT');
      expectRefused(device, await image.result(), errors, 'the device has no images', claim);
    },
  );

  check(
    'absent/2d-from-buffer',
    {
      rule: 'Where an image alignment is 0, making a 2D image from a buffer gives CL_INVALID_OPERATION.',
      spec: 'opencl-3.0-backwards-compatibility',
      when: 'opencl-3.0+ && images && !image2d-from-buffer',
      covers: ['OPT-18'],
    },
    async () => {
      const buffer = createBuffer(
        device,
        'under-unsupported',
        'CL_MEM_READ_ONLY',
        256 * 2 * elementSize(RGBA8),
      );
      const image = createImage(device, 'unsupported', {
        type: IMAGE_2D,
        format: RGBA8,
        width: 256,
        height: 2,
        buffer,
      });
      const claim = device.reported('CL_DEVICE_IMAGE_PITCH_ALIGNMENT');
      expectRefused(
        device,
        await image.result(),
        'CL_INVALID_OPERATION',
        'CL_DEVICE_IMAGE_PITCH_ALIGNMENT is 0',
        claim,
      );
    },
  );
});

function beyondReach(): never {
  return isFullSize() ? unsupported('such an image exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE') : needsFullSize();
}
