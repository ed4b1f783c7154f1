/**
 * The C functions that a recipe may call, each as `result(parameters)`. Pointers say what they point to, so that a
 * wrong argument is refused before it can crash a driver. A `count` is that of the `[]` lists after it, and a `length`
 * that of the next argument's bytes.
 */
import { suggestion } from '../suggest.ts';

const INFO = 'u32 length ptr size[1]';
const EVENTS = 'count event[] event[1]';
const RECTANGLES = 'size[3] size[3] size[3] size size size size';

/** With each one's place in the ICD dispatch table, through which a driver can be asked without the loader. */
const CORE = {
  clGetPlatformIDs: [0, 'status(count platform[] u32[1])'],
  clGetPlatformInfo: [1, `status(platform ${INFO})`],
  clGetDeviceIDs: [2, 'status(platform u64 count device[] u32[1])'],
  clGetDeviceInfo: [3, `status(device ${INFO})`],
  clCreateContext: [4, 'context(properties count device[] callback ptr status)'],
  clCreateContextFromType: [5, 'context(properties u64 callback ptr status)'],
  clRetainContext: [6, 'status(context)'],
  clReleaseContext: [7, 'status(context)'],
  clGetContextInfo: [8, `status(context ${INFO})`],
  clCreateCommandQueue: [9, 'queue(context device u64 status)'],
  clRetainCommandQueue: [10, 'status(queue)'],
  clReleaseCommandQueue: [11, 'status(queue)'],
  clGetCommandQueueInfo: [12, `status(queue ${INFO})`],
  clSetCommandQueueProperty: [13, 'status(queue u64 u32 u64[1])'],
  clCreateBuffer: [14, 'memory(context u64 length ptr status)'],
  clCreateImage2D: [15, 'memory(context u64 ptr size size size ptr status)'],
  clCreateImage3D: [16, 'memory(context u64 ptr size size size size size ptr status)'],
  clRetainMemObject: [17, 'status(memory)'],
  clReleaseMemObject: [18, 'status(memory)'],
  clGetSupportedImageFormats: [19, 'status(context u64 u32 count format[] u32[1])'],
  clGetMemObjectInfo: [20, `status(memory ${INFO})`],
  clGetImageInfo: [21, `status(memory ${INFO})`],
  clCreateSampler: [22, 'sampler(context u32 u32 u32 status)'],
  clRetainSampler: [23, 'status(sampler)'],
  clReleaseSampler: [24, 'status(sampler)'],
  clGetSamplerInfo: [25, `status(sampler ${INFO})`],
  clCreateProgramWithSource: [26, 'program(context count text[] size[] status)'],
  clCreateProgramWithBinary: [27, 'program(context count device[] size[] ptr[] i32[] status)'],
  clRetainProgram: [28, 'status(program)'],
  clReleaseProgram: [29, 'status(program)'],
  clBuildProgram: [30, 'status(program count device[] text callback ptr)'],
  clGetProgramInfo: [32, `status(program ${INFO})`],
  clGetProgramBuildInfo: [33, `status(program device ${INFO})`],
  clCreateKernel: [34, 'kernel(program text status)'],
  clCreateKernelsInProgram: [35, 'status(program count kernel[] u32[1])'],
  clRetainKernel: [36, 'status(kernel)'],
  clReleaseKernel: [37, 'status(kernel)'],
  clSetKernelArg: [38, 'status(kernel u32 length ptr)'],
  clGetKernelInfo: [39, `status(kernel ${INFO})`],
  clGetKernelWorkGroupInfo: [40, `status(kernel device ${INFO})`],
  clWaitForEvents: [41, 'status(count event[])'],
  clGetEventInfo: [42, `status(event ${INFO})`],
  clRetainEvent: [43, 'status(event)'],
  clReleaseEvent: [44, 'status(event)'],
  clGetEventProfilingInfo: [45, `status(event ${INFO})`],
  clFlush: [46, 'status(queue)'],
  clFinish: [47, 'status(queue)'],
  clEnqueueReadBuffer: [48, `status(queue memory u32 size length ptr ${EVENTS})`],
  clEnqueueWriteBuffer: [49, `status(queue memory u32 size length ptr ${EVENTS})`],
  clEnqueueCopyBuffer: [50, `status(queue memory memory size size size ${EVENTS})`],
  clEnqueueReadImage: [51, `status(queue memory u32 size[3] size[3] size size ptr ${EVENTS})`],
  clEnqueueWriteImage: [52, `status(queue memory u32 size[3] size[3] size size ptr ${EVENTS})`],
  clEnqueueCopyImage: [53, `status(queue memory memory size[3] size[3] size[3] ${EVENTS})`],
  clEnqueueCopyImageToBuffer: [54, `status(queue memory memory size[3] size[3] size ${EVENTS})`],
  clEnqueueCopyBufferToImage: [55, `status(queue memory memory size size[3] size[3] ${EVENTS})`],
  clEnqueueMapBuffer: [56, `ptr(queue memory u32 u64 size size ${EVENTS} status)`],
  clEnqueueMapImage: [57, `ptr(queue memory u32 u64 size[3] size[3] size[1] size[1] ${EVENTS} status)`],
  clEnqueueUnmapMemObject: [58, `status(queue memory ptr ${EVENTS})`],
  clEnqueueNDRangeKernel: [59, `status(queue kernel count size[] size[] size[] ${EVENTS})`],
  clEnqueueTask: [60, `status(queue kernel ${EVENTS})`],
  clEnqueueNativeKernel: [61, `status(queue callback ptr size count memory[] ptr[] ${EVENTS})`],
  clEnqueueMarker: [62, 'status(queue event[1])'],
  clEnqueueWaitForEvents: [63, 'status(queue count event[])'],
  clEnqueueBarrier: [64, 'status(queue)'],
  clGetExtensionFunctionAddress: [65, 'ptr(text)'],
  clSetEventCallback: [81, 'status(event i32 callback ptr)'],
  clCreateSubBuffer: [82, 'memory(memory u64 u32 ptr status)'],
  clSetMemObjectDestructorCallback: [83, 'status(memory callback ptr)'],
  clCreateUserEvent: [84, 'event(context status)'],
  clSetUserEventStatus: [85, 'status(event i32)'],
  clEnqueueReadBufferRect: [86, `status(queue memory u32 ${RECTANGLES} ptr ${EVENTS})`],
  clEnqueueWriteBufferRect: [87, `status(queue memory u32 ${RECTANGLES} ptr ${EVENTS})`],
  clEnqueueCopyBufferRect: [88, `status(queue memory memory ${RECTANGLES} ${EVENTS})`],
  clCreateSubDevices: [93, 'status(device properties count device[] u32[1])'],
  clRetainDevice: [94, 'status(device)'],
  clReleaseDevice: [95, 'status(device)'],
  clCreateImage: [96, 'memory(context u64 ptr ptr ptr status)'],
  clCreateProgramWithBuiltInKernels: [97, 'program(context count device[] text status)'],
  clCompileProgram: [98, 'status(program count device[] text count program[] text[] callback ptr)'],
  clLinkProgram: [99, 'program(context count device[] text count program[] callback ptr status)'],
  clUnloadPlatformCompiler: [100, 'status(platform)'],
  clGetKernelArgInfo: [101, `status(kernel u32 ${INFO})`],
  clEnqueueFillBuffer: [102, `status(queue memory ptr size size size ${EVENTS})`],
  clEnqueueFillImage: [103, `status(queue memory ptr size[3] size[3] ${EVENTS})`],
  clEnqueueMigrateMemObjects: [104, `status(queue count memory[] u64 ${EVENTS})`],
  clEnqueueMarkerWithWaitList: [105, `status(queue ${EVENTS})`],
  clEnqueueBarrierWithWaitList: [106, `status(queue ${EVENTS})`],
  clGetExtensionFunctionAddressForPlatform: [107, 'ptr(platform text)'],
  clCreateCommandQueueWithProperties: [123, 'queue(context device properties status)'],
  clCreatePipe: [124, 'memory(context u64 u32 u32 properties status)'],
  clGetPipeInfo: [125, `status(memory ${INFO})`],
  clSVMAlloc: [126, 'ptr(context u64 size u32)'],
  clSVMFree: [127, 'void(context ptr)'],
  clEnqueueSVMFree: [128, `status(queue count ptr[] callback ptr ${EVENTS})`],
  clEnqueueSVMMemcpy: [129, `status(queue u32 ptr ptr size ${EVENTS})`],
  clEnqueueSVMMemFill: [130, `status(queue ptr ptr size size ${EVENTS})`],
  clEnqueueSVMMap: [131, `status(queue u32 u64 ptr size ${EVENTS})`],
  clEnqueueSVMUnmap: [132, `status(queue ptr ${EVENTS})`],
  clCreateSamplerWithProperties: [133, 'sampler(context properties status)'],
  clSetKernelArgSVMPointer: [134, 'status(kernel u32 ptr)'],
  clSetKernelExecInfo: [135, 'status(kernel u32 length ptr)'],
  clCloneKernel: [137, 'kernel(kernel status)'],
  clCreateProgramWithIL: [138, 'program(context ptr size status)'],
  clEnqueueSVMMigrateMem: [139, `status(queue count ptr[] size[] u64 ${EVENTS})`],
  clGetDeviceAndHostTimer: [140, 'status(device u64[1] u64[1])'],
  clGetHostTimer: [141, 'status(device u64[1])'],
  clGetKernelSubGroupInfo: [142, 'status(kernel device u32 length ptr length ptr size[1])'],
  clSetDefaultDeviceCommandQueue: [143, 'status(context device queue)'],
  clSetProgramReleaseCallback: [144, 'status(program callback ptr)'],
  clSetProgramSpecializationConstant: [145, 'status(program u32 length ptr)'],
  clCreateBufferWithProperties: [146, 'memory(context properties u64 length ptr status)'],
  clCreateImageWithProperties: [147, 'memory(context properties u64 ptr ptr ptr status)'],
  clSetContextDestructorCallback: [148, 'status(context callback ptr)'],
  clGetKernelSuggestedLocalWorkSize: [149, 'status(queue kernel count size[] size[] size[])'],
} as const;

const EXTENSIONS = {
  clCommandNDRangeKernelKHR:
    'status(command-buffer queue properties kernel count size[] size[] size[] count u32[] u32[1] ptr[1])',
  clCreateCommandBufferKHR: 'command-buffer(count queue[] properties status)',
  clCreateCommandQueueWithPropertiesKHR: 'queue(context device properties status)',
  clCreateProgramWithILKHR: 'program(context ptr size status)',
  clCreateSemaphoreWithPropertiesKHR: 'semaphore(context properties status)',
  clCreateSubDevicesEXT: 'status(device properties count device[] u32[1])',
  clDeviceMemAllocINTEL: 'ptr(context device properties size u32 status)',
  clEnqueueCommandBufferKHR: `status(count queue[] command-buffer ${EVENTS})`,
  clEnqueueSignalSemaphoresKHR: `status(queue count semaphore[] u64[] ${EVENTS})`,
  clEnqueueWaitSemaphoresKHR: `status(queue count semaphore[] u64[] ${EVENTS})`,
  clFinalizeCommandBufferKHR: 'status(command-buffer)',
  clGetCommandBufferInfoKHR: `status(command-buffer ${INFO})`,
  clGetDeviceImageInfoQCOM: `status(device size size ptr ${INFO})`,
  clGetImageRequirementsInfoEXT: `status(context properties u64 ptr ptr ${INFO})`,
  clGetKernelSubGroupInfoKHR: 'status(kernel device u32 length ptr length ptr size[1])',
  clGetKernelSuggestedLocalWorkSizeKHR: 'status(queue kernel count size[] size[] size[])',
  clGetMemAllocInfoINTEL: `status(context ptr ${INFO})`,
  clGetMutableCommandInfoKHR: `status(ptr ${INFO})`,
  clGetSVMPointerInfoKHR: `status(context device ptr ${INFO})`,
  clGetSVMSuggestedTypeIndexKHR: 'status(context u64 u64 properties size u32[1])',
  clGetSemaphoreInfoKHR: `status(semaphore ${INFO})`,
  clHostMemAllocINTEL: 'ptr(context properties size u32 status)',
  clIcdGetPlatformIDsKHR: 'status(count platform[] u32[1])',
  clMemBlockingFreeINTEL: 'status(context ptr)',
  clReleaseCommandBufferKHR: 'status(command-buffer)',
  clReleaseSemaphoreKHR: 'status(semaphore)',
  clRemapCommandBufferKHR: 'command-buffer(command-buffer u32 count queue[] count ptr[] ptr[] status)',
  clRetainCommandBufferKHR: 'status(command-buffer)',
  clRetainSemaphoreKHR: 'status(semaphore)',
  clSVMAllocWithPropertiesKHR: 'ptr(context properties u32 size status)',
  clSharedMemAllocINTEL: 'ptr(context device properties size u32 status)',
  clUpdateMutableCommandsKHR: 'status(command-buffer count u32[] ptr[])',
} as const;

/** For host memory that a recipe lends to a driver or reads back, for pauses, and for what the host says of itself. */
const C_LIBRARY = {
  aligned_alloc: 'ptr(size size)',
  memset: 'void(ptr i32 size)',
  memcpy: 'void(ptr ptr size)',
  memcmp: 'status(ptr ptr size)',
  free: 'void(ptr)',
  usleep: 'void(u32)',
  /** The probe's own: the memory that its process holds. */
  resident_bytes: 'void(u64[1])',
} as const;

/** What the probe does itself. */
const PROBE = { awaitCallback: 'void(ptr u32)' } as const;

/** The kinds of object that the tables name, each with its C type and the function that answers for it. */
export const OBJECTS: Record<string, { type: string; entryPoint: string }> = {
  platform: { type: 'cl_platform_id', entryPoint: 'clGetPlatformInfo' },
  device: { type: 'cl_device_id', entryPoint: 'clGetDeviceInfo' },
  context: { type: 'cl_context', entryPoint: 'clGetContextInfo' },
  queue: { type: 'cl_command_queue', entryPoint: 'clGetCommandQueueInfo' },
  memory: { type: 'cl_mem', entryPoint: 'clGetMemObjectInfo' },
  sampler: { type: 'cl_sampler', entryPoint: 'clGetSamplerInfo' },
  program: { type: 'cl_program', entryPoint: 'clGetProgramInfo' },
  kernel: { type: 'cl_kernel', entryPoint: 'clGetKernelInfo' },
  event: { type: 'cl_event', entryPoint: 'clGetEventInfo' },
  'command-buffer': { type: 'cl_command_buffer_khr', entryPoint: 'clGetCommandBufferInfoKHR' },
  semaphore: { type: 'cl_semaphore_khr', entryPoint: 'clGetSemaphoreInfoKHR' },
};

export type FunctionName = keyof (typeof CORE & typeof EXTENSIONS & typeof C_LIBRARY & typeof PROBE);

/** A `status` parameter is `errcode_ret`. It comes last, and recipes leave it out. */
export type ParameterKind = 'u32' | 'i32' | 'u64' | 'size' | 'ptr' | 'status';

export interface Prototype {
  /** Such as `status(ptr u32 size ptr ptr)`. */
  text: string;
  result: 'status' | 'ptr' | 'void';
  parameters: ParameterKind[];
  /** As the tables above write them, such as `program` and `['context', 'count', 'text[]', 'size[]', 'status']`. */
  declared: { result: string; parameters: string[] };
}

export interface Signature extends Prototype {
  origin: 'core' | 'extension' | 'libc' | 'probe';
  dispatchSlot?: number;
}

const PROTOTYPE = /^(status|ptr|void)\(((u32|i32|u64|size|ptr)( |(?=\)))){0,16}(status)?\)$/;

/** How C passes a parameter or a result. */
function passedAs(declared: string): string {
  if (declared === 'count') return 'u32';
  if (declared === 'length') return 'size';
  return /^(u32|i32|u64|size|status|void)$/.test(declared) ? declared : 'ptr';
}

export function parsePrototype(text: string): Prototype {
  const [declaredResult = '', ...declaredParameters] = text.split(/[( )]/).filter(Boolean);
  const result = passedAs(declaredResult) as Prototype['result'];
  const parameters = declaredParameters.map(passedAs) as ParameterKind[];
  return {
    text: `${result}(${parameters.join(' ')})`,
    result,
    parameters,
    declared: { result: declaredResult, parameters: declaredParameters },
  };
}

/** Of clGetExtensionFunctionAddress. */
export const LOOK_UP_BY_NAME = parsePrototype('ptr(ptr)');

function signaturesOf(origin: Signature['origin'], table: Record<string, string>): [string, Signature][] {
  return Object.entries(table).map(([name, prototype]) => [name, { origin, ...parsePrototype(prototype) }]);
}

export const SIGNATURES: ReadonlyMap<string, Signature> = new Map([
  ...Object.entries(CORE).map(([name, [dispatchSlot, prototype]]): [string, Signature] => [
    name,
    { origin: 'core', dispatchSlot, ...parsePrototype(prototype) },
  ]),
  ...signaturesOf('extension', EXTENSIONS),
  ...signaturesOf('libc', C_LIBRARY),
  ...signaturesOf('probe', PROBE),
]);

export function findSignature(name: string): Signature | undefined {
  return SIGNATURES.get(name);
}

/** Reads a prototype that a user wrote. */
export function checkedPrototype(text: string): Prototype {
  if (PROTOTYPE.test(text)) return parsePrototype(text);
  throw new TypeError(
    `${JSON.stringify(text)} is not a prototype such as "status(ptr u32 size ptr ptr)": it returns status, ptr or void, ` +
      'and takes up to 16 of u32, i32, u64, size and ptr, then status if it has an errcode_ret',
  );
}

/** A function that is not in the tables needs a `prototype`, and counts as an extension's. */
export function signatureOf(name: string, prototype?: string): Signature {
  const signature = SIGNATURES.get(name);
  if (prototype === undefined) {
    if (signature) return signature;
    const hint = suggestion(name, [...SIGNATURES.keys()]) || '; give its prototype';
    throw new TypeError(`${name} is not a function that infocheck knows${hint}`);
  }
  if (!/^[A-Za-z_]\w*$/.test(name))
    throw new TypeError(`${JSON.stringify(name)} is not the name of a C function`);
  return { origin: 'extension', ...signature, ...checkedPrototype(prototype) };
}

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
