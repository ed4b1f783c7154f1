// RUN: %{run} %s
import { check, eachDevice, expect } from 'infocheck';
import { alignedOrigin, bufferSpecimens, svmMemory } from '../support/buffer-specimens.ts';
import { checkCreation } from '../support/creation.ts';
import { imageSpecimens } from '../support/image-specimens.ts';
import { createBuffer, createSubBuffer } from '../support/memory-calls.ts';
import { pipeSpecimens } from '../support/pipe-specimens.ts';
import { checkReferenceCount } from '../support/reference-counts.ts';
import { checkObjects } from '../support/specimens.ts';

eachDevice('opencl/memory', (device) => {
  const buffers = bufferSpecimens(device);

  // That images and pipes can be made is checked in their own folders.
  for (const buffer of buffers) {
    checkCreation(device, buffer, {
      spec: buffer.name.startsWith('sub-') ? 'clCreateSubBuffer' : 'clCreateBuffer',
    });
  }

  checkObjects(device, {
    object: 'memory',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    covers: { CL_MEM_USES_SVM_POINTER: ['OPT-01'] },
    specimens: [...buffers, ...imageSpecimens(device), ...pipeSpecimens(device)],
  });

  check(
    'inherited/CL_MEM_USES_SVM_POINTER',
    {
      rule: 'A sub-buffer uses an SVM pointer when its buffer does.',
      spec: 'CL_MEM_USES_SVM_POINTER',
      when: 'svm',
    },
    async () => {
      const origin = alignedOrigin(device);
      const svm = await svmMemory(device, 'parent', 2 * origin);
      const parent = createBuffer(device, 'parent-over-svm', 'CL_MEM_USE_HOST_PTR', 2 * origin, svm);
      const part = createSubBuffer(device, 'sub-buffer-over-svm', parent, { origin, size: 16 });
      expect(await part.ask('CL_MEM_USES_SVM_POINTER')).to.equal(true);
    },
  );

  checkReferenceCount(device, {
    query: 'CL_MEM_REFERENCE_COUNT',
    retain: 'clRetainMemObject',
    release: 'clReleaseMemObject',
    make: (name) => createBuffer(device, name, 'CL_MEM_READ_WRITE', 16),
  });
});
