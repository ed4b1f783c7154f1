// RUN: %{run} %s
import { blocked, check, eachDevice, type Call, type Handle, type QueryName, type Rule } from 'infocheck';
import { copyWord, enqueue, finished, smallBuffer, userEvent } from '../event/support/commands.ts';
import { timeQueriesOf } from '../event/support/times.ts';
import { PROFILING } from '../queue/support/queues.ts';
import { once } from '../support/once.ts';
import type { Ending } from '../support/warnings.ts';
import { expectAnswersInCallback, inCallback, itself } from './support/queries.ts';
import type { CallbackPlan, Questions } from './support/queries.ts';

const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
/** The queries that do not depend on how far a command has got. */
const LASTING: QueryName[] = [
  'CL_EVENT_COMMAND_TYPE',
  'CL_EVENT_COMMAND_QUEUE',
  'CL_EVENT_CONTEXT',
  'CL_EVENT_REFERENCE_COUNT',
];

interface Situation {
  name: string;
  rule: string;
  when?: string;
  plan(): CallbackPlan;
}

const tryOnce = once(async (device, { plan }: Situation) => expectAnswersInCallback(device, plan()));

/** A hang ends a check as TIMEOUT, or as WARN where infocheck has moved the callback to another thread. */
const isHang = ({ status, citations }: Ending): boolean =>
  status !== 'CRASH' && status !== 'UNRESOLVED' && citations?.[0]?.facet === 'survival';

eachDevice('opencl/callback', (device) => {
  const ruled = (rule: string, when = 'opencl-1.1+'): Rule => ({
    ...inCallback('clSetEventCallback', "an event's callback"),
    rule,
    when: `${when} && !custom`,
  });
  const on = (event: Handle, status: string): Omit<CallbackPlan, 'questions'> => ({
    object: event,
    give: (settings) =>
      device.call('clSetEventCallback', [event, status, null, null], { ...settings, prompt: true }),
  });
  const queueOf = (name: string): Call =>
    device.makeQueue(`queue-of-${name}`, device.has('profiling') ? PROFILING : 0);
  const buffer = smallBuffer(device, 'copied-with-callback');
  const ofCommandObjects = (queue: Handle): Questions[] => [
    [() => queue, 'CL_QUEUE_PROPERTIES'],
    [() => buffer, 'CL_MEM_SIZE'],
    [() => device.context, 'CL_CONTEXT_DEVICES'],
    [() => device, 'CL_DEVICE_PROFILING_TIMER_RESOLUTION'],
  ];
  const ofFinished = (queue: Handle): Questions[] => [
    [itself, STATUS, ...LASTING, ...(device.has('profiling') ? timeQueriesOf(device) : [])],
    ...ofCommandObjects(queue),
  ];

  const complete = (event: Handle, after: Call): Call =>
    device.call('clSetUserEventStatus', [event, 0], { after: [after], prompt: true });

  /** A user event holds the command back until it has its callback. */
  function onPending(name: string, status: string, questionsOf: typeof ofCommandObjects): CallbackPlan {
    const queue = queueOf(name);
    const gate = userEvent(device, `gate-of-${name}`).event;
    const { event } = enqueue(device, queue, copyWord(buffer), { name, gate });
    const trigger = (given: Call): Call =>
      device.call('clFinish', [queue], { after: [complete(gate, given)], prompt: true });
    return { ...on(event, status), questions: questionsOf(queue), trigger };
  }

  function onUserEvent(): CallbackPlan {
    const { event } = userEvent(device, 'user-event-with-callback');
    return {
      ...on(event, 'CL_COMPLETE'),
      questions: [[itself, STATUS, ...LASTING]],
      trigger: (given) => complete(event, given),
    };
  }

  function onFinished(): CallbackPlan {
    const queue = queueOf('finished');
    const event = finished(device, queue, enqueue(device, queue, copyWord(buffer), { name: 'finished' }));
    return { ...on(event, 'CL_COMPLETE'), questions: ofFinished(queue) };
  }

  const isComplete =
    "the event is complete and has its times, and the command's objects answer as they do afterwards";
  const inState = (status: string, name: string): Situation => ({
    name: `${name}-command`,
    rule: `In the callback for ${status}, the event and the command's objects answer as they do afterwards.`,
    when: 'opencl-1.2+',
    plan: () => onPending(name, status, (queue) => [[itself, ...LASTING], ...ofCommandObjects(queue)]),
  });
  // Most drivers run the first two callbacks on the caller's thread, where a hang is surely the driver's fault.
  const situations: Situation[] = [
    {
      name: 'user-event',
      rule: 'In its callback, a completed user event answers as it does afterwards.',
      plan: onUserEvent,
    },
    {
      name: 'finished-command',
      rule: `In a callback that is set on a finished command, ${isComplete}.`,
      plan: onFinished,
    },
    {
      name: 'command',
      rule: `In the callback for a command's completion, ${isComplete}.`,
      plan: () => onPending('completing', 'CL_COMPLETE', ofFinished),
    },
    inState('CL_SUBMITTED', 'submitted'),
    inState('CL_RUNNING', 'running'),
  ];

  for (const [index, situation] of situations.entries()) {
    check(situation.name, ruled(situation.rule, situation.when), async () => {
      // A hang costs a whole deadline, so the situations are tried in turn, and none is tried after a hang.
      for (const earlier of situations.slice(0, index)) {
        const hasHung = await tryOnce(device, earlier).then(() => false, isHang);
        if (hasHung)
          blocked("a query has already hung in another event's callback", `opencl/callback/${earlier.name}`);
      }
      return tryOnce(device, situation);
    });
  }
});
