import { expect } from 'chai';
import { descriptors } from '../../runner/sycl/catalogue/tables.ts';
import { ASPECTS, EXTENSION_ASPECTS } from '../../runner/sycl/catalogue/descriptors.ts';
import type { Report, Status, Value } from '../../runner/report/model.ts';
import { replay, replayOne } from '../support/replay.ts';
import { wasJudged } from '../support/skips.ts';
import { all, allows, base, breaks, breaksAll, eachEvidence, fails, gives, has, other } from './edits.ts';
import { outcome, says, seen, startUp, throws, values, type Edit } from './edits.ts';
import { plantInFunctions } from './function-rules.ts';

const withImages = has('image', true);
const onLevelZero = startUp({ backend: 'ext_oneapi_level_zero' });
const withExtensionAspects = (value: boolean) =>
  all(...Object.keys(EXTENSION_ASPECTS).map((aspect) => has(aspect, value)));
const withKhrQueries = startUp({ macros: { SYCL_KHR_MAX_WORK_GROUP_QUERIES: 1 } });
const withBuiltInKernel = all(values({ built_in_kernel_ids: ['one'] }), says('built-in-kernel/make', true));
const REGISTERS = 'value/ext_codeplay_(max_registers|num_regs)';
const withRevision12 = values({
  preferred_vector_width_long_long: 4,
  native_vector_width_long_long: 4,
  opencl_c_version: 'OpenCL C 3.0',
});
const byAffinity: Edit = (records) => {
  const { evidence } = records.device;
  for (const key of Object.keys(evidence).filter((one) => one.startsWith('equal-part/')))
    evidence[key.replace('equal', 'affinity')] = evidence[key];
  all(
    values({ partition_properties: ['partition_by_affinity_domain'], partition_affinity_domains: ['numa'] }),
    says('affinity-part/device::partition_type_property', 'partition_by_affinity_domain'),
    says('affinity-part/device::partition_type_affinity_domain', 'numa'),
  )(records);
};

describe('SYCL rules on edited recordings', () => {
  it('cover at least 109 descriptors, and 19 aspects', () => {
    const standard = descriptors.filter(({ extension }) => !extension);
    expect(
      new Set(standard.map(({ object, name }) => `${object}::${name.replace(/<.*/, '')}`)).size,
    ).to.be.at.least(109);
    expect(ASPECTS).to.have.length(19);
  });

  describe('types', () => {
    breaksAll(
      'another return_type',
      '/type/',
      eachEvidence(/\/type\(/, () => ({ value: { declared: ['char'], returned: ['char'] } })),
    );
    const type = 'device/type(device::vendor_id)';
    breaks(
      'device/type/vendor_id',
      'returns long',
      says(type, { declared: ['std::uint32_t'], returned: ['long'] }),
    );
    breaks('device/type/vendor_id', 'not declared', outcome(type, { absent: true }));
    gives(
      'UNSUPPORTED',
      'device/value/vendor_id',
      'does not declare',
      outcome(type, { absent: true }),
      ({ device }) => fails(device, 'vendor_id', 'not declared'),
    );
    gives(
      'UNSUPPORTED',
      'profiling/value/command_end',
      'does not declare',
      outcome('device/type(event_profiling::command_end)', { absent: true }),
      eachEvidence(/\/event_profiling::command_end/, () => ({ absent: true })),
    );
    gives(
      'UNSUPPORTED',
      'device/type/reference_count',
      'no part of SYCL',
      outcome('device/type(device::reference_count)', { absent: true }),
    );
  });

  describe('values', () => {
    const refusing: Edit = (records) => {
      withExtensionAspects(true)(records);
      eachEvidence(/^(?!device\/|platform\/).*\/\w+::/, () => ({ thrown: 'errc::runtime' }))(records);
      for (const record of Object.values(records))
        for (const { name } of descriptors.filter(
          (one) => one.object === record.kind && one.name !== 'device_type',
        ))
          fails(record, name, 'errc::runtime');
      records.device.values.device_type = 'all';
    };
    breaksAll(
      'an exception in place of any value',
      `/(?!${REGISTERS})value/(${[...new Set(descriptors.map(({ name }) => name))].join('|')})$`,
      refusing,
    );
    breaksAll(
      'an exception in place of a count of registers',
      REGISTERS,
      all(
        refusing,
        startUp({ backend: 'ext_oneapi_cuda' }),
        throws('kernel/kernel_device_specific::ext_codeplay_num_regs'),
      ),
    );

    const minimums = {
      max_compute_units: 1,
      max_work_item_dimensions: 3,
      max_work_group_size: 1,
      max_num_sub_groups: 1,
      max_read_image_args: 128,
      max_write_image_args: 8,
      image2d_max_width: 8192,
      image2d_max_height: 8192,
      image3d_max_width: 2048,
      image3d_max_height: 2048,
      image3d_max_depth: 2048,
      image_max_buffer_size: 65536,
      max_samplers: 16,
      max_parameter_size: 1024,
      max_constant_buffer_size: 65536,
      max_constant_args: 8,
      local_mem_size: 32768,
    };
    const short = Object.fromEntries(Object.entries(minimums).map(([name, least]) => [name, least - 1]));
    const statuses = async (edit: Edit) => {
      const { results } = await replay(base, edit, `device/value/(${Object.keys(minimums).join('|')})$`);
      return results.map(({ status }) => status);
    };
    it('passes each minimum, and fails one below it', async () => {
      expect(await statuses(all(withImages, values(minimums)))).to.eql(Array(17).fill('PASS'));
      expect(await statuses(all(withImages, values(short)))).to.eql(Array(17).fill('FAIL'));
    });
    it('holds a custom device without images to three of them', async () => {
      const found = await statuses(values({ ...short, device_type: 'custom' }));
      expect(found.filter((status) => status === 'FAIL')).to.have.length(3);
    });

    const illegal: [name: string, value: Value, message: string, status?: Status, more?: Edit][] = [
      ['address_bits', 48, 'one of 32, 64'],
      ['vendor_id', -1, 'expected a std::uint32_t'],
      ['max_work_item_sizes<2>', [8, 0], 'at least 1'],
      ['mem_base_addr_align', 8, 'at least 1024', 'WARN'],
      ['native_vector_width_half', 8, 'without aspect::fp16', 'FAIL', has('fp16', false)],
      ['preferred_vector_width_double', 1, 'without aspect::fp64', 'FAIL', has('fp64', false)],
      ['half_fp_config', ['fma'], 'empty', 'FAIL', has('fp16', false)],
      ['double_fp_config', ['fma'], 'empty', 'FAIL', has('fp64', false)],
      ['double_fp_config', ['fma'], 'round_to_zero'],
      ['single_fp_config', ['inf_nan'], 'round_to_nearest'],
      [
        'single_fp_config',
        ['inf_nan', 'round_to_nearest', '0x400'],
        'holds 0x400, which no known extension defines',
        'WARN',
      ],
      ['local_mem_type', 'none', 'one of local, global'],
      ['atomic_memory_order_capabilities', ['relaxed', 'acquire'], 'acq_rel'],
      ['atomic_memory_order_capabilities', ['relaxed', 'seq_cst'], 'acq_rel'],
      ['atomic_fence_order_capabilities', ['relaxed'], 'acquire'],
      ['atomic_memory_scope_capabilities', ['sub_group', 'work_group', 'system'], 'with device'],
      ['atomic_fence_scope_capabilities', ['sub_group', 'work_group'], 'work_item'],
      ['execution_capabilities', [], 'exec_kernel'],
      ['is_endian_little', false, 'byte order'],
      ['profile', 'FULL', 'FULL_PROFILE'],
      ['extensions', ['cl_a cl_b'], 'space'],
      ['built_in_kernels', [''], 'none empty'],
      ['printf_buffer_size', 1024, 'at least 1048576', 'WARN'],
    ];
    for (const [name, value, message, status = 'FAIL', more = all()] of illegal)
      gives(status, `device/value/${name}`, message, values({ [name]: value }), more);
    allows('device/value/global_mem_size', values({ global_mem_size: '18446744073709551615' }));
    gives('UNRESOLVED', 'device/value/name', 'memory_allocation', ({ device }) =>
      fails(device, 'name', 'errc::memory_allocation'),
    );
  });

  describe('what documents state, and what they leave open', () => {
    const refuses =
      (name: string): Edit =>
      ({ device }) =>
        fails(device, name, 'errc::runtime');
    for (const name of ['ext_oneapi_architecture', 'ext_oneapi_matrix_combinations'])
      breaks(`device/value/${name}`, 'it must return', refuses(name));
    const pitch = 'ext_oneapi_image_row_pitch_align';
    breaks(
      `device/value/${pitch}`,
      'it must return',
      has('ext_oneapi_bindless_images_2d_usm', true),
      refuses(pitch),
    );
    gives('UNSUPPORTED', `device/value/${pitch}`, '2d_usm', has('ext_oneapi_bindless_images', true));
    gives(
      'WARN',
      'device/value/ext_oneapi_matrix_combinations',
      'ext_intel_matrix',
      has('ext_intel_matrix', true),
    );
    gives('WARN', 'kernel/value/ext_oneapi_num_sub_groups', 'is 128; expected 1');
    allows(
      'kernel/value/ext_oneapi_num_sub_groups',
      eachEvidence(/kernel\/\w+::ext_oneapi_num_sub_groups/, () => ({ value: 1 })),
    );
  });

  describe('revisions', () => {
    const judged = async (revision: string, id: string) => {
      const report: Report = { ...base, selection: { params: { 'sycl-revision': revision } } };
      return (await replayOne(report, `sycl/device/${id}`)).status;
    };
    for (const [revision, scope, longLong] of [
      ['any', 'PASS', 'WARN'],
      ['11', 'PASS', 'UNSUPPORTED'],
      ['12', 'FAIL', 'FAIL'],
    ]) {
      it(`${revision}: work_item is ${scope}, and no long long is ${longLong}`, async () => {
        expect(await judged(revision!, 'value/atomic_memory_scope_capabilities')).to.equal(scope);
        expect(await judged(revision!, 'type/native_vector_width_long_long')).to.equal(longLong);
      });
    }
  });

  describe('exceptions', () => {
    breaksAll(
      'a value in place of any exception',
      '/throws/(?!incompatible|get_kernel_bundle)',
      all(
        onLevelZero,
        withExtensionAspects(false),
        values(
          Object.fromEntries(
            descriptors.filter((one) => one.object === 'device' && one.throws).map(({ name }) => [name, 1]),
          ),
        ),
        eachEvidence(
          /^event\/event_profiling|^kernel\/.*::(num_args|global_work_size|ext_intel_spill)/,
          () => ({
            value: 1,
          }),
        ),
      ),
    );
    breaks('device/throws/parent_device', 'threw errc::runtime; it must throw errc::invalid', ({ device }) =>
      fails(device, 'parent_device', 'errc::runtime'),
    );
    breaks('device/value/profile', 'it must return', ({ device }) =>
      fails(device, 'profile', 'errc::invalid'),
    );
    gives(
      'WARN',
      'kernel/throws/incompatible-device',
      'returned',
      startUp({ deviceCount: 2 }),
      says('foreign-kernel/make', true),
      ...descriptors
        .filter(({ object }) => object === 'kernel_device_specific')
        .map(({ name }) => says(`foreign-kernel/kernel_device_specific::${name}`, 1)),
    );
    allows('device/throws/profile', onLevelZero, ({ device }) => fails(device, 'profile', 'errc::invalid'));
  });

  describe('agreement with OpenCL', () => {
    breaksAll(
      'another answer to any query',
      '(platform|device|kernel)/opencl/',
      all(
        withRevision12,
        eachEvidence(/^opencl\/|\/opencl\(/, (value) => ({ value: other(value) })),
      ),
    );
    const both = (value: number) =>
      all(values({ local_mem_size: value }), says('opencl/CL_DEVICE_LOCAL_MEM_SIZE', value));
    breaks('device/value/local_mem_size', 'passes through from the OpenCL driver', both(1024));
    it('blames the runtime alone where the driver differs', async () => {
      const { message } = await replayOne(
        base,
        'sycl/device/value/local_mem_size',
        values({ local_mem_size: 1024 }),
      );
      expect(message).not.to.include('passes through');
    });
    breaks(
      'device/value/name',
      'fails too: CL_INVALID_VALUE',
      throws('opencl/CL_DEVICE_NAME', 'CL_INVALID_VALUE'),
      ({ device }) => fails(device, 'name', 'errc::runtime'),
    );
    breaks('device/opencl/version', 'CL_DEVICE_VERSION', values({ version: '1.0' }));
    breaks('device/opencl/device_type', 'CL_DEVICE_TYPE', values({ device_type: 'gpu' }));
    gives('WARN', 'device/opencl/name', 'CL_DEVICE_NAME', values({ name: 'another' }));
    const sizes = says('opencl/CL_DEVICE_MAX_WORK_ITEM_SIZES', [1024, 512, 64]);
    allows(
      'device/opencl/max_work_item_sizes<3>',
      sizes,
      values({ 'max_work_item_sizes<3>': [64, 512, 1024] }),
    );
    allows('device/opencl/max_work_item_sizes<2>', sizes, values({ 'max_work_item_sizes<2>': [512, 1024] }));
    gives(
      'WARN',
      'device/opencl/max_work_item_sizes<3>',
      '[1024, 512, 64]',
      sizes,
      values({ 'max_work_item_sizes<3>': [1024, 512, 64] }),
    );
    allows(
      'device/opencl/max_num_sub_groups',
      says('opencl/CL_DEVICE_MAX_NUM_SUB_GROUPS', 0),
      values({ max_num_sub_groups: 1 }),
    );
    allows(
      'device/opencl/extensions',
      ({ device }) => void (device.values.extensions as Value[]).push('ur_own'),
    );
    gives(
      'UNSUPPORTED',
      'device/opencl/max_samplers',
      'image-limits',
      values({ max_read_image_args: 0, max_samplers: 0 }),
    );
  });

  describe('aspects', () => {
    const flipped = eachEvidence(/^(device|platform)\/has\(/, (value) => ({ value: !value }));
    breaksAll(
      'the opposite of any has()',
      'aspect/\\w+(/(device_type|is_\\w+|image_support|queue_profiling|malloc))?$|(fp\\d+|atomic64)/opencl|made/profiling-queue',
      flipped,
    );
    breaks('device/aspect/fp16', 'not declared', outcome('device/has(fp16)', { absent: true }));
    breaks('device/aspect/online_linker/implies', 'online_compiler', has('online_compiler', false));
    breaks(
      'device/aspect/usm_atomic_host_allocations/implies',
      'usm_host',
      has('usm_host_allocations', false),
    );
    breaks(
      'device/aspect/usm_atomic_shared_allocations/implies',
      'usm_shared',
      has('usm_shared_allocations', false),
    );
    breaks('device/aspect/usm_host_allocations/malloc', 'it must return', throws('host-allocation/make'));
    gives(
      'WARN',
      'device/aspect/image/opencl',
      'IMAGE_SUPPORT',
      withImages,
      says('opencl/CL_DEVICE_IMAGE_SUPPORT', false),
    );
    gives(
      'WARN',
      'device/aspect/queue_profiling/opencl',
      'PROFILING_ENABLE',
      says('opencl/CL_DEVICE_QUEUE_PROPERTIES', []),
    );
  });

  describe('platforms and devices', () => {
    gives('CRASH', 'platform/starts', 'SIGSEGV', startUp({ death: { cause: 'crash', detail: 'SIGSEGV' } }));
    breaks('platform/extensions-need-a-device', 'expected []', startUp({ deviceCount: 0 }));
    breaks('device/relation/platform', 'another-platform', values({ platform: 'another-platform' }));
    breaks('device/relation/built_in_kernel_ids', 'length', values({ built_in_kernels: ['one'] }));
    breaks('device/relation/extensions', 'cl_khr_fp64', values({ extensions: [] }));
    breaks(
      'device/relation/partition_type_property',
      'no_partition',
      values({ partition_type_property: 'partition_equally' }),
    );
    breaks(
      'device/relation/partition_type_affinity_domain',
      'not_applicable',
      values({ partition_type_affinity_domain: 'numa' }),
    );
    breaks(
      'device/relation/partition_max_sub_devices',
      'at most',
      values({ partition_max_sub_devices: 9999 }),
    );
    breaks(
      'device/relation/partition_max_sub_devices',
      'at least 2',
      values({ partition_max_sub_devices: 1 }),
    );
    breaks(
      'device/relation/partition_affinity_domains',
      'domain',
      values({ partition_affinity_domains: ['numa'] }),
    );
  });

  describe('sub-devices', () => {
    const wrong = eachEvidence(/-part\/device::/, (value) => ({ value: other(value) }));
    breaksAll('another answer to anything', 'partition_(equally|by_counts)/(?!made)', wrong);
    breaksAll('another answer by affinity', 'affinity_domain/(?!made)', all(byAffinity, wrong));
    allows('sub-device/partition_by_affinity_domain/partition_type_affinity_domain', byAffinity);
    gives('WARN', 'sub-device/partition_equally/made', 'not listed', values({ partition_properties: [] }));
    gives(
      'UNRESOLVED',
      'sub-device/partition_equally/inherits',
      'could not be set up',
      throws('equal-part/make'),
    );
  });

  describe('other objects', () => {
    breaksAll(
      'an exception in place of any object',
      '/made',
      all(
        withBuiltInKernel,
        eachEvidence(/\/make$/, () => ({ thrown: 'errc::runtime' })),
      ),
    );
    breaks(
      'context/value/atomic_memory_order_capabilities',
      'seq_cst',
      values({ atomic_memory_order_capabilities: ['relaxed'] }),
    );
    it('keeps the recorded verdict where evidence is missing', async () => {
      const result = await replayOne(
        base,
        'sycl/kernel/value/num_args',
        ({ device }) => void delete device.evidence['interop-kernel/kernel::num_args'],
      );
      expect(result).to.include({ status: 'PASS', notJudgedAgain: true });
    });

    const kernel = (name: string, value: Value, object = 'kernel') =>
      says(`${object}/kernel_device_specific::${name}`, value);
    breaks('kernel/value/num_args', 'expected 2', says('interop-kernel/kernel::num_args', 3));
    breaks('kernel/value/work_group_size', 'max_work_group_size', kernel('work_group_size', 1 << 20));
    breaks(
      'kernel/value/preferred_work_group_size_multiple',
      'at most',
      kernel('preferred_work_group_size_multiple', 1 << 20),
    );
    breaks('kernel/value/max_num_sub_groups', 'at least 1', kernel('max_num_sub_groups', 0));
    breaks('kernel/value/compile_work_group_size', '[0, 0, 0]', kernel('compile_work_group_size', [1, 1, 1]));
    breaks('kernel/value/compile_num_sub_groups', 'expected 0', kernel('compile_num_sub_groups', 1));
    breaks('kernel/value/compile_sub_group_size', 'expected 0', kernel('compile_sub_group_size', 8));
    breaks(
      'kernel/required/compile_work_group_size',
      'a launch with the size that it reports threw errc::nd_range',
    );
    allows(
      'kernel/required/compile_work_group_size',
      kernel('compile_work_group_size', [1, 2, 4], 'sized-kernel'),
      says('sized-launch/make', true),
    );
    breaks(
      'kernel/required-by-opencl/compile_work_group_size',
      '[1, 2, 4]',
      kernel('compile_work_group_size', [0, 0, 0], 'sized-interop-kernel'),
    );
  });

  describe('extensions', () => {
    const type = (name: string) => `device/type(device::${name})`;
    gives(
      'UNSUPPORTED',
      'device/type/khr_max_work_group_range_size',
      'needs SYCL_KHR_MAX_WORK_GROUP_QUERIES',
    );
    breaks('device/type/khr_max_work_group_range_size', 'although the implementation has', withKhrQueries);
    breaks(
      'device/value/khr_max_work_group_range<2>',
      'each at least 1',
      withKhrQueries,
      values({ 'khr_max_work_group_range<2>': [1, 0] }),
    );
    gives('WARN', 'device/type/ext_intel_luid', 'SYCL_EXT_INTEL_DEVICE_INFO is not 8 or more');
    breaks('device/type/ext_intel_uuid', 'not declared', outcome(type('ext_intel_uuid'), { absent: true }));
    gives(
      'WARN',
      'device/type/ext_oneapi_composite_device',
      'not declared',
      outcome(type('ext_oneapi_composite_device'), { absent: true }),
    );
    breaks('device/value/ext_intel_fan_speed', 'it must return', has('ext_intel_fan_speed', true));
    breaks(
      'device/value/ext_intel_fan_speed',
      'at most 100',
      has('ext_intel_fan_speed', true),
      values({ ext_intel_fan_speed: 101 }),
    );
    breaks(
      'device/throws/ext_intel_uuid',
      'it must throw errc::feature_not_supported',
      has('ext_intel_device_info_uuid', false),
    );
    breaks(
      'device/aspect/ext_intel_pci_address',
      'not declared',
      outcome('device/has(ext_intel_pci_address)', { absent: true }),
    );
    gives(
      'UNSUPPORTED',
      'device/aspect/ext_oneapi_graph',
      'no part of SYCL',
      outcome('device/has(ext_oneapi_graph)', { absent: true }),
    );
    breaks('queue/khr_empty', 'expected true', says('finished-queue/khr_empty()', false));
    allows('queue/khr_empty', says('finished-queue/khr_empty()', true));
    breaks('context/khr_get_default_context', 'device', says('default-context/context::devices', []));
    breaksAll(
      'an exception from a built-in kernel',
      'kernel/built-in/',
      all(
        withBuiltInKernel,
        throws('built-in-kernel/kernel::num_args'),
        throws('built-in-kernel/kernel_device_specific::global_work_size'),
      ),
    );
  });

  describe('backends', () => {
    breaksAll(
      'no get_backend',
      'backend/get_backend/',
      eachEvidence(/get_backend\(\)/, () => ({ absent: true })),
    );
    breaks('backend/get_backend/queue', 'cuda', says('queue/get_backend()', 'cuda'));
    breaksAll(
      'no get_backend_info',
      'get_backend_info/\\w+$',
      eachEvidence(/declares-/, () => ({ value: false })),
    );
    breaksAll("another backend's answers", 'get_backend_info/\\w+::', onLevelZero);
  });

  describe('functions', plantInFunctions);

  describe('all of them', () => {
    it('have been seen to fail, unless they are newer than the recording', async () => {
      const recorded = new Set(base.results.map(({ id }) => id));
      const { results } = await replay(base);
      const ids = results.filter(wasJudged).map(({ id }) => id);
      expect(ids.filter((id) => recorded.has(id) && !seen.has(id))).to.eql([]);
    });
  });
});
