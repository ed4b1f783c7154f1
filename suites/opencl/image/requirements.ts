// RUN: %{run} %s
import { check, eachDevice, expect, fail, forEvery, unsupported } from 'infocheck';
import type { Answer, Handle, QueryName } from 'infocheck';
import {
  descriptorArgument,
  imageTypesOf,
  IMAGE_1D_ARRAY,
  IMAGE_2D,
  IMAGE_3D,
  limitsOf,
} from '../support/image-calls.ts';
import type { Dimension, Shape } from '../support/image-calls.ts';
import {
  elementSize,
  formatArgument,
  readableFormats,
  RGBA8,
  sampleOf,
  type Format,
} from '../support/image-formats.ts';
import type { Answers } from '../support/memory-answers.ts';
import { checkObjects, refused, type Specimen } from '../support/specimens.ts';

const WHEN = 'images && cl_ext_image_requirements_info';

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

function isPowerOfTwo(answer: Answer): void {
  if (!Number.isInteger(Math.log2(Number(answer.value))))
    fail(`${answer.description} is ${answer.value}; expected a power of two`, answer);
}

const POWERS_OF_TWO: Answers = {
  CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT: isPowerOfTwo,
  CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT: isPowerOfTwo,
  CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT: isPowerOfTwo,
};

eachDevice('opencl/image-requirements', (device) => {
  const requirementsOf = (format: Format | null, shape: Shape | null): Handle =>
    device.context.with(
      null,
      'CL_MEM_READ_ONLY',
      format && formatArgument(format),
      shape && descriptorArgument(shape),
    );

  const described = (name: string, shape: Shape): Specimen => ({
    name,
    make: () => {
      if (!imageTypesOf(device).includes(shape.type)) unsupported(`the device has no ${shape.type}`);
      const limits = new Map(limitsOf(shape.type));
      const size = [...limits.keys()].reduce(
        (bytes, dimension) => bytes * (shape[dimension] ?? 1),
        elementSize(RGBA8),
      );
      const answers: Answers = {
        ...POWERS_OF_TWO,
        CL_IMAGE_REQUIREMENTS_SIZE_EXT: (answer: Answer) => expect(answer, 'its pixels').to.be.at.least(size),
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
    specimens: [
      described('2d', { type: IMAGE_2D, width: 64, height: 8 }),
      described('3d', { type: IMAGE_3D, width: 128, height: 32, depth: 4 }),
      described('1d-array', { type: IMAGE_1D_ARRAY, width: 16, arraySize: 3 }),
      {
        name: 'any-image',
        make: () => ({
          handle: requirementsOf(null, null),
          answers: { ...POWERS_OF_TWO, CL_IMAGE_REQUIREMENTS_SIZE_EXT: refused('CL_INVALID_VALUE') },
        }),
      },
    ],
  });

  for (const [alignment, requirement] of ALIGNMENTS) {
    check(
      `claim/${alignment}`,
      {
        rule: `${alignment} times the largest element size is at least each format's ${requirement}.`,
        spec: alignment,
        when: `${WHEN} && cl_khr_image2d_from_buffer`,
        covers: ['LIM-07'],
      },
      async () => {
        const formats = (await readableFormats(device, IMAGE_2D)).value;
        const bytes = device.number(alignment) * Math.max(...formats.map(elementSize));
        const largest = formats.toSorted((a, b) => elementSize(b) - elementSize(a));
        await forEvery(sampleOf(largest), async (format) => {
          const answer = await requirementsOf(format, { type: IMAGE_2D, width: 64, height: 8 }).ask(
            requirement,
          );
          if (!answer.succeeded) unsupported(`${requirement} fails`);
          expect(answer, `${alignment} is ${device.number(alignment)} pixels`)
            .given(device.reported(alignment))
            .to.be.at.most(bytes);
        });
      },
    );
  }
});

eachDevice('opencl/device-image', (device) => {
  const sized = (width: number, height: number): Specimen => ({
    name: `${width}x${height}`,
    make: () => ({ handle: device.with(width, height, formatArgument(RGBA8)) }),
  });
  checkObjects(device, {
    object: 'device-image',
    when: 'images && cl_qcom_ext_host_ptr',
    specimens: [sized(64, 8), sized(333, 100)],
  });
});
