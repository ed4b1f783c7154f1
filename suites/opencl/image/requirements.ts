// RUN: %{run} %s
import { ANY_ANSWER, array, check, checkObjects, eachDevice, expect, expectStatus, fail } from 'infocheck';
import { forEvery, refused, sweep } from 'infocheck';
import type { Answer, Answers, Dimensions, Handle, Input, Made, QueryName } from 'infocheck';
import { descriptorArgument, type Shape } from './support/calls.ts';
import { asCases, elementSize, format, formatArgument, listFormats, RGBA8 } from './support/formats.ts';
import { sampleOf } from './support/formats.ts';
import type { Format } from './support/formats.ts';
import { IMAGE_2D, LIMITS, limitsOf, needsImageType } from './support/types.ts';
import type { Dimension, ImageType } from './support/types.ts';

const SIZE = 'CL_IMAGE_REQUIREMENTS_SIZE_EXT';
const WHEN = 'images && cl_ext_image_requirements_info';

const WITHIN_LIMIT = "from 1 to the device's limit, and an error for a dimension that the type lacks";
const MAXIMUMS: [Dimension, QueryName][] = [
  ['width', 'CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT'],
  ['height', 'CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT'],
  ['depth', 'CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT'],
  ['arraySize', 'CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT'],
];

/** The device's alignments, in pixels, with the requirements in bytes that they must satisfy. */
const ALIGNMENTS: [QueryName, QueryName][] = [
  ['CL_DEVICE_IMAGE_PITCH_ALIGNMENT', 'CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT'],
  ['CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT', 'CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT'],
];

function expectPowerOfTwo(answer: Answer): void {
  if (!Number.isInteger(Math.log2(Number(answer.value))))
    fail(`${answer.description} is ${answer.value}`, answer);
}

const POWERS_OF_TWO: Answers = {
  CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT: expectPowerOfTwo,
  CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT: expectPowerOfTwo,
  CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT: expectPowerOfTwo,
};

interface Arguments {
  type?: ImageType;
  /** Of each of its dimensions. With 0, the maximums must hold for every size. */
  extent: number;
  format?: Format;
  flags: Input;
  properties?: Input[];
}

const TYPES = Object.keys(LIMITS) as ImageType[];
const caseOfType = (type: ImageType): string => type.replace('CL_MEM_OBJECT_IMAGE', '').replace('_', '-');
const PLAIN: Arguments = { type: IMAGE_2D, extent: 16, format: RGBA8, flags: 'CL_MEM_READ_ONLY' };

const ARGUMENTS: Dimensions<Arguments> = {
  descriptor: {
    ...Object.fromEntries(TYPES.map((type) => [caseOfType(type), { type }])),
    'without-a-descriptor': {},
  },
  extent: { 'of-16-pixels': { extent: 16 }, 'of-3-pixels': { extent: 3 }, 'of-any-size': { extent: 0 } },
  format: {
    'of-bytes': { format: RGBA8 },
    'of-floats': { format: format('CL_RGBA', 'CL_FLOAT') },
    'without-a-format': {},
  },
  flags: { 'read-only': { flags: 'CL_MEM_READ_ONLY' }, 'without-flags': { flags: 0 } },
  properties: { 'without-properties': {}, 'with-empty-properties': { properties: [0] } },
};

const INVALID: [name: string, Partial<Arguments>, status: string][] = [
  ['flags', { flags: 'CL_MEM_READ_ONLY|CL_MEM_WRITE_ONLY' }, 'CL_INVALID_VALUE'],
  ['format', { format: format('CL_RGBA', 'CL_UNORM_SHORT_565') }, 'CL_INVALID_IMAGE_FORMAT_DESCRIPTOR'],
  ['property', { properties: ['CL_CONTEXT_PLATFORM', 0, 0] }, 'CL_INVALID_PROPERTY'],
];

eachDevice('opencl/image-requirements', (device) => {
  function requirementsOf({ type, extent, format, flags, properties }: Arguments): Handle {
    const shape: Shape | undefined = type && { type };
    if (shape) for (const [dimension] of limitsOf(shape.type)) shape[dimension] = extent;
    return device.context.with(
      properties ? array('cl_mem_properties', properties) : null,
      flags,
      format ? formatArgument(format) : null,
      shape ? descriptorArgument(shape) : null,
    );
  }

  function ask({ way }: { way: Arguments }): Made {
    const { type, extent, format } = way;
    if (type) needsImageType(device, type);
    const limits = new Map(type && limitsOf(type));
    const answers: Answers = { ...POWERS_OF_TWO, [SIZE]: refused('CL_INVALID_VALUE') };
    if (type && format)
      answers[SIZE] = (answer: Answer) =>
        expect(answer).to.be.at.least(extent ** limits.size * elementSize(format));
    // Only the maximums are said to take a size of 0.
    if (extent === 0) for (const query of Object.keys(answers)) answers[query as QueryName] = ANY_ANSWER;
    for (const [dimension, query] of type ? MAXIMUMS : []) {
      const limit = limits.get(dimension);
      answers[query] = limit
        ? (answer: Answer) => expect(answer).to.be.at.least(1).and.at.most(device.reported(limit))
        : refused('CL_INVALID_IMAGE_DESCRIPTOR');
    }
    return { handle: requirementsOf(way), answers };
  }

  checkObjects(device, {
    object: 'image-requirements',
    when: WHEN,
    nullHandle: ['CL_INVALID_CONTEXT'],
    mustBe: {
      ...Object.fromEntries(Object.keys(POWERS_OF_TWO).map((query) => [query, 'a power of two'])),
      ...Object.fromEntries(MAXIMUMS.map(([, query]) => [query, WITHIN_LIMIT])),
      [SIZE]: 'enough for the pixels, and an error without a format and a descriptor',
    },
    specimens: sweep(
      device,
      { noun: 'a planned image', ways: ARGUMENTS, make: () => device.context },
      { ask },
    ),
  });

  const rule = 'clGetImageRequirementsInfoEXT refuses invalid flags, formats and properties.';
  check('error/invalid-arguments', { rule, spec: 'clGetImageRequirementsInfoEXT', when: WHEN }, () =>
    forEvery(INVALID, ([, change, status]) =>
      expectStatus(requirementsOf({ ...PLAIN, ...change }).ask(SIZE), status),
    ),
  );

  for (const [alignment, requirement] of ALIGNMENTS) {
    const rule = `${alignment} times the largest element size is at least each format's ${requirement}.`;
    const when = `${WHEN} && cl_khr_image2d_from_buffer`;
    check(`claim/${alignment}`, { rule, spec: alignment, when, covers: ['LIM-07'] }, async () => {
      const formats = (await listFormats(device, IMAGE_2D)).value.toSorted(
        (a, b) => elementSize(b) - elementSize(a),
      );
      const pixels = device.reported(alignment);
      const most = Number(pixels.value) * Math.max(...formats.map(elementSize));
      return forEvery(asCases(sampleOf(formats)), async ([, one]) => {
        const answer = await requirementsOf({ ...PLAIN, format: one }).ask(requirement);
        expect(answer.needed, `${alignment} is ${pixels.value} pixels`).given(pixels).to.be.at.most(most);
      });
    });
  }
});
