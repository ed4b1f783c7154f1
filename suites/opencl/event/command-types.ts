// RUN: %{run} %s
import { advise, check, departing, eachDevice, expect, expectStatus, forEvery } from 'infocheck';
import type { QueryName } from 'infocheck';
import { GROUPS } from './support/groups.ts';
import { forEveryCommand, forEveryTrial, type Trial } from './support/trials.ts';

const TYPE = 'CL_EVENT_COMMAND_TYPE';

async function judgeType({ call, finish, event, type, batch }: Trial): Promise<void> {
  await Promise.allSettled([call.result(), finish.result()]);
  for (const one of [call, finish]) await expectStatus(one, 'CL_SUCCESS');
  const answer = await event.ask(TYPE);
  // The specification also calls a task equivalent to a kernel with one work-item.
  const isTaskAsKernel = type === 'TASK' && answer.value === 'CL_COMMAND_NDRANGE_KERNEL';
  const departure = batch.isPlain
    ? { rows: [type], trigger: [type] }
    : { rows: [type, batch.shape], trigger: ['shape'] };
  await departing(departure, () =>
    advise(() => expect(answer).to.equal(`CL_COMMAND_${type}`), isTaskAsKernel),
  );
}

eachDevice('opencl/event', (device) => {
  for (const group of GROUPS) {
    const { when, batches } = group;
    check(
      `${group.name}/${TYPE}`,
      {
        rule: `The event of ${group.words} reports that command's type.`,
        spec: 'event-command-type-table',
        when,
      },
      () => forEveryTrial(device, batches, judgeType),
    );

    const rule = `After clFinish, the event of ${group.words} names its queue and context, and is complete.`;
    check(`${group.name}/answers`, { rule, spec: 'event-info-table', when }, () =>
      forEveryCommand(device, batches, (trial) => {
        const due: [QueryName, unknown][] = [
          ['CL_EVENT_COMMAND_QUEUE', trial.queue],
          ['CL_EVENT_COMMAND_EXECUTION_STATUS', 'CL_COMPLETE'],
        ];
        if (device.has('opencl-1.1+')) due.push(['CL_EVENT_CONTEXT', device.context]);
        return forEvery(due, async ([query, value]) => expect(await trial.event.ask(query)).to.equal(value));
      }),
    );
  }
});
