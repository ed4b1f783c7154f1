// RUN: %{run} %s
import { check, eachDevice, untested, type Call, type Handle, type QueryName, type Rule } from 'infocheck';
import { copyWord, enqueue, finished, smallBuffer } from '../event/support/commands.ts';
import { stagesOf } from '../event/support/history.ts';
import { PROFILING } from '../queue/support/queues.ts';
import {
  expectAnswersInCallback,
  inCallback,
  itself,
  type CallbackPlan,
  type Questions,
} from './support/queries.ts';

const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
const LASTING: QueryName[] = [
  'CL_EVENT_COMMAND_TYPE',
  'CL_EVENT_COMMAND_QUEUE',
  'CL_EVENT_CONTEXT',
  'CL_EVENT_REFERENCE_COUNT',
];

const HUNG = "a query has already hung in another event's callback";

type Row = [name: string, rule: string, plan: () => CallbackPlan, when?: string];

const hasHung = ({
  status,
  message,
  citations,
}: {
  status?: string;
  message: string;
  citations?: { facet: string }[];
}): boolean =>
  message === HUNG || (status !== 'CRASH' && status !== 'UNRESOLVED' && citations?.[0]?.facet === 'survival');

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
    milliseconds: 1000,
  });
  const queueOf = (name: string): Call =>
    device.makeQueue(`queue-of-${name}`, device.has('profiling') ? PROFILING : 0);
  const buffer = smallBuffer(device, 'copied-with-callback');
  const around = (queue: Handle): Questions[] => [
    [() => queue, 'CL_QUEUE_PROPERTIES'],
    [() => buffer, 'CL_MEM_SIZE'],
    [() => device.context, 'CL_CONTEXT_DEVICES'],
    [() => device, 'CL_DEVICE_PROFILING_TIMER_RESOLUTION'],
  ];
  const ofFinished = (queue: Handle): Questions[] => [
    [
      itself,
      STATUS,
      ...LASTING,
      ...stagesOf(device).map((stage) => `CL_PROFILING_COMMAND_${stage}` as const),
    ],
    ...around(queue),
  ];

  const complete = (event: Handle, after: Call): Call =>
    device.call('clSetUserEventStatus', [event, 0], { after: [after], prompt: true });

  /** A user event holds the command back until it has its callback. */
  function onPending(name: string, status: string, questionsOf: typeof around): CallbackPlan {
    const queue = queueOf(name);
    const gate = device.call('clCreateUserEvent', [device.context], { name: `gate-of-${name}` });
    const { event } = enqueue(device, queue, copyWord(buffer), { name, gate });
    const trigger = (given: Call): Call =>
      device.call('clFinish', [queue], { after: [complete(gate, given)], prompt: true });
    return { ...on(event, status), questions: questionsOf(queue), trigger };
  }

  function onUserEvent(): CallbackPlan {
    const event = device.call('clCreateUserEvent', [device.context], { name: 'user-event-with-callback' });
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

  // A hang costs a whole deadline, so none is risked after the first. Most drivers call the first two of these on the
  // caller's thread, where a hang leaves no doubt.
  const isComplete =
    "the event is complete and has its times, and the command's objects answer as they do afterwards";
  const inState = (status: string, name: string): Row => [
    `${name}-command`,
    `In the callback for ${status}, the event and the command's objects answer as they do afterwards.`,
    () => onPending(name, status, (queue) => [[itself, ...LASTING], ...around(queue)]),
    'opencl-1.2+',
  ];
  const rows: Row[] = [
    ['user-event', 'In its callback, a completed user event answers as it does afterwards.', onUserEvent],
    ['finished-command', `In a callback that is set on a finished command, ${isComplete}.`, onFinished],
    [
      'command',
      `In the callback for a command's completion, ${isComplete}.`,
      () => onPending('completing', 'CL_COMPLETE', ofFinished),
    ],
    inState('CL_SUBMITTED', 'submitted'),
    inState('CL_RUNNING', 'running'),
  ];
  const runs: Promise<unknown>[] = [];
  const run = (index: number): Promise<unknown> =>
    (runs[index] ??= (async () => {
      if (index > 0) await run(index - 1).catch((ending) => hasHung(ending) && untested(HUNG));
      return expectAnswersInCallback(device, (rows[index] as Row)[2]());
    })());
  rows.forEach(([name, rule, , when], index) => check(name, ruled(rule, when), () => run(index)));
});
