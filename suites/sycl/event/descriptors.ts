// RUN: %{run} %s
import { check, eachDevice, expect, fail, untested, type Citable, type SyclAnswer } from 'infocheck';
import { checkDescriptors, checkMade } from '../support/objects.ts';

const PROFILING = 'aspect-queue_profiling';
/** Waiting for a command and submitting another takes longer than a tick of this many nanoseconds. */
const FINE_RESOLUTION = 1000;

const impact = 'The time that a command waited or ran comes out negative, or as a huge unsigned number.';

/** Cites a timestamp with how it must compare to another. */
function against(answer: SyclAnswer, relation: '>' | '>=', { citations: [other] }: SyclAnswer): Citable {
  return { citations: answer.citations.map((own) => ({ ...own, expected: other && { relation, other } })) };
}

eachDevice('sycl/event', (device) => {
  checkMade(device, 'event', {
    rule: 'A copy to a buffer can be submitted and waited for.',
    spec: 'sec:event-info-descriptors',
  });

  checkDescriptors(
    device,
    'event',
    { objects: ['default-event', 'event'] },
    {
      command_execution_status: {
        rule: 'A default-constructed event is complete, and so is one that was waited for.',
        judge: (answer) => expect(answer).to.equal('complete'),
      },
    },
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
    async (answer: SyclAnswer): Promise<void> => {
      const other = await timestamp(earlier);
      if (!other.thrown && BigInt(answer.value as string) < BigInt(other.value))
        fail(`${answer.description} is before ${earlier}`, against(answer, '>=', other));
    };

  checkDescriptors(
    device,
    'event_profiling',
    { objects: ['profiled-event'], when: PROFILING },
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
  }

  check(
    'advances/command_submit',
    {
      rule: 'A command that is submitted after another has ended has a later command_submit.',
      titles: { 'wrong-value': 'command_submit does not advance from one command to the next' },
      impact: 'A timeline that is drawn from the timestamps shows commands in the wrong order.',
      spec: 'api:info-event_profiling-command_submit',
      when: PROFILING,
      advisory: true,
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
