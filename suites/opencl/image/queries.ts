// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, type QueryName } from 'infocheck';
import {
  createImage,
  imageTypesOf,
  IMAGE_1D_BUFFER,
  LIMITS,
  type Dimension,
} from '../support/image-calls.ts';
import { RGBA8 } from '../support/image-formats.ts';
import { imageSpecimens } from '../support/image-specimens.ts';
import { expectNoAnswerFromBuffer } from '../support/memory-answers.ts';
import { checkObjects } from '../support/specimens.ts';

const OPTIONAL_DIMENSIONS: [Dimension, QueryName][] = [
  ['height', 'CL_IMAGE_HEIGHT'],
  ['depth', 'CL_IMAGE_DEPTH'],
  ['arraySize', 'CL_IMAGE_ARRAY_SIZE'],
];

eachDevice('opencl/image', (device) => {
  checkObjects(device, {
    object: 'image',
    when: 'images',
    creation: 'clCreateImage',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    specimens: imageSpecimens(device),
  });

  for (const [dimension, query] of OPTIONAL_DIMENSIONS) {
    check(
      `unused/${query}`,
      {
        rule: `${query} is 0 for a type of image without that dimension, whatever its descriptor held there.`,
        spec: query,
        when: 'images && opencl-1.2+ && !custom',
      },
      () => {
        const types = imageTypesOf(device).filter(
          (type) => type !== IMAGE_1D_BUFFER && !(dimension in LIMITS[type]),
        );
        return forEvery(types, async (type) => {
          // Applications commonly write 1 for a dimension that they do not use.
          const shape = { width: 4, height: 1, depth: 1, arraySize: 1 };
          const image = createImage(device, `${type}-of-ones`, { ...shape, type, format: RGBA8 });
          expect(await image.ask(query)).to.equal(0);
        });
      },
    );
  }

  check(
    'error/buffer-handle',
    {
      rule: 'clGetImageInfo gives CL_INVALID_MEM_OBJECT for a buffer.',
      spec: 'clGetImageInfo',
      when: 'images && !custom',
    },
    () => expectNoAnswerFromBuffer(device, 'CL_IMAGE_WIDTH'),
  );
});
