/** Faults and legal oddities in the functions that take no descriptor. */
import { all, allows, breaks, breaksAll, gives, has, values, type Edit } from './edits.ts';

/** Changes the outcome of each call of the functions that match, or only of those whose key matches `where` too. */
const calls =
  (name: RegExp, change, where = /./): Edit =>
  (records) => {
    for (const { evidence } of Object.values(records))
      for (const [key, step] of Object.entries<{ call?: string; question?: string }>(evidence)) {
        const { call, question = '' } = step;
        if (question !== 'make' && name.test(call ?? question) && where.test(key))
          evidence[key] = { ...step, value: undefined, thrown: undefined, ...change(step) };
      }
  };

const answer = (name: RegExp, value, where?: RegExp) => calls(name, () => ({ value }), where);
const flip = (name: RegExp, where?: RegExp) => calls(name, ({ value }) => ({ value: !value }), where);
const raise = (name: RegExp, thrown: string, where?: RegExp) => calls(name, () => ({ thrown }), where);
const abort = (name: RegExp) =>
  calls(name, (step) => (step.thrown ? { death: { cause: 'crash', detail: 'SIGABRT' } } : step));

const ELSEWHERE = 'another-context';

/** The recorded implementation has these faults of its own. */
const noCustomDevice = answer(/get_devices\(device_type/, [], /custom/);
const wholeNames = answer(/has_extension/, false, /"(cl_khr_spirv_linkonce_od|l_khr_spirv_linkonce_odr)"/);
const rightPart = answer(
  /get_pointer_device/,
  'second-part',
  /\(malloc\(second-part, (?!.*host).*part\}\)\)$/,
);

const FAULTS: [id: string, message: string, ...edits: Edit[]][] = [
  ['platform/value/get_devices', '(gpu) is [device-0]', answer(/platform::get_devices/, ['device-0'])],
  ['platform/value/get_devices', '(automatic) is []', answer(/platform::get_devices/, [], /automatic/)],
  ['platform/value/get_platforms', 'platform-1', answer(/get_platforms/, ['platform', 'platform'])],
  ['platform/value/has_extension', 'the list has it', answer(/has_extension/, false)],
  ['device/value/has_extension', 'cl_no_such_extension', answer(/has_extension/, true)],
  ['device/value/get_platform', 'equal-part', answer(/device::get_platform/, 'another-platform', /part/)],
  ['device/value/is_cpu', 'has(aspect::cpu)', flip(/is_cpu/)],
  ['device/value/is_gpu', 'has(aspect::gpu)', flip(/is_gpu/)],
  ['device/value/is_accelerator', 'equal-part', flip(/is_accelerator/, /part/)],
  ['device/value/any_device_has_v', '<fp64> is false', answer(/any_device_has_v<fp64/, false)],
  ['device/value/all_devices_have_v', '<gpu> is true', answer(/all_devices_have_v<gpu/, true)],

  ['selection/value/get_devices', '(cpu) is []', answer(/device::get_devices/, [], /cpu/)],
  ['selection/value/aspect_selector', '{}, {fp64}', answer(/^device\(/, 'device-0', /\(\{\}, /)],
  ['selection/value/aspect_selector', 'cpu, image', answer(/^device\(/, 'device-0', /\(cpu, /)],
  ['selection/value/device', 'device() is another-device', answer(/^device\(\)/, 'another-device')],
  ['selection/value/device', 'no score is 0 or more', answer(/^device\(/, 'device-0', /rejecting/)],
  ['selection/value/platform', 'it must return', raise(/^platform\(/, 'errc::runtime', /only/)],
  ['selection/default/context', 'device-0', answer(/context::get_devices/, [])],
  ['selection/default/queue', 'another-device', answer(/queue::get_device/, 'another-device')],
  ['selection/default/event', 'cuda', answer(/event::get_backend/, 'cuda')],

  ['context/value/platform', 'another-platform', answer(/^context::platform/, 'another-platform')],
  ['context/value/devices', 'another-device', answer(/^context::devices/, ['device', 'another-device'])],
  ['context/value/get_platform', 'another-platform', answer(/context::get_platform/, 'another-platform')],
  ['context/value/get_devices', 'second-part', answer(/context::get_devices/, ['equal-part'], /second-part/)],

  ['queue/value/context', ELSEWHERE, answer(/^queue::context/, ELSEWHERE)],
  ['queue/value/device', 'second of two', answer(/^queue::device/, 'equal-part', /second-part/)],
  ['queue/value/get_context', 'after "move"', answer(/queue::get_context/, ELSEWHERE, /^move/)],
  ['queue/value/get_device', 'second of two', answer(/queue::get_device/, 'equal-part', /second-part/)],
  ['queue/value/is_in_order', 'in order', answer(/is_in_order/, false)],
  ['queue/value/has_property', 'enable_profiling', flip(/queue::has_property<enable/)],
  ['queue/value/get_property', 'errc::invalid', answer(/queue::get_property/, null)],
  ['queue/value/is_property_v', '<int> is true', answer(/is_property_v/, true)],
  ['queue/value/is_property_of_v', 'context> is true', answer(/is_property_of_v/, true)],
  ['queue/default-context', 'is false', answer(/operator==\(context/, false)],

  [
    'event/value/command_execution_status',
    'running',
    answer(/^event::command/, 'running', /^wait_for_queue/),
  ],
  ['event/unfinished/command_execution_status', 'held_task', answer(/status_of_held/, 'complete')],
  ['event/unfinished/command_execution_status', 'behind', answer(/status_behind/, 'running')],
  ['event/value/get_wait_list', 'right', answer(/wait_list_behind/, ['left'])],
  ['event/value/get_wait_list', 'indirect', answer(/wait_list_behind/, ['left', 'right', 'indirect'])],
  ['profiling/value/command_start', 'before command_submit', answer(/^event_profiling::command_start/, 1)],
  ['profiling/value/command_end', 'before command_start', answer(/^event_profiling::command_end/, 1)],
  ['profiling/advances/command_submit', 'no later', answer(/^event_profiling::command_submit/, 0)],

  ['kernel/value/get_backend', 'cuda', answer(/kernel::get_backend/, 'cuda')],
  ['kernel/value/get_context', ELSEWHERE, answer(/kernel::get_context/, ELSEWHERE)],
  ['kernel/value/get_kernel_bundle', 'has_kernel', flip(/has_kernel\(/, /^kernel\./)],
  ['kernel/value/get_name', 'null pointer', answer(/get_name/, null)],
  ['kernel/value/get_kernel_id', 'is true', answer(/operator==\(kernel_id/, true)],
  ['kernel/value/get_kernel_ids', 'is 2', answer(/^count\(/, 2)],
  ['kernel/value/is_compatible', 'aspect-gpu', answer(/is_compatible/, true, /GpuKernel/)],
  ['kernel/value/is_compatible', 'aspect-fp64', has('fp64', false)],

  ['bundle/value/has_kernel_bundle', 'lacks aspect::online_compiler', has('online_compiler', false)],
  ['bundle/value/has_kernel_bundle', 'GpuKernel', answer(/has_kernel_bundle/, true, /GpuKernel/)],
  ['bundle/value/has_kernel_bundle', 'errc::invalid', answer(/has_kernel_bundle/, false, /context, \{\}/)],
  ['bundle/throws/get_kernel_bundle', 'HugeKernel', answer(/^get_kernel_bundle/, null, /HugeKernel/)],
  ['bundle/value/get_backend', 'cuda', answer(/>::get_backend/, 'cuda')],
  ['bundle/value/get_context', ELSEWHERE, answer(/>::get_context/, ELSEWHERE, /^link/)],
  ['bundle/value/get_devices', 'twice', answer(/>::get_devices/, ['device', 'device'], /device, device/)],
  ['bundle/value/empty', 'of no image', answer(/::empty/, false)],
  ['bundle/value/has_kernel', 'GpuKernel', answer(/>::has_kernel\(kernel_id, device/, true, /GpuKernel/)],
  ['bundle/value/get_kernel_ids', 'is 2', answer(/^count\(/, 2)],
  ['bundle/value/get_kernel', 'errc::invalid', answer(/>::get_kernel\(/, null, /no_image/)],
  ['bundle/value/contains_specialization_constants', 'is false', answer(/::contains_spec/, false)],
  ['bundle/value/native_specialization_constant', 'is true', answer(/::native_spec/, true)],
  ['bundle/value/has_specialization_constant', 'UnusedConstant', answer(/::has_spec/, true)],
  ['bundle/value/get_specialization_constant', 'expected 70', answer(/::get_spec.*<Used/, 7)],
  ['bundle/images/begin', 'does not compile', calls(/count_images/, () => ({ absent: true }))],
  ['bundle/images/has_kernel', 'any_image', answer(/any_image/, false)],

  ['usm/value/get_pointer_type', 'last byte', answer(/get_pointer_type/, 'unknown', /last_byte/)],
  ['usm/value/get_pointer_type', 'heap-pointer', answer(/get_pointer_type/, 'host', /heap/)],
  ['usm/value/get_pointer_device', 'null-pointer', answer(/get_pointer_device/, 'device', /null/)],

  ['exception/value/code', 'errc::runtime', answer(/exception::code/, 'errc::runtime')],
  ['exception/value/category', 'generic', answer(/exception::category/, 'sycl')],
  ['exception/value/what', 'lacks "a-string"', answer(/exception::what/, 'an error')],
  ['exception/value/has_context', 'is false', answer(/has_context/, false)],
  ['exception/value/get_context', 'errc::invalid', raise(/exception::get_context/, 'std::exception')],
  ['exception/value/sycl_category', 'generic', answer(/sycl_category/, 'generic')],
  ['exception/value/make_error_code', 'errc::runtime', answer(/^make_error_code/, 'errc::runtime')],
  ['exception/value/size', 'count_errors', answer(/exception_list::size/, 0)],

  ['identity/value/operator==', 'is true', answer(/operator==\(queue/, true)],
  ['identity/value/operator!=', 'is true', answer(/operator!=\(event/, true)],
  ['identity/value/hash', 'is false', answer(/have_one_hash\(device_image/, false)],
];

const notJudged = (reason: string) => () => ({ thrown: 'std::exception', message: `not judged: ${reason}` });

const LEGAL: [id: string, ...edits: Edit[]][] = [
  ['platform/value/get_devices', noCustomDevice],
  ['selection/value/get_devices', noCustomDevice],
  ['platform/value/has_extension', wholeNames],
  ['device/value/has_extension', wholeNames],
  ['usm/value/get_pointer_device', rightPart],
  // The traits may allow for devices that are not there.
  ['device/value/any_device_has_v', answer(/any_device_has_v/, true)],
  ['device/value/all_devices_have_v', answer(/all_devices_have_v/, false)],
  ['selection/value/device', raise(/^device\(/, 'errc::platform', /rejecting/)],
  ['event/unfinished/command_execution_status', answer(/status_of_held/, 'submitted')],
  ['event/unfinished/command_execution_status', answer(/status_of_held/, 'running')],
  ['event/value/get_wait_list', answer(/wait_list_behind/, ['other', 'right', 'left'])],
  ['event/value/get_wait_list', answer(/wait_list_behind/, [], /in-order/)],
  ['profiling/nanoseconds/command_end', answer(/percent_of/, 90)],
  // Kernels need not exist in any state but the executable one, and constants may be emulated.
  [
    'bundle/value/has_kernel_bundle',
    calls(/has_kernel_bundle<.*(input|object)/, ({ thrown }) => ({ thrown, value: false })),
  ],
  ['bundle/value/native_specialization_constant', answer(/::native_spec/, false)],
  [
    'exception/value/what',
    calls(/exception::what/, ({ value }) => ({ value: `SYCL: ${value} (see the log)` })),
  ],
];

export function plantInFunctions() {
  describe('with a fault', () => {
    for (const [id, message, ...edits] of FAULTS) breaks(id, message, ...edits);
    gives('CRASH', 'queue/value/get_property', 'SIGABRT', abort(/queue::get_property/));
    gives('WARN', 'context/value/has_property', 'is true', flip(/context::has_property/));
    gives('WARN', 'context/value/get_property', 'errc::invalid', answer(/context::get_property/, null));
    gives(
      'WARN',
      'context/value/devices',
      'made of 1',
      answer(/^context::devices/, ['device', 'device-1'], /^context\(device\)/),
    );
    gives('WARN', 'exception/value/make_error_code', 'message_of', answer(/message_of/, ''));
    breaksAll(
      'a selector that chooses another device',
      'value/\\w+_selector',
      answer(/^device\(/, 'another-device'),
    );
    breaksAll('times in microseconds', '/nanoseconds/', answer(/percent_of/, 0));
    breaksAll('times in ticks of a faster clock', '/nanoseconds/', answer(/percent_of/, 240));
    const signature = (value) => calls(/^type\(queue::is_in_order/, () => ({ value }));
    breaks('queue/type/is_in_order', 'returns int', signature({ returned: ['int'] }));
    breaks(
      'queue/type/get_backend',
      'not noexcept',
      calls(/^type\(/, ({ value }) => ({ value: { ...value, isNoexcept: false } })),
    );
  });

  describe('with a legal oddity', () => {
    for (const [id, ...edits] of LEGAL) allows(id, ...edits);
    const coarse = values({ profiling_timer_resolution: 10_000_000 });
    const stopped = answer(/^event_profiling::command_submit|percent_of/, 0);
    gives('UNSUPPORTED', 'profiling/advances/command_submit', 'too coarse', all(coarse, stopped));
    gives('UNSUPPORTED', 'profiling/nanoseconds/command_submit', 'too coarse', all(coarse, stopped));
    gives(
      'UNSUPPORTED',
      'profiling/nanoseconds/command_end',
      'too busy',
      calls(/percent_of/, notJudged('too busy')),
    );
    gives(
      'UNSUPPORTED',
      'event/unfinished/command_execution_status',
      'at once',
      calls(/held_task/, notJudged('tasks run at once')),
    );
  });
}
