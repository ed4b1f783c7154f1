/**
 * The kernels of the one large program, which most checks share because each build is costly.
 * Each has an argument: with -cl-kernel-arg-info, some compilers fail on a kernel that has none.
 */

/** A kernel's parameter, with the endings of the names that clGetKernelArgInfo must give for it. */
export type Parameter = [
  declaration: string,
  type: string,
  address: string,
  qualifiers?: string,
  access?: string,
];

export interface Signature {
  kernel: string;
  parameters: Parameter[];
  /** The preprocessor's condition for it to exist. */
  guard?: string;
}

const hasFeature = (name: string): string => `__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_${name})`;

export const SIGNATURES: Signature[] = [
  {
    kernel: 'takes_pointers',
    parameters: [
      ['global float *results', 'float*', 'GLOBAL'],
      ['constant int4 *table', 'int4*', 'CONSTANT', 'CONST'],
      ['local volatile unsigned int *counter', 'uint*', 'LOCAL', 'VOLATILE'],
      ['global const Pair * restrict pairs', 'Pair*', 'GLOBAL', 'CONST RESTRICT'],
      ['global short * const fixed_pointer', 'short*', 'GLOBAL'],
    ],
  },
  {
    kernel: 'takes_values',
    parameters: [
      ['const unsigned char n', 'uchar', 'PRIVATE'],
      ['Pair pair', 'Pair', 'PRIVATE'],
    ],
  },
  {
    kernel: 'takes_images',
    guard: 'defined(__IMAGE_SUPPORT__)',
    parameters: [
      ['image3d_t volume', 'image3d_t', 'GLOBAL', '', 'READ_ONLY'],
      ['write_only image2d_t picture', 'image2d_t', 'GLOBAL', '', 'WRITE_ONLY'],
      ['sampler_t sampler', 'sampler_t', 'PRIVATE'],
    ],
  },
  {
    kernel: 'takes_read_write_image',
    guard: `defined(__IMAGE_SUPPORT__) && (${hasFeature('read_write_images')})`,
    parameters: [['read_write image2d_t canvas', 'image2d_t', 'GLOBAL', '', 'READ_WRITE']],
  },
  {
    kernel: 'takes_pipe',
    guard: hasFeature('pipes'),
    parameters: [['write_only pipe int packets', 'int', 'GLOBAL', 'PIPE', 'WRITE_ONLY']],
  },
];

export const HINTS = ['work_group_size_hint(8,2,1)', 'vec_type_hint(float4)'];
export const LOCAL_VARIABLE_BYTES = 512;
export const GLOBAL_VARIABLE_BYTES = 1024;
/** What a kernel stores to show its byte order, or that it could use all of some memory. */
export const MARK = 0x01020304;

/** The words that the kernel `observe` writes, in order. */
export const OBSERVATIONS = {
  mark: 'MARK',
  sizeBits: '8 * sizeof(size_t)',
  pointerBits: '8 * sizeof(seen)',
  groupSize: 'get_local_size(0) * get_local_size(1) * get_local_size(2)',
};

/** `PUT` stores in the host's byte order, whatever the device's. */
export const PRELUDE = `#define MARK ${MARK}u
#define PUT(word, v) seen[word] = (uchar4)((uchar)(v), (uchar)((v) >> 8), (uchar)((v) >> 16), (uchar)((v) >> 24))
`;

function declare({ kernel, parameters, guard = '1' }: Signature): string {
  return `#if ${guard}\nkernel void ${kernel}(${parameters.map(([text]) => text).join(', ')}) {}\n#endif\n`;
}

export function showcaseKernels(requiredSize: number[]): string {
  const stores = Object.values(OBSERVATIONS).map((value, word) =>
    word === 0 ? `*(global uint *)seen = ${value};` : `PUT(${word}, (uint)(${value}));`,
  );
  return `${PRELUDE}typedef struct { int first, second; } Pair;
${SIGNATURES.map(declare).join('')}
kernel __attribute__((reqd_work_group_size(${requiredSize.join()}))) void sized(global int *unused) {}
kernel ${HINTS.map((hint) => `__attribute__((${hint}))`).join(' ')} void hinted(int unused) {}
kernel void observe(global uchar4 *seen) {
  for (uint d = 0; d < get_work_dim(); d++)
    if (get_global_id(d) != get_global_size(d) - 1) return;
  ${stores.join('\n  ')}
}
kernel void keeps_local(global uint *words) {
  local volatile uint tile[${LOCAL_VARIABLE_BYTES / 4}];
  tile[words[0]] = words[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  words[2] = tile[words[3]];
}
kernel void uses_local(global uchar4 *seen, local volatile uint *words, uint last) {
  words[last] = MARK;
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(0, words[last]);
}
kernel void uses_constant(global uchar4 *seen, constant uchar4 *words, uint last) { seen[0] = words[last]; }
#if ${hasFeature('program_scope_global_variables')}
global uint kept[${GLOBAL_VARIABLE_BYTES / 4}];
kernel void keeps_global(global uint *words) { words[0] = kept[words[1]]++; }
#endif
`;
}
