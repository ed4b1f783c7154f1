/** What an engineer would call the objects and the arguments of OpenCL's calls. */

/** By the first pattern that matches the function. */
const RESULTS: [call: RegExp, type: string, name: string][] = [
  [/^clCreateContext/, 'cl_context', 'context'],
  [/^clCreateCommandQueue/, 'cl_command_queue', 'queue'],
  [/^clCreateCommandBuffer/, 'cl_command_buffer_khr', 'command_buffer'],
  [/^clCreateSubBuffer/, 'cl_mem', 'sub_buffer'],
  [/^clCreateBuffer/, 'cl_mem', 'buffer'],
  [/^clCreateImage/, 'cl_mem', 'image'],
  [/^clCreatePipe/, 'cl_mem', 'pipe_object'],
  [/^clCreateSampler/, 'cl_sampler', 'sampler'],
  [/^clCreateSemaphore/, 'cl_semaphore_khr', 'semaphore'],
  [/^cl(Create|Link)Program/, 'cl_program', 'program'],
  [/^cl(Create|Clone)Kernel/, 'cl_kernel', 'kernel'],
  [/^clCreateUserEvent/, 'cl_event', 'user_event'],
  [/^clEnqueueMap/, 'void *', 'mapped'],
  [/^clSVMAlloc/, 'void *', 'svm_memory'],
  [/^aligned_alloc/, 'void *', 'host_memory'],
  [/Alloc/, 'void *', 'memory'],
];

export function resultOf(call: string): [type: string, name: string] {
  const [, type = 'void *', name = 'object'] = RESULTS.find(([pattern]) => pattern.test(call)) ?? [];
  return [type, name];
}

const OUTPUTS: [callAndType: RegExp, name: string][] = [
  [/^clEnqueue\w+ (pointer|handle)$/, 'event'],
  [/^clCommand\w+ (pointer|handle)$/, 'command'],
  [/^clCreateSubDevices\w* cl_device_id/, 'sub_devices'],
  [/ cl_device_id/, 'listed_devices'],
  [/ cl_kernel/, 'kernels'],
  [/ cl_image_format/, 'formats'],
  [/^cl(Create|Get)\w+ cl_uint$/, 'count'],
  [/Timer cl_ulong$/, 'timestamp'],
  [/^clEnqueueMapImage size_t$/, 'pitch'],
];

export function outputName(call: string, type: string): string {
  return OUTPUTS.find(([pattern]) => pattern.test(`${call} ${type}`))?.[1] ?? 'output';
}

interface Struct {
  type: string;
  name: string;
  fields: string[];
}

const STRUCTS: [call: RegExp, type: string, name: string, fields: string][] = [
  [/Image/, 'cl_image_format', 'format', 'image_channel_order image_channel_data_type'],
  [
    /Image/,
    'cl_image_desc',
    'desc',
    'image_type image_width image_height image_depth image_array_size image_row_pitch image_slice_pitch ' +
      'num_mip_levels num_samples mem_object',
  ],
  [/SubBuffer/, 'cl_buffer_region', 'region', 'origin size'],
];

/** A recipe gives a struct's fields no names, so it is known by its call and their number. */
export function findStruct(call: string, fieldCount: number): Struct | undefined {
  return STRUCTS.map(([pattern, type, name, fields]) => ({
    pattern,
    type,
    name,
    fields: fields.split(' '),
  })).find(({ pattern, fields }) => pattern.test(call) && fields.length === fieldCount);
}

const BLOCKING = /^clEnqueue((Read|Write|Map)\w+ 2|SVM(Map|Memcpy) 1)$/;

const CONSTANTS: [callAndIndex: RegExp, value: number, name: string][] = [
  [BLOCKING, 0, 'CL_FALSE'],
  [BLOCKING, 1, 'CL_TRUE'],
  [/^(clGetDeviceIDs|clCreateContextFromType) 1$/, 0xffffffff, 'CL_DEVICE_TYPE_ALL'],
  [/^clSet(UserEventStatus|EventCallback) 1$/, 0, 'CL_COMPLETE'],
];

/** For the few that a recipe gives as numbers. */
export function constantFor(call: string, index: number, argument: unknown): string | undefined {
  const number = typeof argument === 'object' ? undefined : Number(argument);
  return CONSTANTS.find(([pattern, value]) => value === number && pattern.test(`${call} ${index}`))?.[2];
}
