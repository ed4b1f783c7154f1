// RUN: %{run} %s
// CL_DEVICE_OPENCL_C_FEATURES against the other answers. Whether the compiler agrees is checked with programs.
import { check, eachDevice, fail, forEvery, together } from 'infocheck';
import { expectEach, expectNoRepeats } from '../support/lists.ts';
import { checkEquivalence, checkImplications } from './support/implications.ts';
import type { Details, Implication } from './support/implications.ts';
import { CORE_FEATURES, COUNTERPARTS } from './support/language-features.ts';

const LIST = 'CL_DEVICE_OPENCL_C_FEATURES';
const HAS_LIST = 'opencl-3.0+ && compiler';
const macros = (names: string): string[] => names.split(/\s+/).map((name) => `__opencl_c_${name}`);

/** The specification ties these macros to atomics and to fences. The CTS asks only for atomics, so this is advice. */
const MEMORY_MODEL: Details = { spec: 'opencl-3.0-backwards-compatibility', advisory: true };
const floatAtomics = (id: string): Details => ({ id, spec: 'cl_ext_float_atomics' });
const ofQuery = (spec: string, title: string): Details => ({ id: `${spec}/${title}`, spec });
const [NAMED, ALL] = ['CL_DEVICE_OPENCL_C_VERSION', 'CL_DEVICE_OPENCL_C_ALL_VERSIONS'];
const OPENCL_C_2 =
  macros(`atomic_order_acq_rel atomic_order_seq_cst atomic_scope_device atomic_scope_all_devices
  device_enqueue generic_address_space pipes program_scope_global_variables work_group_collective_functions`);

const IMPLICATIONS: Implication[] = [
  ['__opencl_c_3d_image_writes', macros('images'), 'FEAT-21'],
  ['__opencl_c_read_write_images', macros('images'), 'FEAT-21'],
  ['__opencl_c_device_enqueue', macros('generic_address_space program_scope_global_variables'), 'FEAT-22'],
  ['__opencl_c_pipes', macros('generic_address_space'), 'FEAT-23'],
  ['__opencl_c_atomic_order_seq_cst', ['fence-seq-cst'], 'FEAT-25', MEMORY_MODEL],
  ['__opencl_c_atomic_scope_device', ['fence-scope-device'], 'FEAT-25', MEMORY_MODEL],
  ['__opencl_c_atomic_scope_all_devices', ['fence-scope-all-devices'], 'FEAT-25', MEMORY_MODEL],
  ['__opencl_c_ext_fp16_{{.*}}', ['cl_khr_fp16'], 'FEAT-26', floatAtomics('__opencl_c_ext_fp16')],
  ['__opencl_c_ext_fp64_{{.*}}', macros('fp64'), 'FEAT-27', floatAtomics('__opencl_c_ext_fp64')],
  ['64-bit-addresses', macros('int64'), 'FEAT-24'],
  ['cl_ext_image_unsigned_10x6_12x4_14x2', macros('ext_image_unsigned_10x6_12x4_14x2'), 'FEAT-28'],
  ['opencl-c-2.0+', OPENCL_C_2, 'DEV-24', ofQuery(NAMED, '2.0')],
  [
    'opencl-c-2.0+ && images',
    macros('3d_image_writes read_write_images'),
    'DEV-24',
    ofQuery(NAMED, '2.0-images'),
  ],
  // No program in OpenCL C 2.0 can do without these two parts of the language.
  ['lists-opencl-c-2.0', ['generic-address-space', 'global-variables'], 'DEV-29', ofQuery(ALL, '2.0')],
  // Whether "all optional features" takes in those that were optional before OpenCL C 3.0 is disputed.
  [
    'opencl-c-3.0+',
    macros('images fp64 int64 subgroups'),
    'DEV-24',
    { ...ofQuery(NAMED, '3.0'), advisory: true },
  ],
];

eachDevice('opencl/device/listed', (device) => {
  for (const [macro, [feature, requirements, advisory]] of Object.entries(COUNTERPARTS)) {
    const covers = [...requirements.split(' '), 'FEAT-19'];
    checkEquivalence(device, macro, feature, { when: HAS_LIST, advisory, spec: LIST, covers });
  }
});

eachDevice('opencl/device/needs', (device) =>
  checkImplications(device, { when: HAS_LIST, spec: 'OpenCL_C.html#features' }, IMPLICATIONS),
);

eachDevice('opencl/device', (device) => {
  const common = { spec: LIST, when: 'opencl-3.0+' };
  const rule = 'A feature that OpenCL C 3.0 brought has version 3.0.0.';
  const titles = { 'wrong-value': `${LIST} gives features another version than 3.0.0` };
  check(`versions/${LIST}`, { ...common, rule, titles, covers: ['FEAT-20'] }, () => {
    const listed = device.reported(LIST);
    const core = listed.value.filter(({ name }) => Object.hasOwn(CORE_FEATURES, name));
    if (core.length === 0) return;
    return forEvery(core, ({ name, version }) => {
      const mended = listed.expecting({ includes: [{ name, version: '3.0.0' }] });
      if (version !== '3.0.0') fail(`${LIST} must give version 3.0.0, but has: "${name}:${version}"`, mended);
    });
  });
  check(
    `names/${LIST}`,
    {
      ...common,
      rule: `Each name in ${LIST} should start with __opencl_c_, and appear once.`,
      advisory: true,
    },
    () => {
      const listed = device.reported(LIST);
      const names = listed.value.map(({ name }) => name);
      const malformed = `${LIST} has names that do not start with __opencl_c_`;
      return together({
        repeated: () => expectNoRepeats(names, `${LIST} repeats`, listed),
        malformed: () => expectEach(names, (name) => /^__opencl_c_\w+$/.test(name), malformed, listed),
      });
    },
  );
});
