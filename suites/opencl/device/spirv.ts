// RUN: %{run} %s
// The SPIR-V that a device lists, against what its version, features and extensions oblige it to accept.
import { check, conditionInWords, eachDevice, expect, fail, forEvery } from 'infocheck';
import type { QueryName, Value } from 'infocheck';
import { failOnFeatures } from './support/implications.ts';
import { CAPABILITIES, type Capability } from './support/spirv-capabilities.ts';

const WHEN = '(opencl-3.1+ || cl_khr_spirv_queries) && spirv && !custom';
const [TOKENS, EXTENSIONS] = ['CL_DEVICE_SPIRV_CAPABILITIES', 'CL_DEVICE_SPIRV_EXTENSIONS'] as const;

const LACKING = { 'wrong-value': 'The SPIR-V queries leave out what the device must accept' };

/** By feature: the capabilities and SPIR-V extensions that come with it. */
type Obligations = Record<string, (Capability | `SPV_${string}`)[]>;

const REQUIRED: [id: string, anchor: string, covers: string, Obligations][] = [
  [
    'always',
    'required-capabilities-1.0',
    'SPV-02',
    {
      spirv: ['Addresses', 'Float16Buffer', 'Int8', 'Int16', 'Kernel', 'Linkage', 'Vector16'],
      int64: ['Int64'],
    },
  ],
  [
    'features',
    'required-capabilities-1.0',
    'SPV-03',
    {
      images: ['ImageBasic', 'LiteralSampler', 'Sampled1D', 'Image1D', 'SampledBuffer', 'ImageBuffer'],
      'read-write-images': ['ImageReadWrite'],
      doubles: ['Float64'],
      'generic-address-space': ['GenericPointer'],
      pipes: ['Pipes'],
      'device-queues': ['DeviceEnqueue'],
      'opencl-2.0+ && (sub-groups || collective-functions)': ['Groups'],
    },
  ],
  [
    'spirv-1.1',
    'required-capabilities-1.1',
    'SPV-04',
    {
      'spirv-1.1+ && opencl-2.2+ && sub-groups': ['SubgroupDispatch'],
      'spirv-1.1+ && opencl-2.2': ['PipeStorage'],
    },
  ],
  [
    'opencl-3.1',
    'required-capabilities-extensions',
    'SPV-05',
    {
      'opencl-3.1+': [
        'SPV_KHR_bit_instructions',
        'SPV_KHR_integer_dot_product',
        'SPV_KHR_subgroup_rotate',
        'BitInstructions',
        'DotProduct',
        'DotProductInput4x8BitPacked',
        'GroupNonUniformShuffle',
        'GroupNonUniformShuffleRelative',
        'GroupNonUniformRotateKHR',
      ],
      'opencl-3.1+ && dot-product-4x8': ['DotProductInput4x8Bit'],
    },
  ],
  [
    'extensions',
    'opencl_extensions',
    'SPV-06',
    {
      cl_khr_fp16: ['Float16'],
      'cl_khr_int64_base_atomics || cl_khr_int64_extended_atomics': ['Int64Atomics'],
      'cl_khr_subgroup_named_barrier && spirv-1.1+': ['NamedBarrier'],
      'cl_khr_subgroup_non_uniform_vote && spirv-1.3+': ['GroupNonUniform', 'GroupNonUniformVote'],
      'cl_khr_subgroup_ballot && spirv-1.3+': ['GroupNonUniformBallot'],
      'cl_khr_subgroup_non_uniform_arithmetic && spirv-1.3+': ['GroupNonUniformArithmetic'],
      'cl_khr_subgroup_shuffle && spirv-1.3+': ['GroupNonUniformShuffle'],
      'cl_khr_subgroup_shuffle_relative && spirv-1.3+': ['GroupNonUniformShuffleRelative'],
      'cl_khr_subgroup_clustered_reduce && spirv-1.3+': ['GroupNonUniformClustered'],
      cl_khr_spirv_no_integer_wrap_decoration: ['SPV_KHR_no_integer_wrap_decoration'],
      cl_khr_spirv_linkonce_odr: ['SPV_KHR_linkonce_odr'],
      cl_khr_extended_bit_ops: ['SPV_KHR_bit_instructions', 'BitInstructions'],
      cl_khr_integer_dot_product: [
        'SPV_KHR_integer_dot_product',
        'DotProduct',
        'DotProductInput4x8BitPacked',
      ],
      'cl_khr_integer_dot_product && dot-product-4x8': ['DotProductInput4x8Bit'],
      cl_khr_expect_assume: ['SPV_KHR_expect_assume', 'ExpectAssumeKHR'],
      cl_khr_subgroup_rotate: ['SPV_KHR_subgroup_rotate', 'GroupNonUniformRotateKHR'],
      cl_khr_work_group_uniform_arithmetic: [
        'SPV_KHR_uniform_group_instructions',
        'GroupUniformArithmeticKHR',
      ],
      cl_khr_kernel_clock: ['SPV_KHR_shader_clock', 'ShaderClockKHR'],
    },
  ],
];

const isExtension = (name: unknown): boolean => String(name).startsWith('SPV_');

/** An extension is listed by its name, and a capability by its token in another query. */
const listOf = (name: string): QueryName => (isExtension(name) ? EXTENSIONS : TOKENS);
const entryOf = (name: string): string | number =>
  isExtension(name) ? name : CAPABILITIES[name as Capability][0];

eachDevice('opencl/device/spirv', (device) => {
  const isListed = (name: string): boolean =>
    (device.reported(listOf(name)).value as Value[]).includes(entryOf(name));

  check(
    'CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS',
    {
      rule: 'A device that takes SPIR-V lists the OpenCL.std instruction set.',
      spec: 'OpenCL_Env.html#common-properties',
      when: WHEN,
      covers: ['SPV-01'],
    },
    () => expect(device.reported('CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS')).to.include('OpenCL.std'),
  );

  for (const [id, anchor, covers, obligations] of REQUIRED) {
    const lines = Object.entries(obligations).map(
      ([feature, names]) => `With ${conditionInWords(feature)}: ${names.join(', ')}.`,
    );
    const rule = [`${TOKENS} and ${EXTENSIONS} list what the device must accept.`, ...lines].join('\n');
    check(
      `required/${id}`,
      { rule, titles: LACKING, spec: `OpenCL_Env.html#${anchor}`, when: WHEN, covers: [covers] },
      () => {
        const due = Object.entries(obligations).flatMap(([feature, names]) =>
          names.map((name) => ({ name, feature })),
        );
        return forEvery(due, ({ name, feature }) => {
          device.needs(feature);
          if (isListed(name)) return;
          const mended = device.reported(listOf(name)).expecting({ includes: [entryOf(name)] });
          return failOnFeatures(device, `${listOf(name)} must list ${name}`, feature, [mended]);
        });
      },
    );
  }

  const rule = `For each capability in ${TOKENS}, the device lists a SPIR-V version or extension that has it.`;
  const titles = { 'wrong-value': `${TOKENS} lists capabilities without their SPIR-V extension or version` };
  check(`enabled/${TOKENS}`, { rule, titles, spec: TOKENS, when: WHEN, covers: ['SPV-07'] }, () => {
    const isThere = (source: string): unknown =>
      isExtension(source) ? isListed(source) : device.has(source);
    return forEvery(Object.entries(CAPABILITIES), ([name, [token, ...sources]]) => {
      if (sources.length === 0 || !isListed(name) || sources.some(isThere)) return;
      const includes = sources.filter(isExtension).slice(0, 1);
      fail(
        `${TOKENS} has ${name}, which no listed SPIR-V version or extension has`,
        device.reported(TOKENS).expecting({ excludes: [token] }),
        includes.length > 0
          ? device.reported(EXTENSIONS).expecting({ includes })
          : device.reported(EXTENSIONS),
        device.reported('CL_DEVICE_IL_VERSION'),
      );
    });
  });
});
