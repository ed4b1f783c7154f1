// RUN: %{run} %s
// clGetSupportedImageFormats with each value of its arguments.
import { advise, check, checkArrays, eachDevice, expect, expectStatus, forEvery, out } from 'infocheck';
import { together } from 'infocheck';
import type { Call, Input, Rule } from 'infocheck';
import { placeOf } from '../support/places.ts';
import { IMAGE_2D, IMAGE_3D, imageTypesOf } from './support/types.ts';

const ACCESS_FLAGS = ['CL_MEM_READ_ONLY', 'CL_MEM_WRITE_ONLY', 'CL_MEM_READ_WRITE'] as const;
const [READ, WRITE, READ_WRITE] = ACCESS_FLAGS;

/** They are valid for an image, though the specification does not name them here, with the access that each gives. */
const OTHER_FLAGS = {
  '0': READ_WRITE,
  [`${READ}|CL_MEM_USE_HOST_PTR`]: READ,
  [`${READ}|CL_MEM_ALLOC_HOST_PTR|CL_MEM_COPY_HOST_PTR`]: READ,
};

const INVALID_FLAGS = {
  'read-only-and-write-only': `${READ}|${WRITE}`,
  'read-only-and-read-write': `${READ}|${READ_WRITE}`,
  'write-only-and-read-write': `${WRITE}|${READ_WRITE}`,
  'unassigned-bit': `${READ}|${2n ** 62n}`,
};
const INVALID_TYPES = { zero: 0, buffer: 'CL_MEM_OBJECT_BUFFER', pipe: 'CL_MEM_OBJECT_PIPE' };

eachDevice('opencl/image/formats', (device) => {
  const call = 'clGetSupportedImageFormats';
  const where = { spec: call, when: 'images && !custom' };
  const counting = (flags: Input, type: Input, context: Input = device.context): Call =>
    device.call(call, [context, flags, type, 0, null, out('cl_uint')]);
  const twoDevices = async (): Promise<Call> => (await placeOf(device, { contextOf: 'two devices' })).context;

  checkArrays(device, {
    ...where,
    call,
    element: 'cl_image_format',
    lists: () => ({
      ...Object.fromEntries(imageTypesOf(device).map((type) => [type, () => [device.context, READ, type]])),
      'formats for writing': () => [device.context, WRITE, IMAGE_2D],
      '3D formats for writing': () => [device.context, WRITE, IMAGE_3D],
      'a context of two devices': async () => [await twoDevices(), READ, IMAGE_2D],
    }),
    // No sentence forbids a repeat.
    laws: { entries: { advisory: true } },
  });

  const rule = `${call} takes each type of image with each flag of access. It should take an image's other flags too, to no effect, but the text does not name them.`;
  const ofOtherFlags = { 'wrong-value': `${call} gives other formats for flags that mean the same access` };
  check(
    'arguments',
    { ...where, rule, titles: ofOtherFlags, tries: [call, 'flags that are valid for an image'] },
    () =>
      forEvery(imageTypesOf(device), (type) =>
        together([
          () => forEvery(ACCESS_FLAGS, (flags) => expectStatus(counting(flags, type), 'CL_SUCCESS')),
          () =>
            forEvery(Object.entries(OTHER_FLAGS), ([flags, access]) =>
              advise(async () =>
                expect(await counting(flags, type).read()).to.equal(await counting(access, type).read()),
              ),
            ),
        ]),
      ),
  );

  const titles = { 'wrong-value': `${call} leaves out formats of one of a context's devices` };
  check('union', { ...where, titles, rule: 'A context has the formats of all its devices.' }, () =>
    forEvery(imageTypesOf(device), async (type) => {
      const ofBoth = await counting(READ, type, await twoDevices()).read();
      expect(ofBoth).to.be.at.least(await counting(READ, type).read());
    }),
  );

  const invalid = (parameter: string): Rule => ({
    ...where,
    rule: `${call} gives CL_INVALID_VALUE if its parameter ${parameter} is not valid.`,
    tries: [call, `an invalid value of ${parameter}`],
  });
  check('error/flags', invalid('flags'), () =>
    forEvery(imageTypesOf(device), (type) =>
      forEvery(Object.entries(INVALID_FLAGS), ([, flags]) =>
        expectStatus(counting(flags, type), 'CL_INVALID_VALUE'),
      ),
    ),
  );
  check('error/image_type', invalid('image_type'), () =>
    forEvery(ACCESS_FLAGS, (flags) =>
      forEvery(Object.entries(INVALID_TYPES), ([, type]) =>
        expectStatus(counting(flags, type), 'CL_INVALID_VALUE'),
      ),
    ),
  );
});
