// RUN: %{run} %s
import { advise, allOf, check, eachDevice, expect, fail, forEvery, unsupported, warn } from 'infocheck';
import type { OpenclDevice } from 'infocheck';
import { expectAtLeast, expectAtMost, nanosecondsBetween, reject } from '../timer/support/clocks.ts';
import { timeAround, timeBetween, type Interval, type Timestamp } from '../timer/support/clocks.ts';
import { GROUPS } from './support/groups.ts';
import { historyOf, type History, type TimedCommand } from './support/history.ts';
import {
  areInOrder,
  expectInOrder,
  IN_ORDER,
  ON_TIME,
  PROFILED,
  RECORDED,
  resolutionOf,
} from './support/times.ts';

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
async function stampsOf({ times }: TimedCommand): Promise<Stamps | undefined> {
  const answers = await Promise.all(times);
  if (!answers.every(({ succeeded, reportedSize }) => succeeded && reportedSize === 8)) return undefined;
  const facts = answers.map(({ fact }) => fact);
  const [queued, , start, end] = facts as [Timestamp, Timestamp, Timestamp, Timestamp];
  // Before OpenCL 2.0 there is no time of completion.
  const last = facts[4] ?? end;
  return areInOrder(facts) && !isZero(end) ? { queued, start, end, last } : undefined;
}

const needsStamps = async (command: TimedCommand): Promise<Stamps> =>
  (await stampsOf(command)) ?? unsupported('needs times that are in order');

/** A fault is a warning if the device's version promises no times for one of the commands. */
function weighed(device: OpenclDevice, commands: TimedCommand[], judge: () => unknown): Promise<void> {
  const isMust = commands.every(({ timedSince = 'opencl-1.0' }) => device.has(`${timedSince}+`));
  return advise(judge, !isMust);
}

async function judgeOrder({ times }: TimedCommand): Promise<void> {
  const answers = await Promise.all(times);
  for (const { size } of answers) expect(size, 'a cl_ulong has 8 bytes').to.equal(8);
  expectInOrder(answers.map(({ fact }) => fact));
}

/** The command ran after a pause of some milliseconds, so even a timer that started with the run is past 0. */
async function judgeNonZero(device: OpenclDevice, { times }: TimedCommand): Promise<void> {
  const answers = await Promise.all(times);
  const facts = answers.map(({ needed }) => needed);
  if (!facts.every(isZero) || resolutionOf(device) > COARSE_RESOLUTION) return;
  const end = facts[3] as Timestamp;
  fail(`${end.description} is 0, as are its other times`, end.expecting({ atLeast: 1 }));
}

async function judgeSequence(
  device: OpenclDevice,
  previous: TimedCommand,
  next: TimedCommand,
): Promise<void> {
  const before = await needsStamps(previous);
  const after = await needsStamps(next);
  const resolution = resolutionOf(device);
  const pairs = [
    [before.end, after.start, 'in an in-order queue, a command starts after the one before it has ended'],
    [before.queued, after.queued, 'it was queued later'],
  ] as const;
  for (const [verdict, overlap] of [
    [fail, 2 * resolution + PIPELINING],
    [warn, 2 * resolution + ROUNDING],
  ] as const)
    for (const [earlier, later, because] of pairs)
      if (nanosecondsBetween(earlier, later) < -overlap)
        reject({ earlier, later, resolution }, verdict, because, '>=', -overlap);
}

async function judgeDuration(device: OpenclDevice, history: History, command: TimedCommand): Promise<void> {
  const { first, opening, finish } = history;
  const { queued, start, end, last } = await needsStamps(command);
  const resolution = resolutionOf(device);
  const from = (earlier: Timestamp, later: Timestamp): Interval => ({ earlier, later, resolution });
  const landmark = first && (await stampsOf(first));
  await forEvery(
    [
      async () => expectAtMost(from(queued, last), await timeAround(command.call, finish)),
      async () => {
        if (command.isHeld) expectAtLeast(from(queued, start), await timeBetween(command.call, opening));
      },
      async () => {
        if (landmark) expectAtMost(from(landmark.end, queued), await timeAround(first.call, command.call));
      },
      () => {
        if (command.works && resolution <= FINE_RESOLUTION && nanosecondsBetween(start, end) === 0)
          reject(from(start, end), fail, `a kernel takes longer than a tick of ${resolution} ns`, '>=', 1);
      },
    ],
    (judge) => judge(),
  );
}

eachDevice('opencl/profiling', (device) => {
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
      forEvery(
        GROUPS.filter(({ when = 'true' }) => device.has(when)),
        async (group) => {
          const { commands, needsAllTimes } = await historyOf(device, group);
          await needsAllTimes().catch(() => unsupported('needs the times of a command'));
          await forEvery(commands, async (command) => {
            const { end, last } = await needsStamps(command);
            expect(last).to.equal(end);
          });
        },
      ),
  );

  for (const group of GROUPS) {
    const when = allOf(PROFILED, group.when);
    const history = (): Promise<History> => historyOf(device, group);

    const order = `The event of ${group.words} has all its times, and they are in order: queued, submitted, started, ended, completed.`;
    check(`${group.name}/order`, { ...IN_ORDER, rule: order, when }, async () =>
      forEvery((await history()).commands, (one) => weighed(device, [one], () => judgeOrder(one))),
    );

    const nonZero = `The times of ${group.words} are readings of the device's timer, and not all 0.`;
    check(`${group.name}/non-zero`, { ...RECORDED, rule: nonZero, when }, async () =>
      forEvery((await history()).commands, (one) => weighed(device, [one], () => judgeNonZero(device, one))),
    );

    const sequence = `Where ${group.words} has to follow another command, its times show that it was queued later, and started after the other ended.`;
    check(`${group.name}/sequence`, { ...ON_TIME, rule: sequence, when }, async () => {
      const { first, commands, needsAllTimes } = await history();
      await needsAllTimes();
      await forEvery(commands.entries(), ([index, next]) => {
        const previous = commands[index - 1] ?? first ?? unsupported('no command could come before it');
        return weighed(device, [previous, next], () => judgeSequence(device, previous, next));
      });
    });

    const duration =
      `The times of ${group.words} count nanoseconds. If a user event holds a command back, they show at least ` +
      'that wait. They never show more time than the host saw pass.';
    check(`${group.name}/duration`, { ...ON_TIME, rule: duration, when }, async () => {
      const whole = await history();
      await whole.needsAllTimes();
      await forEvery(whole.commands, (one) =>
        weighed(device, [one], () => judgeDuration(device, whole, one)),
      );
    });
  }
});
