// RUN: %{run} %s
import { advise, allOf, catalogue, check, eachDevice, expect, expectStatus, fail, forEvery } from 'infocheck';
import { together, unsupported, warn } from 'infocheck';
import type { Fact, QueryName } from 'infocheck';
import { createImage, type Image } from './support/calls.ts';
import { asCases, elementSize, format, formatCount, listFormats, nameOf } from './support/formats.ts';
import { sampleOf } from './support/formats.ts';
import type { Format } from './support/formats.ts';
import { IMAGE_1D_BUFFER, IMAGE_2D, IMAGE_2D_ARRAY, IMAGE_3D, imageTypesOf } from './support/types.ts';
import { limitsOf } from './support/types.ts';
import type { ImageType } from './support/types.ts';

const ACCESSES = ['CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY', 'CL_MEM_READ_WRITE'];
const IN_ONE_KERNEL = 'CL_MEM_KERNEL_READ_AND_WRITE';
const OPTIONAL_FEATURES = 'opencl-3.0-backwards-compatibility';

const INTEGERS = ['SIGNED', 'UNSIGNED'].flatMap((sign) => [8, 16, 32].map((bits) => `CL_${sign}_INT${bits}`));
const READ_WRITE_TYPES = ['CL_UNORM_INT8', ...INTEGERS, 'CL_HALF_FLOAT', 'CL_FLOAT'];
const BASIC_TYPES = [...READ_WRITE_TYPES, 'CL_UNORM_INT16'];
const VERSION_2_TYPES = [...BASIC_TYPES, 'CL_SNORM_INT8', 'CL_SNORM_INT16'];

const isDepth = (one: Format): boolean => one.image_channel_order === 'CL_DEPTH';

const pairs = (orders: string[], types: string[]): Format[] =>
  orders.flatMap((order) => types.map((type) => format(order, type)));

eachDevice('opencl/image', (device) => {
  function requiredFormats(type: ImageType, flags: string): Format[] {
    // Writing to a 3D image is optional.
    const isDue = flags === 'CL_MEM_READ_ONLY' || (flags === 'CL_MEM_WRITE_ONLY' && type !== IMAGE_3D);
    if (!isDue || device.has('custom')) return [];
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
    const formats = await listFormats(device, type, flags);
    const listed = formats.value.map(nameOf);
    if (required.length === 0) return;
    return forEvery(asCases(required), ([, one]) => {
      if (!listed.includes(nameOf(one)))
        fail(`${formats.description} lacks ${nameOf(one)}`, formats.expecting({ includes: [one] }));
    });
  }

  check(
    'formats/required',
    {
      rule: 'For each type of image, a device lists the formats that its version and profile require for reading. Except for 3D images, it lists those for writing too. It gives a list for every other kind of access.',
      titles: { 'wrong-value': 'clGetSupportedImageFormats lacks required formats' },
      spec: 'minimum-list-of-supported-image-formats',
      when: 'images',
    },
    () =>
      forEvery(imageTypesOf(device), (type) => {
        // A baseline and `diff` see a lost format only in a list that was asked for.
        const accesses = [...ACCESSES, ...(device.has('opencl-2.0+') ? [IN_ONE_KERNEL] : [])];
        // The list of OpenCL 1.2 names every type but this one.
        const isLeftOut = type === IMAGE_1D_BUFFER && !device.has('opencl-2.0+');
        return forEvery(accesses, (flags) =>
          advise(() => expectListed(type, flags, requiredFormats(type, flags)), isLeftOut),
        );
      }),
  );

  async function expectUsable(type: ImageType, one: Format, listed: Fact<Format[]>): Promise<void> {
    const sizes = limitsOf(type).map(([dimension]) => [dimension, dimension === 'width' ? 4 : 2]);
    const shape: Image = { type, format: one, ...Object.fromEntries(sizes) };
    const image = createImage(device, nameOf(one).replace('/', '-'), shape);
    await expectStatus(image, 'CL_SUCCESS', `${nameOf(one)} is listed`, listed);
    return together([
      async () => expect(await image.ask('CL_IMAGE_FORMAT')).to.equal(one),
      async () => expect(await image.ask('CL_IMAGE_ELEMENT_SIZE')).to.equal(elementSize(one)),
    ]);
  }

  check(
    'formats/usable',
    {
      rule: 'An image can be made in a listed format, and reports that format and its element size. Each standard channel order and channel type is tried.',
      tries: ['clCreateImage', 'a format that the device lists'],
      spec: 'clGetSupportedImageFormats',
      when: 'images',
    },
    () =>
      forEvery(imageTypesOf(device), async (type) => {
        if (type === IMAGE_1D_BUFFER) unsupported('it is made from a buffer');
        const listed = await listFormats(device, type);
        // Each channel order and channel type is tried on a 2D image. The other types of image try one format each.
        const sample = sampleOf(listed.value).filter((one) => type === IMAGE_2D || !isDepth(one));
        const tried = type === IMAGE_2D ? sample : sample.slice(-1);
        return forEvery(asCases(tried), ([, one]) => expectUsable(type, one, listed));
      }),
  );

  check(
    'formats/CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS',
    {
      rule: `If CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS is 0, no format is listed for ${IN_ONE_KERNEL}. Otherwise a full-profile device lists the required 2D formats for it.`,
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

  const writable3d = (): Promise<Fact<number>>[] =>
    ['CL_MEM_WRITE_ONLY', 'CL_MEM_READ_WRITE', IN_ONE_KERNEL].map((flags) =>
      formatCount(device, flags, IMAGE_3D),
    );
  const ofDepth = (): Promise<Fact<number>>[] =>
    ['CL_MEM_WRITE_ONLY', 'CL_MEM_READ_ONLY'].map(async (flags) =>
      (await listFormats(device, IMAGE_2D, flags)).as(
        'the number of CL_DEPTH formats in',
        (all) => all.filter(isDepth).length,
      ),
    );

  for (const [feature, formats, count, covers, when] of [
    ['cl_khr_3d_image_writes', 'formats for writing to 3D images', writable3d, 'EXT-10'],
    ['__opencl_c_3d_image_writes', 'formats for writing to 3D images', writable3d, 'FEAT-04', 'compiler'],
    ['cl_khr_depth_images', '2D formats with the channel order CL_DEPTH', ofDepth, 'EXT-11'],
  ] as const) {
    const rule = `${feature} is listed exactly when there are ${formats}.`;
    const where = { spec: OPTIONAL_FEATURES, when: allOf('opencl-3.0+', when, '!custom'), covers: [covers] };
    check(
      `formats/${feature}`,
      {
        rule,
        ...where,
        titles: { 'wrong-value': `The image formats contradict whether ${feature} is listed` },
      },
      async () => {
        const [list] = catalogue.queriesBehind(feature) as [QueryName];
        const counts = await Promise.all(count());
        const claim = device
          .reported(list)
          .expecting(device.has(feature) ? { excludes: [feature] } : { includes: [feature] });
        const found = counts.find(({ value }) => value > 0);
        if (device.has(feature) && !found)
          fail(`${list} lists ${feature}, but ${counts[0]?.description} is 0`, claim, ...counts);
        // The CTS ties the extension to depth formats that can be written, so read-only ones are just a warning.
        const verdict = count === ofDepth && found !== counts[0] ? warn : fail;
        if (!device.has(feature) && found)
          verdict(`${list} lacks ${feature}, but ${found.description} is ${found.value}`, claim, found);
      },
    );
  }

  const rule = 'A device without images lists no format.';
  check(
    'formats/CL_DEVICE_IMAGE_SUPPORT',
    { rule, spec: 'clGetSupportedImageFormats', when: '!images', advisory: true },
    async () => {
      const count = await formatCount(device, 'CL_MEM_READ_ONLY', IMAGE_2D);
      expect(count, 'the device has no images').given(device.reported('CL_DEVICE_IMAGE_SUPPORT')).to.equal(0);
    },
  );
});
