/** The kernels of the shared program. Each has an argument: with -cl-kernel-arg-info, some compilers need one. */
import type { OpenclDevice } from 'infocheck';
import { once } from '../../support/once.ts';
import { hasFeature, signatures } from './signatures.ts';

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

/** `PUT` stores a word in the host's byte order, whatever the device's. */
export function prelude(device: OpenclDevice): string {
  const parts = ['v', '(v) >> 8', '(v) >> 16', '(v) >> 24'].map((part) => `(uchar)(${part})`);
  if (device.abi.byteOrder === 'big') parts.reverse();
  return `#define MARK ${MARK}u\n#define PUT(word, v) seen[word] = (uchar4)(${parts.join(', ')})\n`;
}

/** The work-group size that the kernel `sized` demands. */
export function requiredSize(device: OpenclDevice): number[] {
  const fits =
    device.reported('CL_DEVICE_MAX_WORK_GROUP_SIZE', 1).number >= 24 &&
    device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES', [1]).value.every((most) => Number(most) >= 4);
  return fits ? [4, 3, 2] : [1, 1, 1];
}

export const sizeAttribute = (device: OpenclDevice): string =>
  `reqd_work_group_size(${requiredSize(device).join()})`;

/** The source of each kernel, by its name. */
export const kernelSources = once((device): Record<string, string> => {
  const declared = Object.entries(signatures(device)).map(([kernel, [guard, ...parameters]]) => [
    kernel,
    `#if ${guard}\nkernel void ${kernel}(${parameters.map(([one]) => one).join(', ')}) {}\n#endif\n`,
  ]);
  const stores = Object.values(STORED_WORDS).map((value, word) =>
    word === 0 ? `*(global uint *)seen = ${value};` : `PUT(${word}, (uint)(${value}));`,
  );
  return {
    ...Object.fromEntries(declared),
    sized: `\nkernel __attribute__((${sizeAttribute(device)})) void sized(global int *unused) {}\n`,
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
    // If local addresses wrap round at a power of two, two of these words overlap and spoil the mark.
    uses_local: `kernel void uses_local(global uchar4 *seen, local volatile uint *words, uint last) {
  for (uint at = last; at > 0; at /= 2) words[at] = at;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint mark = MARK;
  for (uint at = last; at > 0; at /= 2) mark ^= words[at] ^ at;
  PUT(0, mark);
}\n`,
    shares_local: `uint sum(uint a, uint b) { return a + b; }
kernel void shares_local(global uint *words, local uint *left, local uint *right) {
  local volatile uint tile[${LOCAL_VARIABLE_BYTES / 16}];
  tile[words[0]] = left[words[1]] = right[words[2]] = words[3];
  barrier(CLK_LOCAL_MEM_FENCE);
  words[4] = sum(tile[words[5]], sum(left[words[6]], right[words[7]]));
}\n`,
    uses_constant: `kernel void uses_constant(global uchar4 *seen, constant uchar4 *words, uint last) { seen[0] = words[last]; }\n`,
    keeps_global: `#if ${hasFeature('program_scope_global_variables')}
global uint kept[${GLOBAL_VARIABLE_BYTES / 4}];
kernel void keeps_global(global uint *words) { words[0] = kept[words[1]]++; }
#endif\n`,
  };
});
