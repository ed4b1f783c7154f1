// RUN: %{run} %s
import {
  anyOf,
  array,
  blocked,
  check,
  checkObjects,
  eachDevice,
  expect,
  NOT_ASKED,
  refused,
} from 'infocheck';
import type { Answers, Call, Handle, Input, Made, Specimen } from 'infocheck';
import { imageSpecimens } from '../image/support/specimens.ts';
import { pipeSpecimens } from '../pipe/support/specimens.ts';
import { Sequence } from '../support/sequence.ts';
import { expectOneNonZeroEntry, mapCount, newMemoryObject, takesHostPointer } from './support/answers.ts';
import { hostMemory, needsBufferOf, PAGE, safeOrigin, subBuffer, svmMemory } from './support/calls.ts';

const READ_WRITE = 'CL_MEM_READ_WRITE';
const USED = 'CL_MEM_READ_WRITE|CL_MEM_USE_HOST_PTR';

eachDevice('opencl/memory', (device) => {
  function alignedOrigin(): number {
    const origin = safeOrigin(device);
    needsBufferOf(device, 3 * origin);
    return origin;
  }
  async function svm(name: string, size: number): Promise<Call> {
    const memory = svmMemory(device, `${name}-svm`, READ_WRITE, size);
    if ((await memory.result()).succeeded) return memory;
    return blocked('clSVMAlloc gives no memory', 'opencl/svm/claim/CL_DEVICE_SVM_COARSE_GRAIN_BUFFER');
  }
  const fromVersion12 = (flag: string): string => (device.has('opencl-1.2+') ? `|${flag}` : '');

  function buffer(name: string, flags: string, size: number, more: Answers = {}, given?: Handle): Made {
    needsBufferOf(device, size);
    const host = given ?? (takesHostPointer(flags) ? hostMemory(device, name, size) : null);
    const usual = newMemoryObject(device, 'CL_MEM_OBJECT_BUFFER', flags, host);
    const handle = device.makeBuffer(name, flags, size, host);
    return { handle, answers: { ...usual, CL_MEM_SIZE: size, ...more } };
  }

  function withProperties(name: string, list: Input[] | null, more: Answers = {}): Made {
    const args = [device.context, list && array('cl_mem_properties', list), READ_WRITE, 96, null];
    const { answers } = buffer(name, READ_WRITE, 96, { CL_MEM_PROPERTIES: list ?? [], ...more });
    return { handle: device.call('clCreateBufferWithProperties', args, { name }), answers };
  }

  const partOf = (parent: Made, name: string, origin: number, flags: string, more: Answers): Made => ({
    handle: subBuffer(device, name, parent.handle, origin, 200, flags),
    answers: {
      ...parent.answers,
      CL_MEM_SIZE: 200,
      CL_MEM_OFFSET: origin,
      CL_MEM_ASSOCIATED_MEMOBJECT: parent.handle,
      ...more,
    },
  });

  async function mapped(name: string, maps: number, unmaps: number): Promise<Made> {
    const { handle, answers } = buffer(name, USED, PAGE, { CL_MEM_MAP_COUNT: mapCount(maps - unmaps) });
    const calls = new Sequence(device, [handle as Call]);
    const regions = Array.from({ length: maps }, (_, index) =>
      calls.enqueue('clEnqueueMapBuffer', [handle, true, 'CL_MAP_READ', index * 1024, 512]),
    );
    for (const region of regions.slice(0, unmaps)) calls.enqueue('clEnqueueUnmapMemObject', [handle, region]);
    const finish = calls.finish();
    await calls.run();
    return { handle: handle.after(finish), answers };
  }

  const noAddress = device.has('cl_ext_buffer_device_address-1.0.1+')
    ? refused('CL_INVALID_OPERATION')
    : NOT_ASKED;
  const buffers: Specimen[] = [
    { name: 'buffer', make: (name) => buffer(name, READ_WRITE, 1, { CL_MEM_DEVICE_ADDRESS_EXT: noAddress }) },
    // The flags that were given are 0, and those in force are the default: drivers answer either.
    {
      name: 'buffer-without-flags',
      make: (name) =>
        buffer(name, '0', Math.min(70001, device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number), {
          CL_MEM_FLAGS: anyOf(0, READ_WRITE),
        }),
    },
    {
      name: 'buffer-using-host-memory',
      make: (name) => buffer(name, 'CL_MEM_WRITE_ONLY|CL_MEM_USE_HOST_PTR', 1000),
    },
    {
      name: 'buffer-copying-host-memory',
      make: (name) => buffer(name, 'CL_MEM_READ_ONLY|CL_MEM_ALLOC_HOST_PTR|CL_MEM_COPY_HOST_PTR', 333),
    },
    {
      name: 'buffer-in-host-memory',
      make: (name) =>
        buffer(name, `${READ_WRITE}|CL_MEM_ALLOC_HOST_PTR${fromVersion12('CL_MEM_HOST_WRITE_ONLY')}`, 4097),
    },
    {
      name: 'buffer-using-unaligned-host-memory',
      make: (name) => buffer(name, USED, 250, {}, hostMemory(device, name, PAGE).plus(132)),
    },
    {
      name: 'buffer-after-a-write',
      make: async (name) => {
        const { handle, answers } = buffer(name, `${READ_WRITE}|CL_MEM_COPY_HOST_PTR`, 48);
        const calls = new Sequence(device, [handle as Call]);
        const written = calls.enqueue('clEnqueueWriteBuffer', [handle, true, 8, 4, array('cl_uint', [1])]);
        await calls.run();
        return { handle: handle.after(written), answers };
      },
    },
    {
      name: 'buffer-with-a-sub-buffer',
      when: 'opencl-1.1+',
      // It has no `create/` check, since the sub-buffers below show whether one can be made.
      creation: '',
      make: (name) => {
        const { handle, answers } = buffer(name, USED, 2 * alignedOrigin());
        const madeBy = subBuffer(device, `part-of-${name}`, handle, alignedOrigin());
        return { handle: handle.after(madeBy), madeBy, answers };
      },
    },
    {
      name: 'buffer-in-another-context',
      make: (name) => {
        const context = device.makeContext('another-context');
        const flags = READ_WRITE + fromVersion12('CL_MEM_HOST_NO_ACCESS');
        const { answers } = buffer(name, flags, 64, { CL_MEM_CONTEXT: context });
        return { handle: device.call('clCreateBuffer', [context, flags, 64, null], { name }), answers };
      },
    },
    { name: 'buffer-mapped-twice', make: (name) => mapped(name, 2, 0) },
    { name: 'buffer-mapped-thrice-and-unmapped-twice', make: (name) => mapped(name, 3, 2) },
    { name: 'buffer-with-null-properties', when: 'opencl-3.0+', make: (name) => withProperties(name, null) },
    { name: 'buffer-with-empty-properties', when: 'opencl-3.0+', make: (name) => withProperties(name, [0]) },
    {
      name: 'buffer-with-device-address',
      when: 'opencl-3.0+ && cl_ext_buffer_device_address-1.0.0+',
      make: (name) => {
        const list = ['CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT', 'CL_TRUE', 0];
        return withProperties(name, list, { CL_MEM_DEVICE_ADDRESS_EXT: expectOneNonZeroEntry });
      },
    },
    {
      name: 'buffer-over-svm',
      description: 'a buffer over SVM',
      when: 'svm',
      make: async (name) => {
        const answers: Answers = { CL_MEM_USES_SVM_POINTER: true, CL_MEM_USES_SVM_POINTER_ARM: NOT_ASKED };
        return buffer(name, USED, 512, answers, await svm(name, 512));
      },
    },
    {
      name: 'sub-buffer-inheriting-flags',
      when: 'opencl-1.1+',
      creation: 'clCreateSubBuffer',
      make: (name) => {
        const [origin, size] = [2 * alignedOrigin(), 3 * alignedOrigin()];
        const flags = `CL_MEM_READ_ONLY|CL_MEM_USE_HOST_PTR${fromVersion12('CL_MEM_HOST_READ_ONLY')}`;
        return partOf(buffer(`parent-of-${name}`, flags, size), name, origin, '0', {
          CL_MEM_HOST_PTR: hostMemory(device, `parent-of-${name}`, size).plus(origin),
          // OpenCL 1.1 does not say that the inherited flags are returned.
          CL_MEM_FLAGS: device.has('opencl-1.2+') ? flags : undefined,
        });
      },
    },
    {
      name: 'sub-buffer-of-copied-memory',
      when: 'opencl-1.2+',
      creation: 'clCreateSubBuffer',
      make: (name) => {
        const parent = buffer(`parent-of-${name}`, `${READ_WRITE}|CL_MEM_COPY_HOST_PTR`, 2 * alignedOrigin());
        return partOf(parent, name, alignedOrigin(), READ_WRITE, {});
      },
    },
    {
      name: 'sub-buffer-narrowing-flags',
      when: 'opencl-1.2+',
      creation: 'clCreateSubBuffer',
      make: (name) => {
        const parent = buffer(
          `parent-of-${name}`,
          `${READ_WRITE}|CL_MEM_ALLOC_HOST_PTR|CL_MEM_HOST_WRITE_ONLY`,
          PAGE,
        );
        const narrower = 'CL_MEM_WRITE_ONLY|CL_MEM_HOST_NO_ACCESS';
        return partOf(parent, name, 0, narrower, { CL_MEM_FLAGS: `${narrower}|CL_MEM_ALLOC_HOST_PTR` });
      },
    },
  ];

  checkObjects(device, {
    object: 'memory',
    nullHandle: ['CL_INVALID_MEM_OBJECT'],
    counted: { retain: 'clRetainMemObject', make: (name) => device.makeBuffer(name, READ_WRITE, 16) },
    mustBe: {
      CL_MEM_TYPE: 'the type that it was made as',
      CL_MEM_FLAGS: 'the flags that it was made with, and those that it inherits',
      CL_MEM_SIZE: "a buffer's size as it was made; an image's should hold its pixels",
      CL_MEM_HOST_PTR: "the host pointer plus a sub-buffer's origin with CL_MEM_USE_HOST_PTR, or else NULL",
      CL_MEM_MAP_COUNT: 'the number of its maps that have not been undone',
      CL_MEM_CONTEXT: 'the context that it was made in',
      CL_MEM_ASSOCIATED_MEMOBJECT: 'the buffer that it was made from, or else NULL',
      CL_MEM_OFFSET: "a sub-buffer's origin, or else 0",
      CL_MEM_USES_SVM_POINTER: ['true exactly if it uses SVM as its host memory', 'OPT-01'],
      CL_MEM_USES_SVM_POINTER_ARM: 'false unless it uses SVM as its host memory',
      CL_MEM_PROPERTIES: 'the list that it was made with, if any',
      CL_MEM_DEVICE_ADDRESS_EXT: 'an address for each device if one was asked for, or else an error',
    },
    // That images and pipes can be made is checked in their own folders.
    specimens: [
      ...buffers.map((one) => ({ creation: 'clCreateBuffer', ...one })),
      ...imageSpecimens(device),
      ...pipeSpecimens(device),
    ],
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
      const origin = alignedOrigin();
      const memory = await svm('parent', 2 * origin);
      const parent = device.makeBuffer('parent-over-svm', 'CL_MEM_USE_HOST_PTR', 2 * origin, memory);
      const part = subBuffer(device, 'sub-buffer-over-svm', parent, origin);
      expect(await part.ask('CL_MEM_USES_SVM_POINTER')).to.equal(true);
    },
  );
});
