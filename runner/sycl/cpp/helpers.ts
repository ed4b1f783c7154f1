/** The functions that make objects or bring them into a state, and those that ask while a state lasts. */
import { declared, expanded, expandedEntries } from '../catalogue/functions.ts';
import type { SyclFunction } from '../catalogue/model.ts';
import { notJudged } from './objects.ts';

type Code = SyclFunction['code'];

const VARIABLES = {
  Handler: ['', ', async_handler'],
  Context: ['', 'context, '],
  Chosen: ['device', 'selector'],
  What: ['', ', string', ', text'],
  Time: ['command_submit', 'command_start', 'command_end'],
};

/** These are called as they are declared. */
const SYCLS_OWN = [
  'context context()',
  'context context(async_handler)',
  'context context(device{Handler})',
  'context context(platform{Handler})',
  'context context(device[]{Handler})',
  'queue queue()',
  'queue queue(property_list)',
  'queue queue(async_handler, property_list)',
  'queue queue({Context}{Chosen}{Handler}, property_list)',
  'bool queue::khr_empty() const',
  'exception exception({Context}error_code{What})',
  'kernel_bundle<{State}> get_kernel_bundle<{State}>(context)',
  'kernel_bundle<{State}> get_kernel_bundle<{State}>(context, device[])',
  'kernel_bundle<{State}> get_kernel_bundle<{State}>(context, kernel_id[])',
  'kernel_bundle<{State}> get_kernel_bundle<{State}>(context, device[], kernel_id[])',
  'kernel_bundle<{State}> get_kernel_bundle<{State}>(context, device[], image_selector<{State}>)',
  'kernel_bundle<bundle_state::object> compile(kernel_bundle<bundle_state::input>)',
  'kernel_bundle<bundle_state::executable> link(kernel_bundle<bundle_state::object>)',
  'kernel_bundle<bundle_state::executable> build(kernel_bundle<bundle_state::input>)',
  'kernel_bundle<{State}> join(kernel_bundle<{State}>[])',
];

const submit = (queue: string, ...commands: string[]): string =>
  `${queue}.submit([&](sycl::handler &handler) { ${commands.join(' ')} })`;

/** The buffer is never destroyed, since that would wait for the command. */
const copyOn = (queue: string, ...before: string[]): string =>
  submit(
    queue,
    ...before,
    'static const int source[64] = {};',
    'handler.copy(&source[0], sycl::accessor(*new sycl::buffer<int>(sycl::range<1>(64)), handler, sycl::write_only));',
  );

/** Asks while `held`, a host task, cannot end. */
const whileHeld = (...statements: string[]): string[] => [
  'std::promise<void> release;',
  'std::shared_future<void> released = release.get_future();',
  'auto has_ended = std::make_shared<std::atomic<bool>>(false);',
  'std::thread::id submitter = std::this_thread::get_id();',
  'auto task = [=] { if (std::this_thread::get_id() != submitter) released.wait_for(std::chrono::seconds(5)); *has_ended = true; };',
  `sycl::event held = ${submit('$0', 'handler.host_task(task);')};`,
  ...statements,
  'bool was_held = !*has_ended;',
  'release.set_value();',
  '$0.wait();',
  `if (!was_held) ${notJudged('no command can be kept from ending')}`,
  'return answer;',
];

const statusOf = (event: string): string =>
  `auto answer = ${event}.template get_info<sycl::info::event::command_execution_status>();`;

const after = (name: string, ...events: string[]): string =>
  `sycl::event ${name} = ${copyOn('$0', ...events.map((one) => `handler.depends_on(${one});`))};`;

const waited = (wait: string): string[] => [`${wait};`, 'return $0;'];

const WRITTEN_OUT: Record<string, Code> = {
  '{Class} copy({Class})': ['auto copy = $0;', 'return copy;'],
  '{Class} move({Class})': ['auto copy = $0;', 'auto moved = std::move(copy);', 'return moved;'],
  'bool have_one_hash({Class}, {Class})':
    'std::hash<std::decay_t<decltype($0)>>()($0) == std::hash<std::decay_t<decltype($1)>>()($1)',
  'size_t count(kernel_id[], kernel_id)': 'std::size_t(std::count($0.begin(), $0.end(), $1))',

  'int score(selector, device)': '$0($1)',
  'selector prefer(device)': '[wanted = $0](const sycl::device &one) { return one == wanted ? 2 : 1; }',
  'selector avoid(device)': '[unwanted = $0](const sycl::device &one) { return one == unwanted ? -1 : 0; }',
  'selector only(device)': '[wanted = $0](const sycl::device &one) { return one == wanted ? 0 : -1; }',

  'event submit_copy(queue)': copyOn('$0'),
  'event submit_host_task(queue)': submit('$0', 'handler.host_task([] {});'),
  'event submit_kernel(queue, bool)': submit('$0', 'handler.single_task<SubmittedKernel>([] {});'),
  'event submit_memset(queue, pointer)': '$0.memset($1, 0, 64)',
  'event wait(event)': waited('$0.wait()'),
  'event wait_and_throw(event)': waited('$0.wait_and_throw()'),
  'event wait_in_list(event)': waited('sycl::event::wait({$0})'),
  'event wait_for_queue(event, queue)': waited('$1.wait()'),
  'event wait_for_dependant(event, queue)': waited(`${copyOn('$1', 'handler.depends_on($0);')}.wait()`),
  'queue use(queue)': waited(`${copyOn('$0')}.wait()`),

  'event_command_status status_of_held_task(queue)': whileHeld(statusOf('held')),
  'event_command_status status_behind_held_task(queue)': whileHeld(after('next', 'held'), statusOf('next')),
  'string[] wait_list_behind_held_task(queue)': whileHeld(
    after('left', 'held'),
    after('right', 'held'),
    after('last', 'left', 'right'),
    'std::vector<std::string> answer;',
    'for (sycl::event one : last.get_wait_list())',
    '  answer.push_back(one == left ? "left" : one == right ? "right" : one == held ? "indirect" : one == last ? "itself" : "other");',
  ),
  // Each timestamp lies between two readings of the host's clock. A delay only widens that span, and then it tries again.
  'size_t percent_of_host_time<info::event_profiling::{Time}>(queue)': [
    'auto now = [] { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); };',
    `auto copy = [&] { sycl::event event = ${copyOn('$0')}; event.wait(); return event; };`,
    'copy();',
    'for (int pause = 30; pause < 2000; pause *= 2) {',
    '  double start = now();',
    '  sycl::event first = copy();',
    '  double shortest = -now();',
    '  std::this_thread::sleep_for(std::chrono::milliseconds(pause));',
    '  shortest += now();',
    '  sycl::event second = copy();',
    '  if (now() - start > 1.1 * shortest) continue;',
    '  auto time = [](sycl::event event) { return event.get_profiling_info<sycl::info::event_profiling::{Time}>(); };',
    '  return std::size_t(100 * double(time(second) - time(first)) / shortest);',
    '}',
    notJudged('the host is too busy to time a command'),
  ],

  'pointer malloc(device, context, usm::alloc)': [
    'void *memory = sycl::malloc(64, $0, $1, $2);',
    'if (!memory) throw std::runtime_error("it returned a null pointer");',
    'return memory;',
  ],
  'pointer middle(pointer)': 'static_cast<void *>(static_cast<char *>($0) + 32)',
  'pointer last_byte(pointer)': 'static_cast<void *>(static_cast<char *>($0) + 63)',

  'image_selector<{State}> no_image<{State}>()': '[](const auto &) { return false; }',
  'image_selector<{State}> holding<{State}>(kernel_id)':
    '[id = $0](const auto &image) { return image.has_kernel(id); }',
  'image_selector<{State}> holding<{State}>(kernel_id, device)':
    '[id = $0, on = $1](const auto &image) { return image.has_kernel(id, on); }',
  'kernel_bundle<bundle_state::input> set_constants(kernel_bundle<bundle_state::input>)': [
    '$0.template set_specialization_constant<UsedConstant>(70);',
    '$0.template set_specialization_constant<UnusedConstant>(80);',
    'return $0;',
  ],
  'size_t count_images(kernel_bundle<{State}>)': 'std::size_t(std::distance($0.begin(), $0.end()))',
  'bool any_image(kernel_bundle<{State}>, image_selector<{State}>)': 'std::any_of($0.begin(), $0.end(), $1)',
  'device_image<bundle_state::executable> first_image(kernel_bundle<bundle_state::executable>)':
    '$0.begin() == $0.end() ? throw std::runtime_error("the bundle has no image") : *$0.begin()',

  'exception copy(exception)': ['auto copy = $0;', 'return copy;'],
  'exception exception_by_number(error_code)': 'sycl::exception($0.value(), $0.category())',
  'exception exception_by_number(error_code, string)': 'sycl::exception($0.value(), $0.category(), $1)',
  'exception exception_by_number(error_code, text)': 'sycl::exception($0.value(), $0.category(), $1)',
  'exception exception_by_number(context, error_code)': 'sycl::exception($0, $1.value(), $1.category())',
  'exception exception_by_number(context, error_code, string)':
    'sycl::exception($0, $1.value(), $1.category(), $2)',
  'exception exception_by_number(context, error_code, text)':
    'sycl::exception($0, $1.value(), $1.category(), $2)',
  'error_code converted(errc)': 'std::error_code($0)',
  'int value_of(errc)': 'static_cast<int>($0)',
  'string message_of(error_code)': '$0.message()',
  'bool is_condition(errc)': 'std::is_error_condition_enum_v<std::decay_t<decltype($0)>>',
  'error_category& category_of(error_code)': '$0.category()',
  'exception_list errors_of_two_tasks(context, device)': [
    'auto kept = std::make_shared<std::optional<sycl::exception_list>>();',
    'sycl::queue queue($0, $1, [kept](sycl::exception_list errors) { if (errors.begin() != errors.end()) kept->emplace(errors); });',
    `for (int task = 0; task < 2; task++) ${submit('queue', 'handler.host_task([] { throw std::runtime_error("thrown on purpose"); });')}.wait();`,
    'queue.wait_and_throw();',
    `if (!*kept) ${notJudged('the handler was given no errors')}`,
    'return **kept;',
  ],
  'size_t count_errors(exception_list)': 'std::size_t(std::distance($0.begin(), $0.end()))',
};

export function helperFunctions(): SyclFunction[] {
  const written = expandedEntries(WRITTEN_OUT, VARIABLES).map((entry) => declared(...entry));
  return [
    ...SYCLS_OWN.flatMap((one) => expanded(one, VARIABLES)).map((one) => declared(one)),
    ...written,
  ].map((one) => ({
    ...one,
    isVolatile: /^(status|percent)_/.test(one.name) || undefined,
  }));
}
