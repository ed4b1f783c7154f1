// RUN: %{run} %s
import { check, eachDevice, expect, fail, forEvery, together, unsupported, untested } from 'infocheck';
import type { Citable, SyclAnswer, SyclDevice, SyclObject, SyclOperation, SyclSweep } from 'infocheck';
import { queueProperties } from '../support/constructors.ts';
import { checkSignatures, checkValue } from '../support/functions.ts';
import { SOURCE } from '../support/kernels.ts';
import { checkDescriptors, checkMade, withNamed, type Swept } from '../support/objects.ts';

interface Way {
  /** The function that submits the command. */
  command: string;
  /** What that takes after the queue. */
  operands?: SyclObject[];
  isInOrder?: boolean;
}

interface State {
  isWaitedFor: boolean;
}

const COPY: Way = { command: 'submit_copy' };

const PROFILING = 'aspect-queue_profiling';
/** Waiting for a command and submitting another takes longer than a tick of this many nanoseconds. */
const FINE_RESOLUTION = 1000;

/** A span of 30 ms can be measured to a few percent with ticks of this many nanoseconds. */
const COARSEST_RESOLUTION = 1_000_000;

const impact = 'The time that a command waited or ran comes out negative, or as a huge unsigned number.';

/** Cites a timestamp with how it must compare to another. */
function against(answer: SyclAnswer, relation: '>' | '>=', { citations: [other] }: SyclAnswer): Citable {
  return { citations: answer.citations.map((own) => ({ ...own, expected: other && { relation, other } })) };
}

function queueFor(device: SyclDevice, isInOrder = false, isProfiled = false): SyclObject {
  const properties = queueProperties(device, isInOrder, isProfiled);
  return device.construct('queue', device.object('context'), device, properties);
}

function sweepEvents(device: SyclDevice, isProfiled: boolean): SyclSweep<Way, State> {
  const queueOf = ({ isInOrder }: Way): SyclObject => queueFor(device, isInOrder, isProfiled);
  const memory = device.construct('malloc', device, device.object('context'), 'device');
  const waiting = (name: string, takesQueue = false): SyclOperation<Way, State> => ({
    kind: 'wait',
    applies: ({ isWaitedFor }) => !isWaitedFor,
    effect: { isWaitedFor: true },
    perform: (event, way) => device.construct(name, event, ...(takesQueue ? [queueOf(way)] : [])),
  });
  return device.sweep<Way, State>({
    noun: 'an event',
    spec: 'api:queue-submit',
    when: isProfiled ? PROFILING : undefined,
    ways: {
      command: {
        'of-a-copy': COPY,
        'of-a-host-task': { command: 'submit_host_task' },
        'of-a-memset': {
          command: 'submit_memset',
          operands: [memory],
          when: 'aspect-usm_device_allocations',
        },
        'of-a-kernel': {
          command: 'submit_kernel',
          operands: [device.object('proof-of-kernels')],
          when: SOURCE,
        },
      },
      order: { 'out-of-order': {}, 'in-order': { isInOrder: true } },
    },
    make: (way) => device.construct(way.command, queueOf(way), ...(way.operands ?? [])),
    start: () => ({ isWaitedFor: false }),
    operations: {
      wait: waiting('wait'),
      'wait-and-throw': waiting('wait_and_throw'),
      'wait-in-a-list': waiting('wait_in_list'),
      'wait-for-the-queue': waiting('wait_for_queue', true),
      'wait-for-a-dependant': waiting('wait_for_dependant', true),
    },
  });
}

eachDevice('sycl/event', (device) => {
  const events = sweepEvents(device, false);
  checkMade(device, 'event', {
    rule: 'A copy to a buffer can be submitted and waited for.',
    spec: 'sec:event-info-descriptors',
  });

  const forEveryQueue = (judge: (queue: SyclObject, isInOrder: boolean) => unknown): Promise<void> =>
    forEvery(
      [false, true],
      (isInOrder) => judge(queueFor(device, isInOrder).apart('held'), isInOrder),
      (isInOrder) => (isInOrder ? 'in-order' : 'out-of-order'),
    );

  // The status of a command that nothing waited for is a matter of timing.
  const finished: Swept<Way, State> = {
    forEach: (judge) =>
      events.forEach((event, way, state) =>
        state.isWaitedFor ? judge(event, way, state) : unsupported('it is not finished'),
      ),
  };
  checkDescriptors<Way, State>(
    device,
    'event',
    { objects: withNamed(device, { 'default-event': { command: '' }, event: COPY }, finished) },
    {
      command_execution_status: {
        rule: 'A default-constructed event is complete, and so is one that was waited for in any way.',
        judge: (answer) => expect(answer).to.equal('complete'),
      },
    },
  );

  check(
    'unfinished/command_execution_status',
    {
      rule: 'A host task that has not returned is submitted or running, and a command that depends on it is submitted.',
      impact: 'A program that polls an event reads results that are not there yet.',
      spec: 'api:info-event-command_execution_status',
      titles: { 'wrong-value': 'An unfinished command is said to be further along than it is' },
    },
    () =>
      forEveryQueue((queue) =>
        together({
          'host-task': async () =>
            expect(await device.invoke('status_of_held_task', queue)).to.be.oneOf(['submitted', 'running']),
          dependant: async () =>
            expect(await device.invoke('status_behind_held_task', queue)).to.equal('submitted'),
        }),
      ),
  );

  checkSignatures(device, 'event');
  checkValue(
    device,
    'event',
    'get_wait_list',
    {
      rule: 'get_wait_list gives the unfinished events that a command depends on directly, and no others. On an in-order queue it may give none.',
      impact: 'A tool that draws the graph of commands draws another one.',
      titles: { 'wrong-value': 'get_wait_list() does not give the direct dependencies' },
    },
    () =>
      forEveryQueue(async (queue, isInOrder) => {
        const listed = await device.invoke<string[]>('wait_list_behind_held_task', queue);
        // An implementation may add commands of its own, such as one that allocates a buffer.
        return forEvery(['left', 'right', 'indirect', 'itself'], (name) => {
          if (!['left', 'right'].includes(name)) return expect(listed).not.to.include(name);
          return isInOrder ? listed.fact : expect(listed).to.include(name);
        });
      }),
  );
});

eachDevice('sycl/profiling', (device) => {
  const timestamp = (name: string, event = 'profiled-event'): Promise<SyclAnswer<number | string>> =>
    device.object(event).ask(`event_profiling::${name}`);

  checkMade(device, 'profiled-event', {
    rule: 'A command can be submitted to a queue with enable_profiling.',
    spec: 'api:aspect-queue-profiling',
    when: PROFILING,
  });

  /** Timestamps stay out of messages, which are the same in every run. */
  const notBefore =
    (earlier: string) =>
    async (answer: SyclAnswer, event: SyclObject): Promise<void> => {
      const other = await event.ask<string>(`event_profiling::${earlier}`);
      if (!other.thrown && BigInt(answer.value as string) < BigInt(other.value))
        fail(`${answer.description} is before ${earlier}`, against(answer, '>=', other));
    };

  // An event that nothing waited for is asked too, since the call must then wait.
  checkDescriptors<Way, State>(
    device,
    'event_profiling',
    { objects: withNamed(device, { 'profiled-event': COPY }, sweepEvents(device, true)), when: PROFILING },
    {
      command_start: { rule: 'It is not before command_submit.', impact, judge: notBefore('command_submit') },
      command_end: { rule: 'It is not before command_start.', impact, judge: notBefore('command_start') },
    },
  );

  for (const descriptor of device.descriptorsOf('event_profiling')) {
    const rule = `Asking for ${descriptor.name} throws errc::invalid if the queue lacks enable_profiling.`;
    check(
      `throws/${descriptor.name}`,
      {
        rule,
        impact: 'A program that forgot the property takes meaningless times for real ones.',
        spec: 'api:event-get_profiling_info',
        titles: { accepted: 'get_profiling_info answers for a queue without enable_profiling' },
      },
      async () => (await device.object('event').ask(descriptor)).expectThrown('invalid'),
    );

    check(
      `nanoseconds/${descriptor.name}`,
      {
        rule: `Between two commands, ${descriptor.name} advances by as many nanoseconds as the host's clock does, to within a fifth.`,
        impact: 'Every duration that a program measures is wrong by the same factor.',
        spec: 'sec:event-profiling-info-descriptors',
        titles: { 'wrong-value': `${descriptor.name} does not count nanoseconds` },
        when: PROFILING,
      },
      async () => {
        if (device.reported('profiling_timer_resolution').number > COARSEST_RESOLUTION)
          untested('the timer is too coarse to measure');
        const { fact } = await device.invoke(
          `percent_of_host_time<${descriptor.name}>`,
          device.object('profiling-queue'),
        );
        if (fact.number < 80 || fact.number > 130)
          fail(
            `${descriptor.name} advanced ${fact.number < 80 ? 'less' : 'more'} than the host's clock between two commands`,
            fact.expecting({ atLeast: 80, atMost: 130 }),
          );
      },
    );
  }

  check(
    'advances/command_submit',
    {
      rule: 'A command that is submitted after another has ended has a later command_submit.',
      titles: { 'wrong-value': 'command_submit does not count nanoseconds' },
      impact: 'A timeline that is drawn from the timestamps shows commands in the wrong order.',
      spec: 'api:info-event_profiling-command_submit',
      when: PROFILING,
    },
    async () => {
      const [first, second] = await Promise.all([
        timestamp('command_submit'),
        timestamp('command_submit', 'later-event'),
      ]);
      // Whether a coarse timer ticks between the two is chance.
      if (
        second.value === first.value &&
        device.reported('profiling_timer_resolution').number > FINE_RESOLUTION
      )
        untested('the timer is too coarse to tell the two apart');
      if (BigInt(second.value) <= BigInt(first.value))
        fail(
          'command_submit is no later for a command that was submitted after another had ended',
          against(second, '>', first),
        );
    },
  );
});
