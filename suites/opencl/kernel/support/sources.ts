/** The kernels of the shared program. Each has an argument: with -cl-kernel-arg-info, some compilers need one. */
import type { OpenclDevice } from 'infocheck';

/** A kernel's parameter, with the endings of the names that clGetKernelArgInfo must give for it. */
type Parameter = [declaration: string, type: string, address: string, qualifiers?: string, access?: string];

/** A kernel's parameters, after the preprocessor's condition for it to exist. */
type Signature = [guard: string, ...Parameter[]];

export const PAIR = 'typedef struct { int first, second; } Pair;\n';
export const HINTS = ['work_group_size_hint(8,2,1)', 'vec_type_hint(float4)'];
export const LOCAL_VARIABLE_BYTES = 512;
export const GLOBAL_VARIABLE_BYTES = 1024;
/** What a kernel stores to show its byte order, or that it could use all of some memory. */
export const MARK = 0x01020304;

/** The words that the kernel `observe` stores from its last work-item, in order. */
export const STORED_WORDS = {
  mark: 'MARK',
  sizeBits: '8 * sizeof(size_t)',
  pointerBits: '8 * sizeof(seen)',
  groupSize: 'get_local_size(0) * get_local_size(1) * get_local_size(2)',
};

const hasFeature = (name: string): string => `__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_${name})`;

export function signatures(device: OpenclDevice): Record<string, Signature> {
  // The embedded profile may go without 3D images, and then their type does not compile.
  const lacks3d = device.has('images') && device.reportedOr('CL_DEVICE_IMAGE3D_MAX_DEPTH', 1) === 0;
  const volume = lacks3d ? 'image2d_t' : 'image3d_t';
  return {
    takes_pointers: [
      '1',
      ['global float *results', 'float*', 'GLOBAL'],
      ['constant int4 *table', 'int4*', 'CONSTANT', 'CONST'],
      ['local volatile unsigned int *counter', 'uint*', 'LOCAL', 'VOLATILE'],
      ['global const Pair * restrict pairs', 'Pair*', 'GLOBAL', 'CONST RESTRICT'],
      ['global short * const fixed_pointer', 'short*', 'GLOBAL'],
    ],
    takes_values: ['1', ['const unsigned char n', 'uchar', 'PRIVATE'], ['Pair pair', 'Pair', 'PRIVATE']],
    takes_images: [
      'defined(__IMAGE_SUPPORT__)',
      [`${volume} volume`, volume, 'GLOBAL', '', 'READ_ONLY'],
      ['write_only image2d_t picture', 'image2d_t', 'GLOBAL', '', 'WRITE_ONLY'],
      ['sampler_t sampler', 'sampler_t', 'PRIVATE'],
    ],
    takes_read_write_image: [
      `defined(__IMAGE_SUPPORT__) && (${hasFeature('read_write_images')})`,
      ['read_write image2d_t canvas', 'image2d_t', 'GLOBAL', '', 'READ_WRITE'],
    ],
    takes_pipe: [hasFeature('pipes'), ['write_only pipe int packets', 'int', 'GLOBAL', 'PIPE', 'WRITE_ONLY']],
  };
}

/** `PUT` stores a word in the host's byte order, whatever the device's. */
export function prelude(device: OpenclDevice): string {
  const parts = ['v', '(v) >> 8', '(v) >> 16', '(v) >> 24'].map((part) => `(uchar)(${part})`);
  if (device.abi.byteOrder === 'big') parts.reverse();
  return `#define MARK ${MARK}u\n#define PUT(word, v) seen[word] = (uchar4)(${parts.join(', ')})\n`;
}

/** The work-group size that the kernel `sized` demands. */
export function requiredSize(device: OpenclDevice): number[] {
  const fits =
    Number(device.reportedOr('CL_DEVICE_MAX_WORK_GROUP_SIZE', 1)) >= 24 &&
    device.reportedOr('CL_DEVICE_MAX_WORK_ITEM_SIZES', [1]).every((most) => Number(most) >= 4);
  return fits ? [4, 3, 2] : [1, 1, 1];
}

/** The source of each kernel, by its name. */
export function kernelSources(device: OpenclDevice): Record<string, string> {
  const declared = Object.entries(signatures(device)).map(([kernel, [guard, ...parameters]]) => [
    kernel,
    `#if ${guard}\nkernel void ${kernel}(${parameters.map(([one]) => one).join(', ')}) {}\n#endif\n`,
  ]);
  const stores = Object.values(STORED_WORDS).map((value, word) =>
    word === 0 ? `*(global uint *)seen = ${value};` : `PUT(${word}, (uint)(${value}));`,
  );
  return {
    ...Object.fromEntries(declared),
    sized: `\nkernel __attribute__((reqd_work_group_size(${requiredSize(device).join()}))) void sized(global int *unused) {}\n`,
    hinted: `kernel ${HINTS.map((hint) => `__attribute__((${hint}))`).join(' ')} void hinted(int unused) {}\n`,
    observe: `kernel void observe(global uchar4 *seen) {
  for (uint d = 0; d < get_work_dim(); d++)
    if (get_global_id(d) != get_global_size(d) - 1) return;
  ${stores.join('\n  ')}
}\n`,
    keeps_local: `kernel void keeps_local(global uint *words) {
  local volatile uint tile[${LOCAL_VARIABLE_BYTES / 4}];
  tile[words[0]] = words[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  words[2] = tile[words[3]];
}\n`,
    uses_local: `kernel void uses_local(global uchar4 *seen, local volatile uint *words, uint last) {
  words[last] = MARK;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(0, words[last]);
}\n`,
    uses_constant: `kernel void uses_constant(global uchar4 *seen, constant uchar4 *words, uint last) { seen[0] = words[last]; }\n`,
    keeps_global: `#if ${hasFeature('program_scope_global_variables')}
global uint kept[${GLOBAL_VARIABLE_BYTES / 4}];
kernel void keeps_global(global uint *words) { words[0] = kept[words[1]]++; }
#endif\n`,
  };
}
