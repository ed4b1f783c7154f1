/** Reads the compiler's macros without a launch: each condition guards an empty kernel, which then exists or not. */
import { expect, fail, languageFeatures } from 'infocheck';
import type { CallResult, Citable, Handle, OpenclDevice } from 'infocheck';

/** A condition for the preprocessor, and the kernel that exists where it holds. */
export interface Witness {
  condition: string;
  kernel: string;
}

/** The extensions that change the OpenCL C language, and so must have a macro. */
export const LANGUAGE_EXTENSIONS = `
  3d_image_writes async_work_group_copy_fence byte_addressable_store depth_images
  device_enqueue_local_arg_types extended_async_copies extended_bit_ops fp16 fp64 gl_msaa_sharing
  global_int32_base_atomics global_int32_extended_atomics int64_base_atomics int64_extended_atomics
  integer_dot_product kernel_clock local_int32_base_atomics local_int32_extended_atomics mipmap_image
  mipmap_image_writes select_fprounding_mode srgb_image_writes subgroups subgroup_ballot
  subgroup_clustered_reduce subgroup_extended_types subgroup_non_uniform_arithmetic
  subgroup_non_uniform_vote subgroup_rotate subgroup_shuffle subgroup_shuffle_relative
  work_group_uniform_arithmetic`
  .trim()
  .split(/\s+/)
  .map((name) => `cl_khr_${name}`);

const MOST_OTHER_FEATURES = 100;

/** The listed features that the catalogue does not know. Only a plain identifier may reach a source. */
export function otherFeatures(device: OpenclDevice): string[] {
  const listed = device.reported('CL_DEVICE_OPENCL_C_FEATURES').value.map(({ name }) => name);
  return [...new Set(listed)]
    .filter((name) => /^(__opencl_c|cl)_\w+$/.test(name))
    .filter((name) => !languageFeatures.includes(name) && !LANGUAGE_EXTENSIONS.includes(name))
    .slice(0, MOST_OTHER_FEATURES);
}

export const defined = (macro: string): Witness => ({
  condition: `defined(${macro})`,
  kernel: `defines_${macro}`,
});

export const equals = (macro: string, value: number): Witness => ({
  condition: `${macro} == ${value}`,
  kernel: `has_${macro}_${value}`,
});

export const ABOVE_OPENCL_2_0: Witness = { condition: '__OPENCL_VERSION__ > 200', kernel: 'is_above_2_0' };

/** `1.2` as the macros write it: 120. */
export const asMacroValue = (version: string): number => Math.round(Number(version) * 100);

export function sourceOf({ condition, kernel }: Witness): string {
  return `#if ${condition}\nkernel void ${kernel}(int unused) {}\n#endif\n`;
}

/** Tries to create a kernel that the program may not have. */
export async function lookUp(device: OpenclDevice, program: Handle, kernel: string): Promise<CallResult> {
  const result = await device.call('clCreateKernel', [program, { text: kernel }]).result();
  expect(result.status).to.be.oneOf(['CL_SUCCESS', 'CL_INVALID_KERNEL_NAME']);
  return result;
}

export interface Claim {
  holds: boolean;
  /** Such as `CL_DEVICE_IMAGE_SUPPORT is true`. */
  because: string;
  evidence: Citable;
}

/** The compiler must agree with what the device says. */
export function expectAgreement(
  witness: Witness,
  found: CallResult,
  { holds, because, evidence }: Claim,
): void {
  if (found.succeeded === holds) return;
  const expected = { oneOf: [holds ? 'CL_SUCCESS' : 'CL_INVALID_KERNEL_NAME'] };
  fail(
    `${because}, but the compiler finds ${witness.condition} ${holds ? 'false' : 'true'}`,
    { citations: found.citations.map((citation) => ({ ...citation, expected })) },
    evidence,
  );
}
