/** What clGetMemObjectInfo says of every new memory object, unless the way that it was made says otherwise. */
import { advised, anyOf, expect, NOT_ASKED } from 'infocheck';
import type { Answer, Answers, Expected, Handle, OpenclDevice } from 'infocheck';

export const takesHostPointer = (flags: string): boolean => /(USE|COPY)_HOST_PTR/.test(flags);

/** The specification calls the count stale, and meant for debugging. */
export const mapCount = (count: number): Expected => advised(count);

export function newMemoryObject(
  device: OpenclDevice,
  type: string,
  flags: string,
  host: Handle | null = null,
): Answers {
  // Only a pointer that is used comes back. Before OpenCL 1.2, one that was copied from may too.
  const copied = device.has('opencl-1.2+') ? null : anyOf(null, host);
  return {
    CL_MEM_TYPE: type,
    CL_MEM_FLAGS: flags,
    CL_MEM_CONTEXT: device.context,
    CL_MEM_HOST_PTR: flags.includes('CL_MEM_USE_HOST_PTR') ? host : copied,
    CL_MEM_MAP_COUNT: mapCount(0),
    CL_MEM_ASSOCIATED_MEMOBJECT: null,
    CL_MEM_OFFSET: 0,
    CL_MEM_USES_SVM_POINTER: false,
    CL_MEM_USES_SVM_POINTER_ARM: false,
    CL_MEM_PROPERTIES: [],
    CL_MEM_DEVICE_ADDRESS_EXT: NOT_ASKED,
  };
}

/** For a list with an entry for each device, of an object that has one device. */
export function expectOneNonZeroEntry(answer: Answer): void {
  expect(answer, 'there is one device').to.have.lengthOf(1);
  expect(answer).not.to.equal([0]);
}
