// RUN: %{run} %s
// clGetSupportedImageFormats with each value of its arguments.
import { advise, check, checkArrays, eachDevice, expect, expectStatus, forEvery, out } from 'infocheck';
import type { Call, Input } from 'infocheck';
import { placeOf } from '../support/places.ts';
import { IMAGE_2D, imageTypesOf } from './support/types.ts';

const READ = 'CL_MEM_READ_ONLY';

const ACCESS_FLAGS = [READ, 'CL_MEM_WRITE_ONLY', 'CL_MEM_READ_WRITE'];

/** They are valid for an image, but the specification names only the flags of access for this function. */
const OTHER_FLAGS = [
  '0',
  `${READ}|CL_MEM_USE_HOST_PTR`,
  `${READ}|CL_MEM_ALLOC_HOST_PTR|CL_MEM_COPY_HOST_PTR`,
];

const INVALID: Record<string, Record<string, [flags: Input, type: Input]>> = {
  flags: {
    'read-only-and-write-only': [`${READ}|CL_MEM_WRITE_ONLY`, IMAGE_2D],
    'read-only-and-read-write': [`${READ}|CL_MEM_READ_WRITE`, IMAGE_2D],
    'unassigned-bit': [`${READ}|${2n ** 62n}`, IMAGE_2D],
  },
  image_type: { zero: [READ, 0], buffer: [READ, 'CL_MEM_OBJECT_BUFFER'], pipe: [READ, 'CL_MEM_OBJECT_PIPE'] },
};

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
      'formats for writing': () => [device.context, 'CL_MEM_WRITE_ONLY', IMAGE_2D],
      'a context of two devices': async () => [await twoDevices(), READ, IMAGE_2D],
    }),
    // No sentence forbids a repeat.
    laws: { entries: { advisory: true } },
  });

  const rule = `${call} takes each type of image with each flag of access. It should take an image's other flags too, but the text does not name them.`;
  check('arguments', { ...where, rule, tries: [call, 'flags that are valid for an image'] }, () =>
    forEvery(imageTypesOf(device), (type) =>
      forEvery([...ACCESS_FLAGS, ...OTHER_FLAGS], (flags) =>
        advise(() => expectStatus(counting(flags, type), 'CL_SUCCESS'), OTHER_FLAGS.includes(flags)),
      ),
    ),
  );

  const titles = { 'wrong-value': `${call} leaves out formats of one of a context's devices` };
  check('union', { ...where, titles, rule: 'A context has the formats of all its devices.' }, () =>
    forEvery(imageTypesOf(device), async (type) => {
      const ofBoth = await counting(READ, type, await twoDevices()).read();
      expect(ofBoth).to.be.at.least(await counting(READ, type).read());
    }),
  );

  for (const [parameter, rows] of Object.entries(INVALID)) {
    const rule = `${call} gives CL_INVALID_VALUE if its parameter ${parameter} is not valid.`;
    check(`error/${parameter}`, { ...where, rule, tries: [call, `an invalid value of ${parameter}`] }, () =>
      forEvery(Object.entries(rows), ([, args]) => expectStatus(counting(...args), 'CL_INVALID_VALUE')),
    );
  }
});
