/** Buffers and sub-buffers, made in ways that give each query several answers. */
import { array, expect, unsupported } from 'infocheck';
import type { Answer, Call, Handle, Input, OpenclDevice } from 'infocheck';
import {
  anyOf,
  hostPointerAnswer,
  newMemoryObject,
  takesHostPointer,
  type Answers,
} from './memory-answers.ts';
import { allocateSvm, createBuffer, createSubBuffer, hostMemory, PAGE, Sequence } from './memory-calls.ts';
import { mayCreate, needsFullSize } from './memory-claims.ts';
import { NOT_ASKED, refused, type Made, type Specimen } from './specimens.ts';

const USED = 'CL_MEM_READ_WRITE|CL_MEM_USE_HOST_PTR';
const DEVICE_ADDRESS = 'cl_ext_buffer_device_address-1.0.0+';

interface Buffer extends Made {
  handle: Call;
  host: Handle | null;
}

/** Whole pages, so that an understated alignment fails its own check alone. */
export function alignedOrigin(device: OpenclDevice): number {
  const origin = Math.max(PAGE, Math.ceil(device.number('CL_DEVICE_MEM_BASE_ADDR_ALIGN') / 8));
  return mayCreate(3 * origin) ? origin : needsFullSize();
}

export async function svmMemory(device: OpenclDevice, name: string, size: number): Promise<Call> {
  const svm = allocateSvm(device, `${name}-svm`, 'CL_MEM_READ_WRITE', size);
  return (await svm.result()).succeeded ? svm : unsupported('clSVMAlloc gives no memory');
}

export function bufferSpecimens(device: OpenclDevice): Specimen[] {
  const answersOf = (flags: string, size: number, more: Answers): Answers => ({
    ...newMemoryObject(device),
    CL_MEM_TYPE: 'CL_MEM_OBJECT_BUFFER',
    CL_MEM_FLAGS: flags,
    CL_MEM_SIZE: size,
    ...more,
  });

  const buffer = (name: string, flags: string, size: number, more: Answers = {}, given?: Handle): Buffer => {
    const host = given ?? (takesHostPointer(flags) ? hostMemory(device, name, size) : null);
    return {
      handle: createBuffer(device, name, flags, size, host),
      host,
      answers: answersOf(flags, size, { CL_MEM_HOST_PTR: hostPointerAnswer(device, flags, host), ...more }),
    };
  };

  const withProperties = (name: string, list: Input[] | null, more: Answers = {}): Made => {
    const args = [device.context, list && array('cl_mem_properties', list), 'CL_MEM_READ_WRITE', 96, null];
    return {
      handle: device.call('clCreateBufferWithProperties', args, { name }),
      answers: answersOf('CL_MEM_READ_WRITE', 96, { CL_MEM_PROPERTIES: list ?? [], ...more }),
    };
  };

  const subBuffer = (name: string, parent: Buffer, origin: number, flags: string, more: Answers): Made => ({
    handle: createSubBuffer(device, name, parent.handle, { flags, origin, size: 200 }),
    answers: {
      ...parent.answers,
      CL_MEM_SIZE: 200,
      CL_MEM_OFFSET: origin,
      CL_MEM_ASSOCIATED_MEMOBJECT: parent.handle,
      CL_MEM_HOST_PTR: parent.host?.plus(origin) ?? null,
      ...more,
    },
  });

  const overSvm = async (name: string): Promise<Made> => {
    const answers = { CL_MEM_USES_SVM_POINTER: true, CL_MEM_USES_SVM_POINTER_ARM: NOT_ASKED } as const;
    return buffer(name, USED, 512, answers, await svmMemory(device, name, 512));
  };

  const mapped = async (name: string, maps: number, unmaps: number): Promise<Made> => {
    const { handle, answers } = buffer(name, USED, PAGE, { CL_MEM_MAP_COUNT: maps - unmaps });
    const calls = new Sequence(device, handle);
    const regions = Array.from({ length: maps }, (_, index) =>
      calls.enqueue('clEnqueueMapBuffer', [handle, true, 'CL_MAP_READ', index * 1024, 512]),
    );
    for (const region of regions.slice(0, unmaps)) calls.enqueue('clEnqueueUnmapMemObject', [handle, region]);
    const finished = calls.finish();
    await calls.run();
    return { handle: handle.after(finished), answers };
  };

  const hasOneAddress = (answer: Answer): void => {
    expect(answer, 'the context has one device').to.have.lengthOf(1);
    expect(answer).not.to.equal([0]);
  };

  return [
    {
      name: 'buffer',
      make: (name) =>
        buffer(name, 'CL_MEM_READ_WRITE', 1, {
          CL_MEM_DEVICE_ADDRESS_EXT: device.has('cl_ext_buffer_device_address-1.0.1+')
            ? refused('CL_INVALID_OPERATION')
            : NOT_ASKED,
        }),
    },
    {
      // The flags that were given are 0, and those in force are the default: drivers answer either.
      name: 'buffer-without-flags',
      make: (name) => buffer(name, '0', 70001, { CL_MEM_FLAGS: anyOf(0, 'CL_MEM_READ_WRITE') }),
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
      name: 'buffer-in-another-context',
      make: (name) => {
        const context = device.makeContext('another-context');
        const flags = `CL_MEM_READ_WRITE${device.has('opencl-1.2+') ? '|CL_MEM_HOST_NO_ACCESS' : ''}`;
        return {
          handle: device.call('clCreateBuffer', [context, flags, 64, null], { name }),
          answers: answersOf(flags, 64, { CL_MEM_CONTEXT: context }),
        };
      },
    },
    { name: 'buffer-mapped-twice', make: (name) => mapped(name, 2, 0) },
    { name: 'buffer-mapped-thrice-and-unmapped-twice', make: (name) => mapped(name, 3, 2) },
    { name: 'buffer-with-null-properties', when: 'opencl-3.0+', make: (name) => withProperties(name, null) },
    { name: 'buffer-with-empty-properties', when: 'opencl-3.0+', make: (name) => withProperties(name, [0]) },
    {
      name: 'buffer-with-device-address',
      when: `opencl-3.0+ && ${DEVICE_ADDRESS}`,
      make: (name) =>
        withProperties(name, ['CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT', 'CL_TRUE', 0], {
          CL_MEM_DEVICE_ADDRESS_EXT: hasOneAddress,
        }),
    },
    { name: 'buffer-over-svm', when: 'svm', make: overSvm },
    {
      name: 'sub-buffer-inheriting-flags',
      when: 'opencl-1.1+',
      make: (name) => {
        const hostAccess = device.has('opencl-1.2+') ? '|CL_MEM_HOST_READ_ONLY' : '';
        const flags = `CL_MEM_READ_ONLY|CL_MEM_USE_HOST_PTR${hostAccess}`;
        const parent = buffer(`parent-of-${name}`, flags, 3 * alignedOrigin(device));
        // OpenCL 1.1 does not say that the inherited flags are returned.
        const inherited: Answers = device.has('opencl-1.2+') ? {} : { CL_MEM_FLAGS: undefined };
        return subBuffer(name, parent, 2 * alignedOrigin(device), '0', inherited);
      },
    },
    {
      name: 'sub-buffer-narrowing-flags',
      when: 'opencl-1.2+',
      make: (name) => {
        const flags = 'CL_MEM_READ_WRITE|CL_MEM_ALLOC_HOST_PTR|CL_MEM_HOST_WRITE_ONLY';
        const narrower = 'CL_MEM_WRITE_ONLY|CL_MEM_HOST_NO_ACCESS';
        return subBuffer(name, buffer(`parent-of-${name}`, flags, PAGE), 0, narrower, {
          CL_MEM_FLAGS: `${narrower}|CL_MEM_ALLOC_HOST_PTR`,
        });
      },
    },
  ];
}
