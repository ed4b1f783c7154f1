// RUN: %{run} %s
import { advise, allOf, blocked, check, eachDevice, expect, fail, setUp, warn, type Rule } from 'infocheck';
import { atLeast, atMost, isRough, judgeTimes, noShorter, type Bound } from '../timer/support/bounds.ts';
import { timeAround, timeBetween, type Timestamp } from '../timer/support/clocks.ts';
import { GROUPS, type Batch, type Group } from './support/groups.ts';
import { commandIn, historyOf, type History, type TimedCommand } from './support/history.ts';
import { expectInOrder, IN_ORDER, ON_TIME, PROFILED, RECORDED, resolutionOf } from './support/times.ts';
import { reversalIn } from './support/times.ts';
import { forEveryCommand, type Trial } from './support/trials.ts';

/** A device that prepares one command while the last one drains may show them overlapping by this many nanoseconds. */
const PIPELINING = 50e3;
/** Times that a driver converts from another clock may be rounded by this much. */
const ROUNDING = 1e3;
/** No kernel with hundreds of work-groups is over within a tick of a timer this fine. */
const FINE_RESOLUTION = 100;
/** A timer that is coarser than this may not tick at all during the pause. */
const COARSE_RESOLUTION = 1e6;

type Stamps = Record<'queued' | 'start' | 'end' | 'last', Timestamp>;

const isZero = ({ value }: Timestamp): boolean => String(value) === '0';

/** A command's times, unless they have a fault that the check `order` or `non-zero` reports. */
async function stampsOf(command: TimedCommand): Promise<Stamps | undefined> {
  const answers = await setUp(() => command.times);
  if (!answers.every(({ succeeded, reportedSize }) => succeeded && reportedSize === 8)) return undefined;
  const times = answers.map(({ fact }) => fact);
  const [queued, , start, end] = times as [Timestamp, Timestamp, Timestamp, Timestamp];
  return reversalIn(times) || isZero(end) ? undefined : { queued, start, end, last: times[4] ?? end };
}

async function needsStamps({ group }: Pick<Batch, 'group'>, command: TimedCommand): Promise<Stamps> {
  const [order, nonZero] = [`opencl/profiling/${group}/order`, `opencl/profiling/${group}/non-zero`];
  return (await stampsOf(command)) ?? blocked('needs times that are in order, and not 0', order, nonZero);
}

const isDelayed = async ({ release, finish }: History, { call }: TimedCommand): Promise<boolean> =>
  isRough(await timeBetween(call, release), await timeAround(call, finish));

const timedIn = ({ batches }: Group): Batch[] => batches.filter(({ isUntimed }) => !isUntimed);

eachDevice('opencl/profiling', (device) => {
  const timed = async ({ batch, name }: Trial): Promise<TimedCommand> =>
    commandIn(await historyOf(device, batch), name);

  /** A fault is only a warning where the device's version promises no times for the command. */
  const isAdvice = ({ timedSince = 'opencl-1.0' }: Partial<TimedCommand>): boolean =>
    !device.has(`${timedSince}+`);

  async function judgeOrder({ times }: TimedCommand): Promise<void> {
    const answers = await times;
    for (const { size } of answers) expect(size, 'a cl_ulong has 8 bytes').to.equal(8);
    expectInOrder(answers.map(({ fact }) => fact));
  }

  /** The command ran after a pause of some milliseconds, so even a timer that started with the run is past 0. */
  async function judgeNonZero(command: TimedCommand): Promise<void> {
    const times = (await command.times).map(({ needed }) => needed);
    const end = times[3] as Timestamp;
    if (times.every(isZero) && resolutionOf(device) <= COARSE_RESOLUTION)
      fail(`${end.description} is 0, as are its other times`, end.expecting({ atLeast: 1 }));
  }

  async function sequenceBounds(batch: Batch, history: History, command: TimedCommand): Promise<Bound[]> {
    const previous = history.commands[history.commands.indexOf(command) - 1] ?? history.earlier;
    if (!previous) return blocked('no copy or write can come before it', 'opencl/event/create/copy');
    const before = await needsStamps(previous === history.earlier ? { group: 'buffers' } : batch, previous);
    const after = await needsStamps(batch, command);
    const inTurn = 'in an in-order queue, a command starts after the one before it has ended';
    const overlap = (most: number, verdict: typeof fail): Bound[] => [
      noShorter([before.end, after.start], -most - 2 * resolutionOf(device), inTurn, verdict),
      noShorter(
        [before.queued, after.queued],
        -most - 2 * resolutionOf(device),
        'it was queued later',
        verdict,
      ),
    ];
    return [...overlap(PIPELINING, isAdvice(previous) ? warn : fail), ...overlap(ROUNDING, warn)];
  }

  async function durationBounds(batch: Batch, history: History, command: TimedCommand): Promise<Bound[]> {
    const { earlier, gate, release, finish } = history;
    const { queued, start, end, last } = await needsStamps(batch, command);
    const tick = resolutionOf(device);
    const bounds = atMost([queued, last], await timeAround(command.call, finish), tick);
    // clEnqueueMarker takes no wait list, so only a command before it can hold it back.
    const isHeld = gate && (command.name !== 'clEnqueueMarker' || command !== history.commands[0]);
    if (isHeld) bounds.push(...atLeast([queued, start], await timeBetween(command.call, release), tick));
    // A late QUEUED breaks the next bound too, and a delay must not choose which of the two reports it.
    const before = earlier && !(await isDelayed(history, command)) && (await stampsOf(earlier));
    if (before)
      bounds.push(...atMost([before.end, queued], await timeAround(earlier.call, command.call), tick));
    if (command.works && tick <= FINE_RESOLUTION)
      bounds.push(noShorter([start, end], 1, `a kernel takes longer than a tick of ${tick} ns`));
    return bounds;
  }

  const judgeBounds = ({ batch, name }: Trial, boundsOf: typeof durationBounds): Promise<void> =>
    judgeTimes(resolutionOf(device), async (pause) => {
      const history = await historyOf(device, batch, pause);
      // A crash parts the times between two processes, and those cannot be compared.
      await setUp(() => Promise.all([history.earlier, ...history.commands].map((one) => one?.times)));
      const command = commandIn(history, name);
      return {
        bounds: await boundsOf(batch, history, command),
        isDelayed: await isDelayed(history, command),
      };
    });

  check(
    'without-children/CL_PROFILING_COMMAND_COMPLETE',
    {
      rule: 'Without device-side enqueue, a command completes when it ends.',
      spec: 'opencl-3.0-backwards-compatibility',
      when: `${PROFILED} && opencl-3.0+ && !device-queues`,
      titles: { 'wrong-value': 'CL_PROFILING_COMMAND_COMPLETE differs from CL_PROFILING_COMMAND_END' },
      covers: ['OPT-06'],
    },
    () =>
      forEveryCommand(
        device,
        GROUPS.filter(({ when }) => device.has(when)).flatMap(timedIn),
        async (trial) => {
          const { end, last } = await needsStamps(trial.batch, await timed(trial));
          expect(last).to.equal(end);
        },
      ),
  );

  for (const group of GROUPS) {
    const checkEach = (title: string, rule: Rule, judge: (trial: Trial) => unknown): void =>
      check(`${group.name}/${title}`, { ...rule, when: allOf(PROFILED, group.when) }, () =>
        forEveryCommand(device, timedIn(group), (trial) => advise(() => judge(trial), isAdvice(trial))),
      );

    const order = `The event of ${group.words} has all its times, and they are in order: queued, submitted, started, ended, completed.`;
    checkEach('order', { ...IN_ORDER, rule: order }, async (trial) => judgeOrder(await timed(trial)));

    const nonZero = `The times of ${group.words} are readings of the device's timer, and not all 0.`;
    checkEach('non-zero', { ...RECORDED, rule: nonZero }, async (trial) => judgeNonZero(await timed(trial)));

    const sequence = `Where ${group.words} has to follow another command, its times show that it was queued later, and started after the other ended.`;
    checkEach('sequence', { ...ON_TIME, rule: sequence }, (trial) => judgeBounds(trial, sequenceBounds));

    const duration =
      `The times of ${group.words} count nanoseconds. If a user event holds a command back, they show at least ` +
      'that wait. They never show more time than the host saw pass.';
    checkEach('duration', { ...ON_TIME, rule: duration }, (trial) => judgeBounds(trial, durationBounds));
  }
});
