/** The functions that take a callback. Its `user_data`, or a native kernel's `args`, is always the next argument. */

const OBJECT_ONLY = 'void(ptr ptr)';

export const CALLBACKS: Partial<Record<string, { position: number; prototype: string }>> = {
  clBuildProgram: { position: 4, prototype: OBJECT_ONLY },
  clCompileProgram: { position: 7, prototype: OBJECT_ONLY },
  clLinkProgram: { position: 6, prototype: OBJECT_ONLY },
  clSetContextDestructorCallback: { position: 1, prototype: OBJECT_ONLY },
  clSetMemObjectDestructorCallback: { position: 1, prototype: OBJECT_ONLY },
  clSetProgramReleaseCallback: { position: 1, prototype: OBJECT_ONLY },
  clSetEventCallback: { position: 2, prototype: 'void(ptr i32 ptr)' },
  clEnqueueSVMFree: { position: 3, prototype: 'void(ptr u32 ptr ptr)' },
  clEnqueueNativeKernel: { position: 1, prototype: 'void(ptr)' },
};
