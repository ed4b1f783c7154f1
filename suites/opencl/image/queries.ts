// RUN: %{run} %s
import { check, checkObjects, eachDevice, expect, forEvery } from 'infocheck';
import { expectNoAnswerFromBuffer } from '../memory/support/wrong-kind.ts';
import { createImage } from './support/calls.ts';
import { imageSpecimens } from './support/specimens.ts';
import { IMAGE_1D_BUFFER, imageTypesOf, LIMITS, SIZE_QUERIES } from './support/types.ts';

eachDevice('opencl/image', (device) => {
  checkObjects(device, {
    object: 'image',
    when: 'images',
    creation: 'clCreateImage',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    mustBe: {
      CL_IMAGE_FORMAT: 'the format that it was made with',
      CL_IMAGE_ELEMENT_SIZE: 'the size of one pixel of its format',
      CL_IMAGE_ROW_PITCH: 'the pitch that was given, or else the size of a row',
      CL_IMAGE_SLICE_PITCH: 'the pitch that was given, or else the size of a slice; 0 if it has no slices',
      CL_IMAGE_WIDTH: 'the width that it was made with',
      CL_IMAGE_HEIGHT: 'the height that it was made with, and 0 for a 1D image',
      CL_IMAGE_DEPTH: 'the depth of a 3D image, or else 0',
      CL_IMAGE_ARRAY_SIZE: 'the size of an image array, or else 0',
      CL_IMAGE_BUFFER: 'the buffer that it was made from, or else NULL',
      CL_IMAGE_NUM_MIP_LEVELS: 'the number of levels that it was made with',
      CL_IMAGE_NUM_SAMPLES: 'the number of samples that it was made with',
    },
    specimens: imageSpecimens(device),
  });

  for (const dimension of ['height', 'depth', 'arraySize'] as const) {
    const query = SIZE_QUERIES[dimension];
    const rule = `${query} is 0 for a type of image without that dimension, whatever its descriptor held there.`;
    check(
      `unused/${query}`,
      {
        rule,
        spec: query,
        titles: { 'wrong-value': 'clGetImageInfo echoes a dimension that the type of image does not have' },
        when: 'images && opencl-1.2+ && !custom',
      },
      () => {
        const types = imageTypesOf(device).filter(
          (type) => type !== IMAGE_1D_BUFFER && !(dimension in LIMITS[type]),
        );
        return forEvery(types, async (type) => {
          // Applications commonly write 1 for a dimension that they do not use.
          const image = createImage(device, `${type}-of-ones`, {
            type,
            width: 4,
            height: 1,
            depth: 1,
            arraySize: 1,
          });
          expect(await image.ask(query), 'the descriptor held 1 for this unused dimension').to.equal(0);
        });
      },
    );
  }

  check(
    'error/buffer-handle',
    {
      rule: 'clGetImageInfo should give CL_INVALID_MEM_OBJECT for a buffer.',
      advisory: true,
      tries: ['clGetImageInfo', 'a buffer in place of an image'],
      spec: 'clGetImageInfo',
      when: 'images && !custom',
    },
    () => expectNoAnswerFromBuffer(device, 'CL_IMAGE_WIDTH'),
  );
});
