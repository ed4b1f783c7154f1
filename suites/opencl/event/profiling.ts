// RUN: %{run} %s
import {
  about,
  allOf,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  unsupported,
  warn,
} from 'infocheck';
import type { Answer, Call, Handle, Rule } from 'infocheck';
import { PROFILING } from '../queue/support/queues.ts';
import { expectAdvance, nanosecondsBetween, pauseAfter, readBothClocks } from '../timer/support/clocks.ts';
import type { Timestamp } from '../timer/support/clocks.ts';
import { copyWord, enqueue, finished, smallBuffer, userEvent, writeWord } from './support/commands.ts';
import type { Command } from './support/commands.ts';

const STAGES = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'] as const;
/** No link moves this much within a tick of a fine timer. */
const LARGE_TRANSFER = 2 * 2 ** 20;
const FINE_RESOLUTION = 1000;
/** How far, in nanoseconds, two clocks that are only reasonably synchronized may be apart. */
const SLACK = 100e6;

eachDevice('opencl/profiling', (device) => {
  const when = 'profiling && !custom';
  const spec = 'event-profiling-info-table';
  const queue = device.makeQueue('profiled-queue', PROFILING);

  const size = Math.min(
    LARGE_TRANSFER,
    Number(device.reportedOr('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 0)) || Infinity,
  );
  const host = device.call('aligned_alloc', [4096, size], { name: 'host-memory' });
  const large = device.makeBuffer('transferred', 0, size);
  const transfer = (name: 'Write' | 'Read', after: Call[]): Command =>
    enqueue(device, queue, [`clEnqueue${name}Buffer`, [large, true, 0, size, host]], {
      name: `profiled-${name.toLowerCase()}`,
      after,
      timed: true,
      volatile: true,
    });
  // One history: a write, a pause once it is complete, and a read.
  const write = transfer('Write', []);
  const pause = pauseAfter(device, device.call('clFinish', [queue], { after: [write.call] }));
  const read = transfer('Read', [pause]);
  const [written, wasRead] = [finished(device, queue, write), finished(device, queue, read)];

  const stages = (): (typeof STAGES)[number][] =>
    STAGES.filter((stage) => stage !== 'COMPLETE' || device.has('opencl-2.0+'));
  const askTimes = (event: Handle): Promise<Answer<unknown>>[] =>
    stages().map((stage) => event.ask(`CL_PROFILING_COMMAND_${stage}`));
  // Asked together, so that all come from one run of the history even if something else ends the driver's process.
  let asked: Promise<unknown> | undefined;
  const askHistory = (): Promise<unknown> =>
    (asked ??= Promise.allSettled([written, wasRead].flatMap(askTimes)));
  const timeOf = async (event: Handle, stage: (typeof STAGES)[number]): Promise<Timestamp> => {
    await askHistory();
    return (await event.ask(`CL_PROFILING_COMMAND_${stage}`)).needed;
  };
  const resolution = (): number => device.number('CL_DEVICE_PROFILING_TIMER_RESOLUTION');

  checkObjects(device, {
    object: 'profiling',
    when,
    creation: 'clGetEventProfilingInfo',
    nullHandle: ['CL_INVALID_EVENT'],
    specimens: [
      {
        name: 'profiled',
        description: 'the event of a profiled write',
        make: () => askHistory().then(() => ({ handle: written, madeBy: write.call })),
      },
    ],
  });

  const hasNoTimes = (what: string, condition?: string): Rule => ({
    rule: `${what} gives CL_PROFILING_INFO_NOT_AVAILABLE.`,
    spec: 'clGetEventProfilingInfo',
    when: allOf(condition, '!custom'),
  });
  const expectNoTimes = (event: Handle): Promise<void> =>
    forEvery(askTimes(event), (answer) => expectStatus(answer, 'CL_PROFILING_INFO_NOT_AVAILABLE'));

  check('error/without-profiling', hasNoTimes('A command on a queue without profiling'), () => {
    const unprofiled = device.makeQueue('unprofiled-queue');
    const plan = writeWord(smallBuffer(device, 'unprofiled-buffer'));
    const event = finished(device, unprofiled, enqueue(device, unprofiled, plan, { name: 'unprofiled' }));
    return about('the event of a write on a queue without profiling', () => expectNoTimes(event));
  });
  check('error/user-event', hasNoTimes('A user event', 'opencl-1.1+'), () =>
    about('a completed user event', () => expectNoTimes(userEvent(device, 'user-complete', 0).event)),
  );

  check(
    'order',
    { rule: 'A command is queued, submitted, started, ended and completed in that order.', spec, when },
    () =>
      forEvery([written, wasRead], async (event) => {
        const times = await Promise.all(stages().map((stage) => timeOf(event, stage)));
        times.slice(1).forEach((time, previous) => expect(time).to.be.at.least(times[previous] as Timestamp));
      }),
  );

  const rule =
    'Each time of a command is later, in nanoseconds, than that of one which ended before it was queued.';
  check('advance', { rule, spec, when }, () =>
    forEvery(stages(), async (stage) =>
      expectAdvance(await timeOf(written, stage), await timeOf(wasRead, stage), pause, resolution()),
    ),
  );

  check(
    'span',
    { rule: 'A large blocking read takes some time, and no more than its call did.', spec, when },
    async () => {
      const [start, end] = await Promise.all([timeOf(wasRead, 'START'), timeOf(wasRead, 'END')]);
      if (resolution() <= FINE_RESOLUTION && size === LARGE_TRANSFER)
        expect(end, `${size} bytes were read`).to.be.above(start);
      const most = ((await read.call.result()).seconds ?? 0) * 2e9 + 2 * resolution() + SLACK;
      if (nanosecondsBetween(start, end) > most)
        warn('the read took far longer than its blocking call', start, end);
    },
  );

  check(
    'timebase',
    {
      rule: "A command's times are on the clock that clGetDeviceAndHostTimer reads.",
      spec: 'clGetDeviceAndHostTimer',
      when: `${when} && platform-opencl-2.1+ && opencl-2.1+ && host-timer`,
    },
    async () => {
      const before = readBothClocks(device, device.after(queue));
      const command = enqueue(device, queue, copyWord(smallBuffer(device, 'clocked')), { after: [before] });
      const finish = device.call('clFinish', [queue], { after: [command.call] });
      const after = readBothClocks(device, device.after(finish));
      await Promise.allSettled([after.result(), ...askTimes(command.event.after(finish))]);
      if (!(await before.result()).succeeded) unsupported('the timers cannot be read');
      const [earliest, latest]: [Timestamp, Timestamp] = [await before.read(), await after.read()];
      await forEvery(stages(), async (stage) => {
        const time = await timeOf(command.event.after(finish), stage);
        if (nanosecondsBetween(time, earliest) > SLACK) expect(time).to.be.at.least(earliest);
        if (nanosecondsBetween(latest, time) > SLACK) expect(time).to.be.at.most(latest);
      });
    },
  );

  check(
    'without-children/CL_PROFILING_COMMAND_COMPLETE',
    {
      rule: 'Without device-side enqueue, a command completes when it ends.',
      spec: 'opencl-3.0-backwards-compatibility',
      when: `${when} && opencl-3.0+ && !device-queues`,
      covers: ['OPT-06'],
    },
    async () => expect(await timeOf(written, 'COMPLETE')).to.equal(await timeOf(written, 'END')),
  );
});
