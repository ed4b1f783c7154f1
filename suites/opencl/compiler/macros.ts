// RUN: %{run} %s
import {
  advise,
  check,
  eachDevice,
  forEvery,
  languageFeatures,
  queryNamed,
  show,
  unsupported,
} from 'infocheck';
import type { OpenclDevice, QueryName, Rule } from 'infocheck';
import {
  ABOVE_OPENCL_2_0,
  asMacroValue,
  defined,
  equals,
  expectAgreement,
  LANGUAGE_EXTENSIONS,
} from '../support/macros.ts';
import { lookUp, otherFeatures, type Claim, type Witness } from '../support/macros.ts';
import { built, setUp, showcase } from '../support/programs.ts';

/** A feature's query, with the flag that it must hold, or else the features that it must give; and its requirement. */
type Counterpart = [query: QueryName, condition: string, covers: string];

const ATOMICS = 'CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES';
const DOT_PRODUCT = 'CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES';
const CLOCK = 'CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR';
const COUNTERPARTS: Record<string, Counterpart> = {
  images: ['CL_DEVICE_IMAGE_SUPPORT', 'images', 'FEAT-01'],
  fp64: ['CL_DEVICE_DOUBLE_FP_CONFIG', 'doubles', 'FEAT-02'],
  int64: ['CL_DEVICE_PROFILE', 'int64', 'FEAT-03'],
  '3d_image_writes': ['CL_DEVICE_EXTENSIONS', 'cl_khr_3d_image_writes', 'FEAT-04'],
  read_write_images: ['CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', 'read-write-images', 'FEAT-05'],
  atomic_order_acq_rel: [ATOMICS, 'CL_DEVICE_ATOMIC_ORDER_ACQ_REL', 'FEAT-06'],
  atomic_order_seq_cst: [ATOMICS, 'CL_DEVICE_ATOMIC_ORDER_SEQ_CST', 'FEAT-07'],
  atomic_scope_device: [ATOMICS, 'CL_DEVICE_ATOMIC_SCOPE_DEVICE', 'FEAT-08'],
  atomic_scope_all_devices: [ATOMICS, 'CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES', 'FEAT-09'],
  device_enqueue: ['CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', 'device-queues', 'FEAT-10'],
  generic_address_space: ['CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT', 'generic-address-space', 'FEAT-11'],
  pipes: ['CL_DEVICE_PIPE_SUPPORT', 'pipes', 'FEAT-12'],
  program_scope_global_variables: ['CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE', 'global-variables', 'FEAT-13'],
  subgroups: ['CL_DEVICE_MAX_NUM_SUB_GROUPS', 'sub-groups', 'FEAT-14'],
  work_group_collective_functions: [
    'CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT',
    'CL_TRUE',
    'FEAT-15',
  ],
  integer_dot_product_input_4x8bit: [DOT_PRODUCT, 'CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT', 'FEAT-16'],
  integer_dot_product_input_4x8bit_packed: [
    DOT_PRODUCT,
    'CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED',
    'FEAT-16',
  ],
  ext_image_unorm_int_2_101010: ['CL_DEVICE_EXTENSIONS', 'cl_ext_image_unorm_int_2_101010', 'FEAT-17'],
  kernel_clock_scope_device: [CLOCK, 'CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR', 'FEAT-18'],
  kernel_clock_scope_work_group: [CLOCK, 'CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR', 'FEAT-18'],
  kernel_clock_scope_sub_group: [CLOCK, 'CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR', 'FEAT-18'],
  ext_image_unsigned_10x6_12x4_14x2: [
    'CL_DEVICE_EXTENSIONS',
    'cl_ext_image_unsigned_10x6_12x4_14x2',
    'FEAT-28',
  ],
};

const PREDEFINED = 'OpenCL_C.html#preprocessor-directives-and-macros';

/** `condition` is a constant that the answer must hold, or a feature that follows from it. */
function claimOf(device: OpenclDevice, query: QueryName, condition: string): Claim {
  if (device.has(queryNamed(query).when) === false) {
    const because = `the device lacks the extension that has ${query}`;
    return { holds: false, because, evidence: device.reported('CL_DEVICE_EXTENSIONS') };
  }
  const evidence = device.reported(query);
  const { value } = evidence;
  const holds = condition.startsWith('CL_')
    ? value === true || (Array.isArray(value) && (value as unknown[]).includes(condition))
    : (device.has(condition) ?? unsupported(`cannot tell whether ${condition} holds`));
  const isList = Array.isArray(value) && condition.startsWith('CL_');
  const isMembership = isList || /^(cl_|__opencl_c_)/.test(condition);
  const because = isMembership
    ? `${query} ${holds ? 'has' : 'lacks'} ${condition}`
    : `${query} is ${show(value)}`;
  return { holds, because, evidence };
}

eachDevice('opencl/compiler', (device) => {
  const agrees = async (witness: Witness, claim: Claim): Promise<void> => {
    if (device.has('opencl-1.1+') === undefined) unsupported('needs the version, which decides the language');
    const program = await built(device, showcase(device));
    expectAgreement(witness, await setUp(() => lookUp(device, program, witness.kernel)), claim);
  };
  const agreesWithList = (feature: string): Promise<void> =>
    agrees(defined(feature), claimOf(device, 'CL_DEVICE_OPENCL_C_FEATURES', feature));

  for (const extension of LANGUAGE_EXTENSIONS) {
    check(
      `macro/${extension}`,
      {
        rule: `The compiler defines ${extension} exactly when the device lists that extension.`,
        spec: 'OpenCL_C.html#preprocessor-directives-for-optional-extensions',
        when: 'compiler',
        covers: ['EXT-06'],
      },
      () => agrees(defined(extension), claimOf(device, 'CL_DEVICE_EXTENSIONS', extension)),
    );
  }

  const features = { spec: 'OpenCL_C.html#features', when: 'opencl-3.0+ && compiler' };
  for (const feature of languageFeatures) {
    const [query, condition = '', covers = []] = COUNTERPARTS[feature.replace('__opencl_c_', '')] ?? [];
    const rule = query
      ? `The compiler defines ${feature} exactly when CL_DEVICE_OPENCL_C_FEATURES lists it, and when ${query} says so.`
      : `The compiler defines ${feature} if CL_DEVICE_OPENCL_C_FEATURES lists it, and should not otherwise.`;
    check(`macro/${feature}`, { ...features, rule, covers: ['FEAT-19', covers].flat() }, () => {
      if (!query)
        return device.has(feature) ? agreesWithList(feature) : advise(() => agreesWithList(feature));
      const judgements = [
        () => agreesWithList(feature),
        () => agrees(defined(feature), claimOf(device, query, condition)),
      ];
      return forEvery(judgements, (judge) => judge());
    });
  }
  check(
    'macro/other-features',
    { ...features, rule: "The compiler defines each listed feature of a vendor's own.", covers: ['FEAT-19'] },
    () =>
      forEvery(otherFeatures(device), (name) =>
        agrees(defined(name), {
          holds: true,
          because: `CL_DEVICE_OPENCL_C_FEATURES has ${name}`,
          evidence: device.reported('CL_DEVICE_OPENCL_C_FEATURES'),
        }),
      ),
  );

  const follows = (macro: string, query: QueryName, condition: string, more: Partial<Rule>): void =>
    check(
      `macro/${macro}`,
      {
        rule: `The compiler defines ${macro} exactly when ${query} says so.`,
        spec: PREDEFINED,
        when: 'compiler',
        ...more,
      },
      () => agrees(defined(macro), claimOf(device, query, condition)),
    );
  follows('__ENDIAN_LITTLE__', 'CL_DEVICE_ENDIAN_LITTLE', 'CL_TRUE', { covers: ['DEV-43'] });
  follows('__IMAGE_SUPPORT__', 'CL_DEVICE_IMAGE_SUPPORT', 'CL_TRUE', { covers: ['DEV-44'] });
  // The unified specification no longer names this macro.
  follows('__EMBEDDED_PROFILE__', 'CL_DEVICE_PROFILE', 'embedded-profile', {
    spec: 'opencl-embedded-profile',
    advisory: 'opencl-2.1+',
  });

  check(
    'macro/__OPENCL_VERSION__',
    {
      rule: "__OPENCL_VERSION__ is the device's version; after OpenCL 2.0, any number above 200.",
      spec: PREDEFINED,
      when: 'compiler',
    },
    () => {
      const evidence = device.reported('CL_DEVICE_VERSION');
      const version = ['1.0', '1.1', '1.2', '2.0'].find((old) => device.has(`opencl-${old}`));
      if (!version && !device.has('opencl-2.1+')) unsupported('needs a known version');
      const witness = version ? equals('__OPENCL_VERSION__', asMacroValue(version)) : ABOVE_OPENCL_2_0;
      return agrees(witness, {
        holds: true,
        because: `CL_DEVICE_VERSION is ${show(evidence.value)}`,
        evidence,
      });
    },
  );
});
