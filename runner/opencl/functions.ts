/** The C functions that a recipe may call, each as `result(parameters)`. */

/** With each one's place in the ICD dispatch table, through which a driver can be asked without the loader. */
const CORE = {
  clGetPlatformIDs: [0, 'status(u32 ptr ptr)'],
  clGetPlatformInfo: [1, 'status(ptr u32 size ptr ptr)'],
  clGetDeviceIDs: [2, 'status(ptr u64 u32 ptr ptr)'],
  clGetDeviceInfo: [3, 'status(ptr u32 size ptr ptr)'],
  clCreateContext: [4, 'ptr(ptr u32 ptr ptr ptr status)'],
  clCreateContextFromType: [5, 'ptr(ptr u64 ptr ptr status)'],
  clRetainContext: [6, 'status(ptr)'],
  clReleaseContext: [7, 'status(ptr)'],
  clGetContextInfo: [8, 'status(ptr u32 size ptr ptr)'],
  clCreateCommandQueue: [9, 'ptr(ptr ptr u64 status)'],
  clRetainCommandQueue: [10, 'status(ptr)'],
  clReleaseCommandQueue: [11, 'status(ptr)'],
  clGetCommandQueueInfo: [12, 'status(ptr u32 size ptr ptr)'],
  clSetCommandQueueProperty: [13, 'status(ptr u64 u32 ptr)'],
  clCreateBuffer: [14, 'ptr(ptr u64 size ptr status)'],
  clCreateImage2D: [15, 'ptr(ptr u64 ptr size size size ptr status)'],
  clCreateImage3D: [16, 'ptr(ptr u64 ptr size size size size size ptr status)'],
  clRetainMemObject: [17, 'status(ptr)'],
  clReleaseMemObject: [18, 'status(ptr)'],
  clGetSupportedImageFormats: [19, 'status(ptr u64 u32 u32 ptr ptr)'],
  clGetMemObjectInfo: [20, 'status(ptr u32 size ptr ptr)'],
  clGetImageInfo: [21, 'status(ptr u32 size ptr ptr)'],
  clCreateSampler: [22, 'ptr(ptr u32 u32 u32 status)'],
  clRetainSampler: [23, 'status(ptr)'],
  clReleaseSampler: [24, 'status(ptr)'],
  clGetSamplerInfo: [25, 'status(ptr u32 size ptr ptr)'],
  clCreateProgramWithSource: [26, 'ptr(ptr u32 ptr ptr status)'],
  clCreateProgramWithBinary: [27, 'ptr(ptr u32 ptr ptr ptr ptr status)'],
  clRetainProgram: [28, 'status(ptr)'],
  clReleaseProgram: [29, 'status(ptr)'],
  clBuildProgram: [30, 'status(ptr u32 ptr ptr ptr ptr)'],
  clGetProgramInfo: [32, 'status(ptr u32 size ptr ptr)'],
  clGetProgramBuildInfo: [33, 'status(ptr ptr u32 size ptr ptr)'],
  clCreateKernel: [34, 'ptr(ptr ptr status)'],
  clCreateKernelsInProgram: [35, 'status(ptr u32 ptr ptr)'],
  clRetainKernel: [36, 'status(ptr)'],
  clReleaseKernel: [37, 'status(ptr)'],
  clSetKernelArg: [38, 'status(ptr u32 size ptr)'],
  clGetKernelInfo: [39, 'status(ptr u32 size ptr ptr)'],
  clGetKernelWorkGroupInfo: [40, 'status(ptr ptr u32 size ptr ptr)'],
  clWaitForEvents: [41, 'status(u32 ptr)'],
  clGetEventInfo: [42, 'status(ptr u32 size ptr ptr)'],
  clRetainEvent: [43, 'status(ptr)'],
  clReleaseEvent: [44, 'status(ptr)'],
  clGetEventProfilingInfo: [45, 'status(ptr u32 size ptr ptr)'],
  clFlush: [46, 'status(ptr)'],
  clFinish: [47, 'status(ptr)'],
  clEnqueueReadBuffer: [48, 'status(ptr ptr u32 size size ptr u32 ptr ptr)'],
  clEnqueueWriteBuffer: [49, 'status(ptr ptr u32 size size ptr u32 ptr ptr)'],
  clEnqueueCopyBuffer: [50, 'status(ptr ptr ptr size size size u32 ptr ptr)'],
  clEnqueueReadImage: [51, 'status(ptr ptr u32 ptr ptr size size ptr u32 ptr ptr)'],
  clEnqueueWriteImage: [52, 'status(ptr ptr u32 ptr ptr size size ptr u32 ptr ptr)'],
  clEnqueueCopyImage: [53, 'status(ptr ptr ptr ptr ptr ptr u32 ptr ptr)'],
  clEnqueueCopyImageToBuffer: [54, 'status(ptr ptr ptr ptr ptr size u32 ptr ptr)'],
  clEnqueueCopyBufferToImage: [55, 'status(ptr ptr ptr size ptr ptr u32 ptr ptr)'],
  clEnqueueMapBuffer: [56, 'ptr(ptr ptr u32 u64 size size u32 ptr ptr status)'],
  clEnqueueMapImage: [57, 'ptr(ptr ptr u32 u64 ptr ptr ptr ptr u32 ptr ptr status)'],
  clEnqueueUnmapMemObject: [58, 'status(ptr ptr ptr u32 ptr ptr)'],
  clEnqueueNDRangeKernel: [59, 'status(ptr ptr u32 ptr ptr ptr u32 ptr ptr)'],
  clEnqueueTask: [60, 'status(ptr ptr u32 ptr ptr)'],
  clEnqueueNativeKernel: [61, 'status(ptr ptr ptr size u32 ptr ptr u32 ptr ptr)'],
  clEnqueueMarker: [62, 'status(ptr ptr)'],
  clEnqueueWaitForEvents: [63, 'status(ptr u32 ptr)'],
  clEnqueueBarrier: [64, 'status(ptr)'],
  clSetEventCallback: [81, 'status(ptr i32 ptr ptr)'],
  clCreateSubBuffer: [82, 'ptr(ptr u64 u32 ptr status)'],
  clSetMemObjectDestructorCallback: [83, 'status(ptr ptr ptr)'],
  clCreateUserEvent: [84, 'ptr(ptr status)'],
  clSetUserEventStatus: [85, 'status(ptr i32)'],
  clEnqueueReadBufferRect: [86, 'status(ptr ptr u32 ptr ptr ptr size size size size ptr u32 ptr ptr)'],
  clEnqueueWriteBufferRect: [87, 'status(ptr ptr u32 ptr ptr ptr size size size size ptr u32 ptr ptr)'],
  clEnqueueCopyBufferRect: [88, 'status(ptr ptr ptr ptr ptr ptr size size size size u32 ptr ptr)'],
  clCreateSubDevices: [93, 'status(ptr ptr u32 ptr ptr)'],
  clRetainDevice: [94, 'status(ptr)'],
  clReleaseDevice: [95, 'status(ptr)'],
  clCreateImage: [96, 'ptr(ptr u64 ptr ptr ptr status)'],
  clCreateProgramWithBuiltInKernels: [97, 'ptr(ptr u32 ptr ptr status)'],
  clCompileProgram: [98, 'status(ptr u32 ptr ptr u32 ptr ptr ptr ptr)'],
  clLinkProgram: [99, 'ptr(ptr u32 ptr ptr u32 ptr ptr ptr status)'],
  clUnloadPlatformCompiler: [100, 'status(ptr)'],
  clGetKernelArgInfo: [101, 'status(ptr u32 u32 size ptr ptr)'],
  clEnqueueFillBuffer: [102, 'status(ptr ptr ptr size size size u32 ptr ptr)'],
  clEnqueueFillImage: [103, 'status(ptr ptr ptr ptr ptr u32 ptr ptr)'],
  clEnqueueMigrateMemObjects: [104, 'status(ptr u32 ptr u64 u32 ptr ptr)'],
  clEnqueueMarkerWithWaitList: [105, 'status(ptr u32 ptr ptr)'],
  clEnqueueBarrierWithWaitList: [106, 'status(ptr u32 ptr ptr)'],
  clGetExtensionFunctionAddressForPlatform: [107, 'ptr(ptr ptr)'],
  clCreateCommandQueueWithProperties: [123, 'ptr(ptr ptr ptr status)'],
  clCreatePipe: [124, 'ptr(ptr u64 u32 u32 ptr status)'],
  clGetPipeInfo: [125, 'status(ptr u32 size ptr ptr)'],
  clSVMAlloc: [126, 'ptr(ptr u64 size u32)'],
  clSVMFree: [127, 'void(ptr ptr)'],
  clEnqueueSVMFree: [128, 'status(ptr u32 ptr ptr ptr u32 ptr ptr)'],
  clEnqueueSVMMemcpy: [129, 'status(ptr u32 ptr ptr size u32 ptr ptr)'],
  clEnqueueSVMMemFill: [130, 'status(ptr ptr ptr size size u32 ptr ptr)'],
  clEnqueueSVMMap: [131, 'status(ptr u32 u64 ptr size u32 ptr ptr)'],
  clEnqueueSVMUnmap: [132, 'status(ptr ptr u32 ptr ptr)'],
  clCreateSamplerWithProperties: [133, 'ptr(ptr ptr status)'],
  clSetKernelArgSVMPointer: [134, 'status(ptr u32 ptr)'],
  clSetKernelExecInfo: [135, 'status(ptr u32 size ptr)'],
  clCloneKernel: [137, 'ptr(ptr status)'],
  clCreateProgramWithIL: [138, 'ptr(ptr ptr size status)'],
  clEnqueueSVMMigrateMem: [139, 'status(ptr u32 ptr ptr u64 u32 ptr ptr)'],
  clGetDeviceAndHostTimer: [140, 'status(ptr ptr ptr)'],
  clGetHostTimer: [141, 'status(ptr ptr)'],
  clGetKernelSubGroupInfo: [142, 'status(ptr ptr u32 size ptr size ptr ptr)'],
  clSetDefaultDeviceCommandQueue: [143, 'status(ptr ptr ptr)'],
  clSetProgramReleaseCallback: [144, 'status(ptr ptr ptr)'],
  clSetProgramSpecializationConstant: [145, 'status(ptr u32 size ptr)'],
  clCreateBufferWithProperties: [146, 'ptr(ptr ptr u64 size ptr status)'],
  clCreateImageWithProperties: [147, 'ptr(ptr ptr u64 ptr ptr ptr status)'],
  clSetContextDestructorCallback: [148, 'status(ptr ptr ptr)'],
  clGetKernelSuggestedLocalWorkSize: [149, 'status(ptr ptr u32 ptr ptr ptr)'],
} as const;

const EXTENSIONS = {
  clCommandNDRangeKernelKHR: 'status(ptr ptr ptr ptr u32 ptr ptr ptr u32 ptr ptr ptr)',
  clCreateCommandBufferKHR: 'ptr(u32 ptr ptr status)',
  clCreateCommandQueueWithPropertiesKHR: 'ptr(ptr ptr ptr status)',
  clCreateProgramWithILKHR: 'ptr(ptr ptr size status)',
  clCreateSemaphoreWithPropertiesKHR: 'ptr(ptr ptr status)',
  clCreateSubDevicesEXT: 'status(ptr ptr u32 ptr ptr)',
  clDeviceMemAllocINTEL: 'ptr(ptr ptr ptr size u32 status)',
  clEnqueueCommandBufferKHR: 'status(u32 ptr ptr u32 ptr ptr)',
  clEnqueueSignalSemaphoresKHR: 'status(ptr u32 ptr ptr u32 ptr ptr)',
  clFinalizeCommandBufferKHR: 'status(ptr)',
  clGetCommandBufferInfoKHR: 'status(ptr u32 size ptr ptr)',
  clGetDeviceImageInfoQCOM: 'status(ptr size size ptr u32 size ptr ptr)',
  clGetImageRequirementsInfoEXT: 'status(ptr ptr u64 ptr ptr u32 size ptr ptr)',
  clGetKernelSubGroupInfoKHR: 'status(ptr ptr u32 size ptr size ptr ptr)',
  clGetMemAllocInfoINTEL: 'status(ptr ptr u32 size ptr ptr)',
  clGetMutableCommandInfoKHR: 'status(ptr u32 size ptr ptr)',
  clGetSVMPointerInfoKHR: 'status(ptr ptr ptr u32 size ptr ptr)',
  clGetSemaphoreInfoKHR: 'status(ptr u32 size ptr ptr)',
  clHostMemAllocINTEL: 'ptr(ptr ptr size u32 status)',
  clReleaseCommandBufferKHR: 'status(ptr)',
  clReleaseSemaphoreKHR: 'status(ptr)',
  clRetainCommandBufferKHR: 'status(ptr)',
  clRetainSemaphoreKHR: 'status(ptr)',
  clSharedMemAllocINTEL: 'ptr(ptr ptr ptr size u32 status)',
} as const;

/** For host memory that a recipe lends to a driver or reads back. */
const C_LIBRARY = {
  aligned_alloc: 'ptr(size size)',
  memset: 'void(ptr i32 size)',
  memcpy: 'void(ptr ptr size)',
  memcmp: 'status(ptr ptr size)',
  free: 'void(ptr)',
  usleep: 'void(u32)',
} as const;

/** What the probe does itself. */
const PROBE = { awaitCallback: 'void(ptr u32)' } as const;

export type FunctionName = keyof (typeof CORE & typeof EXTENSIONS & typeof C_LIBRARY & typeof PROBE);

/** A `status` parameter is `errcode_ret`. It comes last, and recipes leave it out. */
export type ParameterKind = 'u32' | 'i32' | 'u64' | 'size' | 'ptr' | 'status';

export interface Prototype {
  /** Such as `status(ptr u32 size ptr ptr)`. */
  text: string;
  result: 'status' | 'ptr' | 'void';
  parameters: ParameterKind[];
}

export interface Signature extends Prototype {
  origin: 'core' | 'extension' | 'libc' | 'probe';
  dispatchSlot?: number;
}

const PROTOTYPE = /^(status|ptr|void)\(((u32|i32|u64|size|ptr)( |(?=\)))){0,16}(status)?\)$/;

export function parsePrototype(text: string): Prototype {
  const [result, ...parameters] = text.split(/[( )]/).filter(Boolean);
  return { text, result: result as Prototype['result'], parameters: parameters as ParameterKind[] };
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
    throw new TypeError(`${name} is not a function that infocheck knows; give its prototype`);
  }
  if (!/^[A-Za-z_]\w*$/.test(name))
    throw new TypeError(`${JSON.stringify(name)} is not the name of a C function`);
  return { origin: 'extension', ...signature, ...checkedPrototype(prototype) };
}
