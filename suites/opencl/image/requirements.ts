// RUN: %{run} %s
import { check, checkObjects, eachDevice, expect, fail, forEvery, refused } from 'infocheck';
import type { Answer, Answers, Handle, QueryName, Specimen } from 'infocheck';
import { descriptorArgument, type Shape } from './support/calls.ts';
import { asCases, elementSize, formatArgument, listFormats, RGBA8, sampleOf } from './support/formats.ts';
import type { Format } from './support/formats.ts';
import { IMAGE_1D_ARRAY, IMAGE_2D, IMAGE_3D, limitsOf, needsImageType } from './support/types.ts';
import type { Dimension } from './support/types.ts';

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

eachDevice('opencl/image-requirements', (device) => {
  const requirementsOf = (one: Format | null, shape: Shape | null): Handle =>
    device.context.with(
      null,
      'CL_MEM_READ_ONLY',
      one && formatArgument(one),
      shape && descriptorArgument(shape),
    );

  const described = (shape: Shape): Specimen => ({
    name: `descriptor-of-a-${shape.type}`,
    make: () => {
      needsImageType(device, shape.type);
      const limits = new Map(limitsOf(shape.type));
      const pixels = [...limits.keys()].reduce((count, dimension) => count * (shape[dimension] ?? 1), 1);
      const answers: Answers = {
        ...POWERS_OF_TWO,
        [SIZE]: (answer: Answer) => expect(answer).to.be.at.least(pixels * elementSize(RGBA8)),
      };
      for (const [dimension, query] of MAXIMUMS) {
        const limit = limits.get(dimension);
        answers[query] = limit
          ? (answer: Answer) => expect(answer).to.be.at.least(1).and.at.most(device.reported(limit))
          : refused('CL_INVALID_IMAGE_DESCRIPTOR');
      }
      return { handle: requirementsOf(RGBA8, shape), answers };
    },
  });

  checkObjects(device, {
    object: 'image-requirements',
    when: WHEN,
    nullHandle: ['CL_INVALID_CONTEXT'],
    mustBe: {
      ...Object.fromEntries(Object.keys(POWERS_OF_TWO).map((query) => [query, 'a power of two'])),
      ...Object.fromEntries(MAXIMUMS.map(([, query]) => [query, WITHIN_LIMIT])),
      [SIZE]: 'enough for the pixels, and an error without a format and a descriptor',
    },
    specimens: [
      described({ type: IMAGE_2D, width: 64, height: 8 }),
      described({ type: IMAGE_3D, width: 128, height: 32, depth: 4 }),
      described({ type: IMAGE_1D_ARRAY, width: 16, arraySize: 3 }),
      {
        name: 'NULL-descriptor',
        make: () => ({
          handle: requirementsOf(null, null),
          answers: { ...POWERS_OF_TWO, [SIZE]: refused('CL_INVALID_VALUE') },
        }),
      },
    ],
  });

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
        const answer = await requirementsOf(one, { type: IMAGE_2D, width: 64, height: 8 }).ask(requirement);
        expect(answer.needed, `${alignment} is ${pixels.value} pixels`).given(pixels).to.be.at.most(most);
      });
    });
  }
});
