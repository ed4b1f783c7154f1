// RUN: %{run} %s
import { check, eachDevice, expect, fail, forEvery, type Fact, type QueryName } from 'infocheck';
import {
  createImage,
  imageTypesOf,
  IMAGE_2D,
  IMAGE_2D_ARRAY,
  IMAGE_3D,
  type ImageType,
} from '../support/image-calls.ts';
import {
  elementSize,
  format,
  formatCount,
  listFormats,
  nameOf,
  readableFormats,
  sampleOf,
} from '../support/image-formats.ts';
import type { Format } from '../support/image-formats.ts';
import { expectAccepted } from '../support/memory-claims.ts';

const IN_ONE_KERNEL = 'CL_MEM_KERNEL_READ_AND_WRITE';
const OPTIONAL_FEATURES = 'opencl-3.0-backwards-compatibility';

const INTEGERS = ['SIGNED', 'UNSIGNED'].flatMap((sign) => [8, 16, 32].map((bits) => `CL_${sign}_INT${bits}`));
const READ_WRITE_TYPES = ['CL_UNORM_INT8', ...INTEGERS, 'CL_HALF_FLOAT', 'CL_FLOAT'];
const BASIC_TYPES = [...READ_WRITE_TYPES, 'CL_UNORM_INT16'];
const VERSION_2_TYPES = [...BASIC_TYPES, 'CL_SNORM_INT8', 'CL_SNORM_INT16'];

const pairs = (orders: string[], types: string[]): Format[] =>
  orders.flatMap((order) => types.map((type) => format(order, type)));

eachDevice('opencl/image', (device) => {
  function requiredFormats(type: ImageType, flags: string): Format[] {
    if (!device.has('full-profile')) return pairs(['CL_RGBA'], BASIC_TYPES);
    const bgra = format('CL_BGRA', 'CL_UNORM_INT8');
    if (!device.has('opencl-2.x')) return [...pairs(['CL_RGBA'], BASIC_TYPES), bgra];
    const isPlane = type === IMAGE_2D || type === IMAGE_2D_ARRAY;
    return [
      ...pairs(['CL_R', 'CL_RG', 'CL_RGBA'], VERSION_2_TYPES),
      bgra,
      ...(isPlane ? pairs(['CL_DEPTH'], ['CL_UNORM_INT16', 'CL_FLOAT']) : []),
      ...(flags === 'CL_MEM_READ_ONLY' && !type.endsWith('BUFFER')
        ? [format('CL_sRGBA', 'CL_UNORM_INT8')]
        : []),
    ];
  }

  async function expectListed(type: ImageType, flags: string, required: Format[]): Promise<void> {
    const { formats, count, recount } = await listFormats(device, flags, type);
    expect(recount).to.equal(count);
    const listed = formats.value.map(nameOf);
    const missing = required.map(nameOf).filter((name) => !listed.includes(name));
    if (missing.length > 0) fail(`${formats.description} lacks ${missing.join(', ')}`, formats);
  }

  check(
    'formats/required',
    {
      rule: "A device with images lists the minimum formats of its version and profile: each type's for reading, and 2D ones for writing.",
      spec: 'minimum-list-of-supported-image-formats',
      when: 'images && !custom',
    },
    () => {
      const readable = imageTypesOf(device).map((type) => [type, 'CL_MEM_READ_ONLY'] as const);
      return forEvery([...readable, [IMAGE_2D, 'CL_MEM_WRITE_ONLY'] as const], ([type, flags]) =>
        expectListed(type, flags, requiredFormats(type, flags)),
      );
    },
  );

  check(
    'formats/usable',
    {
      rule: 'An image can be made in each listed channel order and channel type, and reports that format and its element size.',
      spec: 'clGetSupportedImageFormats',
      when: 'images',
    },
    async () => {
      const listed = await readableFormats(device, IMAGE_2D);
      await forEvery(sampleOf(listed.value), async (one) => {
        const image = createImage(device, nameOf(one).replace('/', '-'), {
          type: IMAGE_2D,
          format: one,
          width: 4,
          height: 2,
        });
        expectAccepted(await image.result(), `${nameOf(one)} is listed`, listed);
        const [echo, size] = await Promise.all([
          image.ask('CL_IMAGE_FORMAT'),
          image.ask('CL_IMAGE_ELEMENT_SIZE'),
        ]);
        // A query that fails is its own check's failure.
        if (echo.succeeded) expect(echo).to.equal(one);
        if (size.succeeded) expect(size).to.equal(elementSize(one));
      });
    },
  );

  check(
    'formats/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS',
    {
      rule: `With a limit of 0 there is no ${IN_ONE_KERNEL} format. With more, the full profile has the minimum list of them.`,
      spec: 'min-supported-image-formats-read-write',
      when: 'opencl-2.0+ && images && !custom && (!read-write-images || full-profile)',
      covers: ['OPT-16'],
    },
    () => {
      const claim = device.reported('CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS');
      if (claim.value !== 0)
        return expectListed(IMAGE_2D, IN_ONE_KERNEL, pairs(['CL_R', 'CL_RGBA'], READ_WRITE_TYPES));
      return forEvery(imageTypesOf(device), async (type) => {
        const count = await formatCount(device, IN_ONE_KERNEL, type);
        expect(count, 'the device has no read-write images').given(claim).to.equal(0);
      });
    },
  );

  /** The device has `feature` exactly when one of the counts is not 0. */
  function expectAgreement(feature: string, query: QueryName, counts: Fact<number>[]): void {
    const claim = device.reported(query);
    const found = counts.find(({ value }) => value > 0);
    if (device.has(feature) && !found)
      fail(`${query} lists ${feature}, but ${counts[0]?.description} is 0`, claim, ...counts);
    if (!device.has(feature) && found)
      fail(`${query} lacks ${feature}, but ${found.description} is ${found.value}`, claim, found);
  }

  const writable3d = (): Promise<Fact<number>[]> =>
    Promise.all(
      ['CL_MEM_WRITE_ONLY', 'CL_MEM_READ_WRITE', IN_ONE_KERNEL].map((flags) =>
        formatCount(device, flags, IMAGE_3D),
      ),
    );

  check(
    'formats/cl_khr_3d_image_writes',
    {
      rule: 'cl_khr_3d_image_writes is listed exactly when there are formats for writing to 3D images.',
      spec: OPTIONAL_FEATURES,
      when: 'opencl-3.0+ && !custom',
      covers: ['EXT-10'],
    },
    async () => expectAgreement('cl_khr_3d_image_writes', 'CL_DEVICE_EXTENSIONS', await writable3d()),
  );

  check(
    'formats/__opencl_c_3d_image_writes',
    {
      rule: '__opencl_c_3d_image_writes is listed exactly when there are formats for writing to 3D images.',
      spec: OPTIONAL_FEATURES,
      when: 'opencl-3.0+ && compiler && !custom',
      covers: ['FEAT-04'],
    },
    async () =>
      expectAgreement('__opencl_c_3d_image_writes', 'CL_DEVICE_OPENCL_C_FEATURES', await writable3d()),
  );

  check(
    'formats/cl_khr_depth_images',
    {
      rule: 'cl_khr_depth_images is listed exactly when there are 2D formats with the channel order CL_DEPTH.',
      spec: OPTIONAL_FEATURES,
      when: 'opencl-3.0+ && !custom',
      covers: ['EXT-11'],
    },
    async () => {
      const lists = await Promise.all(
        ['CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY'].map((flags) => listFormats(device, flags, IMAGE_2D)),
      );
      const depthCount = (all: Format[]): number =>
        all.filter((one) => one.image_channel_order === 'CL_DEPTH').length;
      const counts = lists.map(({ formats }) => formats.as('the number of CL_DEPTH formats in', depthCount));
      expectAgreement('cl_khr_depth_images', 'CL_DEVICE_EXTENSIONS', counts);
    },
  );

  check(
    'formats/CL_DEVICE_IMAGE_SUPPORT',
    {
      rule: 'A device without images lists no format.',
      spec: 'clGetSupportedImageFormats',
      when: '!images',
      advisory: true,
    },
    async () => {
      const count = await formatCount(device, 'CL_MEM_READ_ONLY', IMAGE_2D);
      expect(count, 'the device has no images').given(device.reported('CL_DEVICE_IMAGE_SUPPORT')).to.equal(0);
    },
  );
});
