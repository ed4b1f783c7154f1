// RUN: %{run} %s
import { ANY_ERROR, blocked, bytes, check, eachDevice, expectStatus, forEvery, sizes } from 'infocheck';
import { together, unsupported } from 'infocheck';
import type { CallResult, Fact, QueryName, Rule } from 'infocheck';
import { expectUsable, tryOut } from '../memory/support/large-objects.ts';
import { mayCreateUnused, mayCreateUnusedBuffer, TRIAL_BYTES } from '../memory/support/untouched.ts';
import { ANY_FUNCTION, NO_EVENTS } from '../support/calls.ts';
import { isFullSize, LARGEST_OBJECT, needsFullSize } from '../support/full-size.ts';
import { once } from '../support/once.ts';
import { createImage, type Image } from './support/calls.ts';
import { elementSize, listFormats, RGBA8, type Format } from './support/formats.ts';
import { IMAGE_1D_BUFFER, IMAGE_2D, imageTypesOf, LIMITS, limitsOf, SIZE_QUERIES } from './support/types.ts';
import type { Dimension, ImageType } from './support/types.ts';

/** What one more pixel, row or slice may cost once a driver has padded a thin image to its tiles. */
const PADDED_BYTES: Record<Dimension, number> = { width: 256, height: 1024, depth: 8192, arraySize: 8192 };

const TOO_LARGE: Rule['tries'] = ['clCreateImage', "an image larger than the device's limits"];

/** One dimension of one type of image. */
type Extent = { name: string; type: ImageType; dimension: Dimension; limit: QueryName };

const extentsOf = (types: ImageType[]): Extent[] =>
  types.flatMap((type) =>
    limitsOf(type).map(([dimension, limit]) => ({
      name: `${type.replace('CL_MEM_OBJECT_', '')} ${dimension}`,
      type,
      dimension,
      limit,
    })),
  );

function beyondReach(): never {
  needsFullSize();
  return unsupported('such an image exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE');
}

/** The listed format with the smallest pixels, and how many of those fit in one allocation. */
const smallestFormat = once(async (device, type: ImageType): Promise<[Format, number]> => {
  const formats = (await listFormats(device, type)).value;
  const least = Math.min(...formats.map(elementSize).filter(Boolean));
  const format = formats.find((one) => elementSize(one) === least);
  if (!format) return unsupported(`the device lists no format for ${type}`);
  return [format, Math.floor(device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number / elementSize(format))];
});

eachDevice('opencl/image', (device) => {
  const spec = 'clCreateImage';

  /** The smallest format, and the greatest length that fits in an allocation and is safe to try on this run. */
  async function reachOf({ type, dimension }: Extent, wanted: number): Promise<[Format, number]> {
    const [format, allocation] = await smallestFormat(device, type);
    const unit = type === IMAGE_1D_BUFFER ? elementSize(format) : PADDED_BYTES[dimension];
    const isSafe = isFullSize() || (type === IMAGE_1D_BUFFER && (await mayLieOverBuffer(format, wanted)));
    return [format, Math.min(allocation, isSafe ? Number.MAX_SAFE_INTEGER : LARGEST_OBJECT / unit)];
  }

  async function mayLieOverBuffer(format: Format, width: number): Promise<boolean> {
    const size = width * elementSize(format);
    if (!(await mayCreateUnusedBuffer(device, size))) return false;
    const buffer = device.makeBuffer('under-trial', 'CL_MEM_READ_ONLY', TRIAL_BYTES);
    const trial: Image = { type: IMAGE_1D_BUFFER, format, width: TRIAL_BYTES / elementSize(format), buffer };
    return mayCreateUnused(device, size, 'image', (name, context) =>
      createImage(device, name, { ...trial, context }),
    );
  }

  function thinImage({ type, dimension }: Extent, format: Format, length: number): Image {
    const thin: Image = { type, format };
    // Before OpenCL 1.2 a 3D image has at least two slices.
    for (const [other] of limitsOf(type)) thin[other] = other === 'depth' ? 2 : 1;
    return { ...thin, [dimension]: length };
  }

  async function tryImage(image: Image): Promise<CallResult> {
    if (image.type !== IMAGE_1D_BUFFER) return tryOut(device, createImage(device, 'thin', image));
    const size = Number(image.width) * elementSize(image.format ?? RGBA8);
    const buffer = device.makeBuffer('under-thin', 'CL_MEM_READ_ONLY', size);
    await expectStatus(buffer, 'CL_SUCCESS', device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE'));
    const result = await tryOut(device, createImage(device, 'thin', { ...image, buffer }));
    await device.call('clReleaseMemObject', [buffer]).result();
    return result;
  }

  /** A driver may put off its refusal until the image is used. */
  async function expectLastPixel(image: Image, claim: Fact<unknown>): Promise<void> {
    const handle = createImage(device, 'thin', image);
    const last = limitsOf(image.type).map(([dimension]) => Number(image[dimension]) - 1);
    const region = [sizes(...[...last, 0, 0].slice(0, 3)), sizes(1, 1, 1), 0, 0, bytes(new Uint8Array(16))];
    const write = device.call('clEnqueueWriteImage', [device.queue, handle, true, ...region, ...NO_EVENTS], {
      mayFail: true,
    });
    const answers = limitsOf(image.type).map(([dimension]) => [SIZE_QUERIES[dimension], image[dimension]]);
    await expectUsable(device, handle, claim, Object.fromEntries(answers), write);
  }

  /** Where the limit is too large to try, a smaller image is tried, since refusing that is a fault too. */
  async function expectReached(extent: Extent, claim: Fact<unknown>): Promise<void> {
    const [format, most] = await reachOf(extent, claim.number);
    const image = thinImage(extent, format, Math.min(claim.number, most));
    if (extent.type === IMAGE_1D_BUFFER) await expectStatus(tryImage(image), 'CL_SUCCESS', claim);
    else await expectLastPixel(image, claim);
    if (most < claim.number) beyondReach();
  }

  /** The limits hold together, and not only one at a time. */
  async function expectSquare(claim: Fact<unknown>): Promise<void> {
    const [format, pixels] = await smallestFormat(device, IMAGE_2D);
    const limits = limitsOf(IMAGE_2D).map(([, limit]) => device.reported(limit).number);
    // A quarter of an allocation leaves room for any padding.
    const side = Math.floor(
      Math.min(...limits, Math.sqrt(Math.min(pixels, LARGEST_OBJECT / elementSize(format)) / 4)),
    );
    await expectStatus(tryImage({ type: IMAGE_2D, format, width: side, height: side }), 'CL_SUCCESS', claim);
  }

  async function tryOneMore(extent: Extent): Promise<CallResult> {
    const length = device.reported(extent.limit).number + 1;
    const [format, most] = await reachOf(extent, length);
    return length > most ? beyondReach() : tryImage(thinImage(extent, format, length));
  }

  for (const limit of new Set(Object.values(LIMITS).flatMap(Object.values) as QueryName[])) {
    const when = limit.startsWith('CL_DEVICE_IMAGE_MAX') ? 'images && opencl-1.2+' : 'images';
    const extents = (): Extent[] =>
      extentsOf(imageTypesOf(device)).filter((extent) => extent.limit === limit);

    // An image over a buffer is never written, since that buffer may be too large to touch.
    const written = limit === LIMITS[IMAGE_1D_BUFFER].width ? '' : ', and its last pixel can be written';
    const rule = `An image that reaches ${limit} in one dimension can be made${written}.`;
    check(
      `claim/${limit}/reached`,
      {
        rule,
        spec: limit,
        when,
        tries: [ANY_FUNCTION, "an image within the device's limits"],
        covers: ['LIM-10'],
      },
      () => {
        const claim = device.reported(limit);
        const cases = extents().map((extent) => [extent.name, () => expectReached(extent, claim)]);
        if (limit === LIMITS[IMAGE_2D].height) cases.push(['square', () => expectSquare(claim)]);
        return together(Object.fromEntries(cases));
      },
    );
    check(
      `claim/${limit}/exceeded`,
      { rule: `An image that exceeds ${limit} by one is refused.`, spec, when, tries: TOO_LARGE },
      () =>
        forEvery(extents(), (extent) => expectStatus(tryOneMore(extent), ANY_ERROR, device.reported(limit))),
    );
  }

  check(
    'error/too-large',
    {
      rule: 'An image that is refused for exceeding a limit gives CL_INVALID_IMAGE_SIZE or CL_INVALID_IMAGE_DESCRIPTOR.',
      spec,
      when: 'images && !custom',
      tries: TOO_LARGE,
    },
    () =>
      forEvery(extentsOf(imageTypesOf(device)), async (extent) => {
        const result = await tryOneMore(extent);
        if (result.succeeded)
          blocked('such an image is not refused', `opencl/image/claim/${extent.limit}/exceeded`);
        // Such a descriptor is also "not valid", and no error takes precedence.
        const errors = ['CL_INVALID_IMAGE_SIZE', 'CL_INVALID_IMAGE_DESCRIPTOR'];
        return expectStatus(result, errors, device.reported(extent.limit));
      }),
  );

  check(
    'absent/images',
    {
      rule: 'Without image support, making an image gives CL_INVALID_OPERATION, or the error for an unsupported size or format.',
      spec,
      when: '!images && !custom',
      tries: [spec, 'a device without images'],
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
      tries: [spec, 'a 2D image over a buffer, which the device does not offer'],
      covers: ['OPT-18'],
    },
    () => {
      const buffer = device.makeBuffer('under-unsupported', 'CL_MEM_READ_ONLY', 256 * 2 * elementSize(RGBA8));
      const image = createImage(device, 'unsupported', { type: IMAGE_2D, width: 256, height: 2, buffer });
      return expectStatus(image, 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_IMAGE_PITCH_ALIGNMENT'));
    },
  );
});
