/** What clGetMemObjectInfo must say of every memory object. */
import { advised, ANY_ANSWER, anyOf, refused } from 'infocheck';
import type { Answers, Expected, Handle, OpenclDevice } from 'infocheck';
import { bitField } from '../../support/calls.ts';

const KINDS_OF_FLAG = [/^CL_MEM_(READ|WRITE)_/, /^CL_MEM_HOST_/, /_HOST_PTR$/];

/** The flags of a parent that its child takes over, since it has none of their kind. */
export const inherited = (parent: string[], own: string[]): string[] =>
  KINDS_OF_FLAG.filter((kind) => !own.some((flag) => kind.test(flag))).flatMap((kind) =>
    parent.filter((flag) => kind.test(flag)),
  );

/** All the required flags and any of the optional ones. Drivers may also show the default access. */
export function flagsOf(required: string[], optional: string[] = []): Expected {
  let allowed = [required];
  for (const flag of [...optional, ...inherited(['CL_MEM_READ_WRITE'], [...required, ...optional])])
    allowed = [...allowed, ...allowed.map((flags) => [...flags, flag])];
  return anyOf(...allowed.map(bitField));
}

export function memoryAnswers(device: OpenclDevice, type: string, context: Handle, maps = 0): Answers {
  const refusesAddress = device.has('cl_ext_buffer_device_address-1.0.1+');
  return {
    CL_MEM_TYPE: type,
    CL_MEM_CONTEXT: context,
    CL_MEM_HOST_PTR: null,
    // The specification calls the count stale, and meant for debugging.
    CL_MEM_MAP_COUNT: advised(maps),
    CL_MEM_ASSOCIATED_MEMOBJECT: null,
    CL_MEM_OFFSET: 0,
    CL_MEM_USES_SVM_POINTER: false,
    CL_MEM_USES_SVM_POINTER_ARM: false,
    CL_MEM_PROPERTIES: [],
    CL_MEM_DEVICE_ADDRESS_EXT: refusesAddress ? refused('CL_INVALID_OPERATION') : ANY_ANSWER,
  };
}
