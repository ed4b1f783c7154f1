/** What clGetMemObjectInfo says of every new memory object, unless the way that it was made says otherwise. */
import { expect, queryNamed } from 'infocheck';
import type { Answer, FunctionName, Input, OpenclDevice, QueryName } from 'infocheck';
import { createBuffer } from './memory-calls.ts';
import { isHeld } from './reference-counts.ts';
import { NOT_ASKED, type Made } from './specimens.ts';

export type Answers = NonNullable<Made['answers']>;

export const anyOf =
  (...allowed: Input[]) =>
  (answer: Answer): unknown =>
    expect(answer).to.be.oneOf(allowed);

export function newMemoryObject(device: OpenclDevice): Answers {
  return {
    CL_MEM_CONTEXT: device.context,
    CL_MEM_HOST_PTR: null,
    CL_MEM_MAP_COUNT: 0,
    CL_MEM_REFERENCE_COUNT: isHeld,
    CL_MEM_ASSOCIATED_MEMOBJECT: null,
    CL_MEM_OFFSET: 0,
    CL_MEM_USES_SVM_POINTER: false,
    CL_MEM_USES_SVM_POINTER_ARM: false,
    CL_MEM_PROPERTIES: [],
    CL_MEM_DEVICE_ADDRESS_EXT: NOT_ASKED,
  };
}

/** Only a pointer that is used comes back. Before OpenCL 1.2, one that was copied from may too. */
export function hostPointerAnswer(
  device: OpenclDevice,
  flags: string,
  host: Input,
): Answers['CL_MEM_HOST_PTR'] {
  if (flags.includes('CL_MEM_USE_HOST_PTR')) return host as object;
  return device.has('opencl-1.2+') ? null : anyOf(null, host);
}

export const takesHostPointer = (flags: string): boolean => /(USE|COPY)_HOST_PTR/.test(flags);

/** Asks a buffer a query that only an image or a pipe has. */
export async function expectNoAnswerFromBuffer(device: OpenclDevice, query: QueryName): Promise<void> {
  const { value, type, entryPoint } = queryNamed(query);
  const buffer = createBuffer(device, 'plain-buffer', 'CL_MEM_READ_WRITE', 64);
  // A driver that does answer gives whatever lies in its memory.
  const answer = await buffer.ask({ value, type, entryPoint: entryPoint as FunctionName, volatile: true });
  expect(answer.status, `${query} of a buffer`).to.equal('CL_INVALID_MEM_OBJECT');
}
