// RUN: %{run} %s
// CL_DEVICE_OPENCL_C_FEATURES against the other answers. Whether the compiler agrees is checked with programs.
import { check, eachDevice } from 'infocheck';
import { checkEquivalences, checkImplications, type Implication } from '../support/implications.ts';
import { expectNone, repeatedIn } from '../support/reported.ts';

const LIST = 'CL_DEVICE_OPENCL_C_FEATURES';
const HAS_LIST = 'opencl-3.0+ && compiler';
const macro = (name: string): string => `__opencl_c_${name}`;

type Agreement = [feature: string, answer: string, covers: string, advisory?: string];

/** A macro for atomics speaks for fences too, so where fences fall short it is not clearly due. */
const atomics = (feature: string, ability: string, covers: string): Agreement => [
  feature,
  `atomic-${ability}`,
  covers,
  `atomic-${ability} && !fence-${ability}`,
];

const CORE: Agreement[] = [
  ['images', 'images', 'FEAT-01'],
  ['fp64', 'doubles', 'FEAT-02'],
  ['int64', 'int64', 'FEAT-03 EXT-16'],
  ['3d_image_writes', 'cl_khr_3d_image_writes', 'FEAT-04'],
  ['read_write_images', 'read-write-images', 'FEAT-05'],
  ['atomic_order_acq_rel', 'atomic-acq-rel', 'FEAT-06'],
  atomics('atomic_order_seq_cst', 'seq-cst', 'FEAT-07'),
  atomics('atomic_scope_device', 'scope-device', 'FEAT-08'),
  atomics('atomic_scope_all_devices', 'scope-all-devices', 'FEAT-09'),
  ['device_enqueue', 'device-queues', 'FEAT-10'],
  ['generic_address_space', 'generic-address-space', 'FEAT-11'],
  ['pipes', 'pipes', 'FEAT-12'],
  ['program_scope_global_variables', 'global-variables', 'FEAT-13'],
  ['subgroups', 'sub-groups', 'FEAT-14'],
  ['work_group_collective_functions', 'collective-functions', 'FEAT-15'],
];

const OF_EXTENSIONS: Agreement[] = [
  ['integer_dot_product_input_4x8bit', 'dot-product-4x8', 'FEAT-16'],
  ['integer_dot_product_input_4x8bit_packed', 'dot-product-4x8-packed', 'FEAT-16'],
  ['ext_image_unorm_int_2_101010', 'cl_ext_image_unorm_int_2_101010', 'FEAT-17'],
  // The text demands these three of "OpenCL 3.0 devices", and says nothing of later ones.
  ['kernel_clock_scope_device', 'device-clock', 'FEAT-18', 'opencl-3.1+'],
  ['kernel_clock_scope_work_group', 'work-group-clock', 'FEAT-18', 'opencl-3.1+'],
  ['kernel_clock_scope_sub_group', 'sub-group-clock', 'FEAT-18', 'opencl-3.1+'],
];

const need = (
  feature: string,
  needs: string[],
  covers: string,
  spec = 'OpenCL_C.html#features',
): Implication => ({
  id: macro(feature.replace('_{{.*}}', '')),
  given: macro(feature),
  needs,
  spec,
  covers: [covers],
});
const MEMORY_MODEL = 'opencl-3.0-backwards-compatibility';
const OPENCL_C_2 = [
  ...['atomic_order_acq_rel', 'atomic_order_seq_cst', 'atomic_scope_device', 'atomic_scope_all_devices'],
  ...[
    'device_enqueue',
    'generic_address_space',
    'pipes',
    'program_scope_global_variables',
    'work_group_collective_functions',
  ],
];
const COMPATIBLE = { spec: 'CL_DEVICE_OPENCL_C_VERSION', covers: ['DEV-24'] };

const IMPLICATIONS: Implication[] = [
  need('3d_image_writes', [macro('images')], 'FEAT-21'),
  need('read_write_images', [macro('images')], 'FEAT-21'),
  need(
    'device_enqueue',
    [macro('generic_address_space'), macro('program_scope_global_variables')],
    'FEAT-22',
  ),
  need('pipes', [macro('generic_address_space')], 'FEAT-23'),
  need('atomic_order_seq_cst', ['fence-seq-cst'], 'FEAT-25', MEMORY_MODEL),
  need('atomic_scope_device', ['fence-scope-device'], 'FEAT-25', MEMORY_MODEL),
  need('atomic_scope_all_devices', ['fence-scope-all-devices'], 'FEAT-25', MEMORY_MODEL),
  need('ext_fp16_{{.*}}', ['cl_khr_fp16'], 'FEAT-26', 'cl_ext_float_atomics'),
  need('ext_fp64_{{.*}}', [macro('fp64')], 'FEAT-27', 'cl_ext_float_atomics'),
  {
    id: '64-bit-addresses',
    given: '64-bit-addresses',
    needs: [macro('int64')],
    spec: 'OpenCL_C.html#features',
    covers: ['FEAT-24'],
  },
  {
    id: 'cl_ext_image_unsigned_10x6_12x4_14x2',
    given: 'cl_ext_image_unsigned_10x6_12x4_14x2',
    needs: [macro('ext_image_unsigned_10x6_12x4_14x2')],
    spec: 'OpenCL_C.html#features',
    covers: ['FEAT-28'],
  },
  {
    id: 'CL_DEVICE_OPENCL_C_VERSION/2.0',
    given: 'opencl-c-2.0+',
    needs: OPENCL_C_2.map(macro),
    ...COMPATIBLE,
  },
  {
    id: 'CL_DEVICE_OPENCL_C_VERSION/2.0-images',
    given: 'opencl-c-2.0+ && images',
    needs: ['3d_image_writes', 'read_write_images'].map(macro),
    ...COMPATIBLE,
  },
  // No program in OpenCL C 2.0 can do without these two parts of the language.
  {
    id: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS/2.0',
    given: 'lists-opencl-c-2.0',
    needs: ['generic-address-space', 'global-variables'],
    spec: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS',
    covers: ['DEV-29'],
  },
  // Whether "all optional features" takes in those that were optional before OpenCL C 3.0 is disputed.
  {
    id: 'CL_DEVICE_OPENCL_C_VERSION/3.0',
    given: 'opencl-c-3.0+',
    needs: ['images', 'fp64', 'int64', 'subgroups'].map(macro),
    advisory: true,
    ...COMPATIBLE,
  },
];

eachDevice('opencl/device/listed', (device) =>
  checkEquivalences(
    device,
    [...CORE, ...OF_EXTENSIONS].map(([feature, other, covers, advisory]) => ({
      id: macro(feature),
      one: macro(feature),
      other,
      when: HAS_LIST,
      advisory,
      spec: LIST,
      covers: [...covers.split(' '), 'FEAT-19'],
    })),
  ),
);

eachDevice('opencl/device/needs', (device) =>
  checkImplications(
    device,
    IMPLICATIONS.map((row) => ({ ...row, when: HAS_LIST })),
  ),
);

eachDevice('opencl/device', (device) => {
  const common = { spec: LIST, when: 'opencl-3.0+' };
  const core = CORE.map(([feature]) => macro(feature));
  check(
    `versions/${LIST}`,
    { ...common, rule: 'A feature that OpenCL C 3.0 brought has version 3.0.0.', covers: ['FEAT-20'] },
    () => {
      const listed = device.reported(LIST);
      const wrong = listed.value.filter(({ name, version }) => core.includes(name) && version !== '3.0.0');
      expectNone(
        wrong.map(({ name, version }) => `${name}:${version}`),
        `${LIST} must give version 3.0.0, but has`,
        listed,
      );
    },
  );
  check(
    `names/${LIST}`,
    { ...common, rule: 'Each entry is a feature macro, given once.', advisory: true },
    () => {
      const listed = device.reported(LIST);
      const names = listed.value.map(({ name }) => name);
      expectNone(repeatedIn(names), `${LIST} repeats`, listed);
      expectNone(
        names.filter((name) => !/^__opencl_c_\w+$/.test(name)),
        `${LIST} has names that do not start with __opencl_c_`,
        listed,
      );
    },
  );
});
