// RUN: %{run} %s
import { check, checkObjects, eachDevice, expect, type NamedCase } from 'infocheck';
import { imageSpecimens } from '../image/support/tables.ts';
import { pipeSpecimens } from '../pipe/support/tables.ts';
import { bufferSpecimens } from './support/buffers.ts';
import { needsAllocated, needsBufferOf, safeOrigin, subBuffer, svmMemory } from './support/calls.ts';

const USED = 'using-host-memory';
const creation = 'clCreateSubBuffer';

const named: Record<string, NamedCase> = {
  buffer: { is: ['read-write', 'of-one-byte'] },
  'buffer-without-flags': { is: ['of-default-access'] },
  'buffer-using-host-memory': { is: ['write-only', USED] },
  'buffer-copying-host-memory': { is: ['copied-into-host-memory'] },
  'buffer-in-host-memory': { is: ['read-write', 'in-host-memory'] },
  'buffer-using-unaligned-host-memory': { is: ['using-unaligned-host-memory'] },
  'buffer-after-a-write': { is: ['copying-host-memory', 'write'] },
  'buffer-in-another-context': { is: ['in-another-context'] },
  'buffer-mapped-twice': { is: ['map', 'map'] },
  'buffer-mapped-thrice-and-unmapped-twice': { is: [USED, 'map', 'map', 'map', 'unmap', 'unmap'] },
  'buffer-with-null-properties': { is: ['with-null-properties'] },
  'buffer-with-empty-properties': { is: ['with-empty-properties'] },
  'buffer-with-device-address': { is: ['with-a-device-address'] },
  'buffer-over-svm': { is: ['over-SVM'] },
  'sub-buffer-inheriting-flags': { is: ['sub-buffer', USED], creation },
  'sub-buffer-of-copied-memory': { is: ['sub-buffer', 'copying-host-memory'], creation },
  'sub-buffer-narrowing-flags': {
    is: ['sub-buffer', 'written-by-the-host', 'narrowed-to-kernels'],
    creation,
  },
};

eachDevice('opencl/memory', (device) => {
  checkObjects(device, {
    object: 'memory',
    creation: 'clCreateBuffer',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    counted: {
      retain: 'clRetainMemObject',
      make: (name) => device.makeBuffer(name, 'CL_MEM_READ_WRITE', 16),
    },
    mustBe: {
      CL_MEM_TYPE: 'the type that it was made as',
      CL_MEM_FLAGS: 'the flags that it was made with, and those that it inherits',
      CL_MEM_SIZE: "a buffer's size as it was made; an image's should hold its pixels",
      CL_MEM_HOST_PTR: "the host pointer plus a sub-buffer's origin with CL_MEM_USE_HOST_PTR, or else NULL",
      CL_MEM_MAP_COUNT: 'the number of its maps that have not been undone',
      CL_MEM_CONTEXT: 'the context that it was made in',
      CL_MEM_ASSOCIATED_MEMOBJECT: 'the object that it was made from, or else NULL',
      CL_MEM_OFFSET: "a sub-buffer's origin, or else 0",
      CL_MEM_USES_SVM_POINTER: ['true exactly if it uses SVM as its host memory', 'OPT-01'],
      CL_MEM_USES_SVM_POINTER_ARM: 'false unless it uses SVM as its host memory',
      CL_MEM_PROPERTIES: 'the list that it was made with, if any',
      CL_MEM_DEVICE_ADDRESS_EXT: 'an address for each device if one was asked for, or else an error',
    },
    specimens: [...bufferSpecimens(device, named), ...imageSpecimens(device), ...pipeSpecimens(device)],
  });

  check(
    'inherited/CL_MEM_USES_SVM_POINTER',
    {
      rule: 'A sub-buffer uses SVM when its buffer does.',
      spec: 'CL_MEM_USES_SVM_POINTER',
      when: 'svm',
      titles: { 'wrong-value': 'CL_MEM_USES_SVM_POINTER is false for a sub-buffer over SVM' },
    },
    async () => {
      const origin = safeOrigin(device);
      needsBufferOf(device, 2 * origin);
      const memory = await needsAllocated(device, svmMemory(device, 'parent-svm', 0, 2 * origin));
      const parent = device.makeBuffer('parent-over-svm', 'CL_MEM_USE_HOST_PTR', 2 * origin, memory);
      const part = subBuffer(device, 'sub-buffer-over-svm', parent, origin);
      expect(await part.ask('CL_MEM_USES_SVM_POINTER')).to.equal(true);
    },
  );
});
