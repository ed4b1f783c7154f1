// RUN: %{run} %s
// The SPIR-V that a device lists, against what its version, features and extensions oblige it to accept.
import { check, conditionInWords, eachDevice, expect, unsupported } from 'infocheck';
import type { QueryName, Value } from 'infocheck';
import { expectNone } from '../support/lists.ts';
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
      async () => {
        const due = Object.entries(obligations).filter(([feature]) => device.has(feature));
        if (due.length === 0) unsupported('none of its features is there');
        const unmet = due.filter(([, names]) => !names.every(isListed));
        if (unmet.length === 0) return;
        const lacking = unmet.flatMap(([, names]) => names).filter((name) => !isListed(name));
        const lists = [...new Set(lacking.map(listOf))];
        const message = `${lists.join(' or ')} must list ${lacking.join(', ')}`;
        const evidence = lists.map((list) =>
          lists.length > 1
            ? device.reported(list)
            : device.reported(list).expecting({ includes: lacking.map(entryOf) }),
        );
        await failOnFeatures(device, message, unmet.map(([feature]) => feature).join(' || '), evidence);
      },
    );
  }

  const rule = `For each capability in ${TOKENS}, the device lists a SPIR-V version or extension that has it.`;
  const titles = { 'wrong-value': `${TOKENS} lists capabilities without their SPIR-V extension or version` };
  check(`enabled/${TOKENS}`, { rule, titles, spec: TOKENS, when: WHEN, covers: ['SPV-07'] }, () => {
    const isThere = (source: string): unknown =>
      isExtension(source) ? isListed(source) : device.has(source);
    const unusable = Object.entries(CAPABILITIES).flatMap(([name, [, ...sources]]) =>
      sources.length > 0 && isListed(name) && !sources.some(isThere) ? name : [],
    );
    const extensions = unusable.flatMap((name) => CAPABILITIES[name as Capability].find(isExtension) ?? []);
    const evidence = [
      device.reported(TOKENS).expecting({ excludes: unusable.map(entryOf) }),
      extensions.length === unusable.length
        ? device.reported(EXTENSIONS).expecting({ includes: extensions })
        : device.reported(EXTENSIONS),
      device.reported('CL_DEVICE_IL_VERSION'),
    ];
    const message = `${TOKENS} has capabilities that no listed SPIR-V version or extension has`;
    expectNone(unusable, message, ...evidence);
  });
});
