// RUN: %{run} %s
import { check, checkObjects, eachDevice, expect, forEvery, type NamedCase } from 'infocheck';
import { expectNoAnswerFromBuffer } from '../memory/support/wrong-kind.ts';
import { createImage } from './support/calls.ts';
import { imageSpecimens } from './support/tables.ts';
import { IMAGE_1D_BUFFER, imageTypesOf, LIMITS, SIZE_QUERIES } from './support/types.ts';

const USED = 'using-host-memory';
const OLD_CALL = 'by-the-OpenCL-1-function';

const named: Record<string, NamedCase> = {
  '2d': { is: ['read-write'] },
  '2d-by-clCreateImage2D': { is: [OLD_CALL, 'of-floats', 'with-a-row-pitch', USED] },
  '3d-by-clCreateImage3D': { is: ['3D', OLD_CALL] },
  '3d-with-pitches': { is: ['3D', 'with-both-pitches', USED] },
  '1d': { is: ['1D', 'copying-host-memory'] },
  '1d-array': { is: ['1D-array'] },
  '2d-array': { is: ['2D-array'] },
  '2d-write-only-in-another-context': { is: ['write-only', 'in-another-context'] },
  '2d-in-host-memory': { is: ['read-write', 'in-host-memory'] },
  '1d-array-of-one': { is: ['1D-array', 'smallest'] },
  '2d-array-of-one': { is: ['2D-array', 'smallest'] },
  '2d-array-with-pitches': { is: ['2D-array', 'with-both-pitches', USED] },
  '1d-array-with-pitches': { is: ['1D-array', 'with-both-pitches', USED] },
  '2d-mapped': { is: ['map'] },
  '1d-from-sub-buffer': { is: ['1D-from-a-sub-buffer'], advisory: true },
  '1d-from-buffer': { is: ['1D-from-a-buffer'] },
  '2d-from-buffer': { is: ['2D-from-a-buffer', 'with-a-row-pitch'] },
  '2d-with-empty-properties': { is: ['with-empty-properties'] },
  '2d-with-mip-levels': { is: ['with-mip-levels'] },
};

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
    specimens: imageSpecimens(device, named),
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
