// RUN: %{run} %s
import {
  about,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  fail,
  forEvery,
  setUp,
  unsupported,
} from 'infocheck';
import type { Call, Handle } from 'infocheck';
import { PROFILING, queueWithList, TAKES_LISTS } from '../queue/support/queues.ts';
import {
  expectAtLeast,
  expectAtMost,
  nanosecondsBetween,
  pauseAfter,
  readBothClocks,
  reject,
  timeAround,
  timeBetween,
  TIMED,
  WRONG_TIMELINE,
} from '../timer/support/clocks.ts';
import type { Timestamp } from '../timer/support/clocks.ts';
import { copyWord, enqueue, finished, smallBuffer, userEvent, writeWord } from './support/commands.ts';
import type { Command } from './support/commands.ts';
import { askTimes } from './support/history.ts';
import {
  areInOrder,
  expectInOrder,
  hasNoTimes,
  IN_ORDER,
  ON_TIME,
  PROFILED,
  resolutionOf,
} from './support/times.ts';

/** No bus moves this many bytes within one tick of a timer with `FINE_RESOLUTION` nanoseconds. */
const LARGE_TRANSFER = 2 * 2 ** 20;
const FINE_RESOLUTION = 1000;
/** How far, in nanoseconds, two clocks that are only reasonably synchronized may be apart. */
const SLACK = 100e6;

eachDevice('opencl/profiling', (device) => {
  const when = PROFILED;
  const queue = device.makeQueue('profiled-queue', PROFILING);

  const size = Math.min(
    LARGE_TRANSFER,
    device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 0).number || Infinity,
  );
  const host = device.call('aligned_alloc', [4096, size], { name: 'host-memory' });
  const large = device.makeBuffer('transferred', 0, size);
  const transfer = (name: 'Write' | 'Read', after: Call[]): Command =>
    enqueue(device, queue, [`clEnqueue${name}Buffer`, [large, true, 0, size, host]], {
      name: `profiled-${name.toLowerCase()}`,
      after,
      ...TIMED,
    });
  // One history of blocking commands: a write, a pause once it is complete, and a read.
  const write = transfer('Write', []);
  const drained = device.call('clFinish', [queue], { after: [write.call], ...TIMED });
  const read = transfer('Read', [pauseAfter(device, drained)]);
  const finish = device.call('clFinish', [queue], { after: [read.call], ...TIMED });
  const [written, wasRead] = [write.event.after(drained), read.event.after(finish)];

  // All times are asked together, so that they come from one process even if another check's call crashes it.
  const askHistory = (): Promise<unknown> =>
    Promise.all([written, wasRead].flatMap((event) => askTimes(device, event)));
  const timesOf = async (event: Handle): Promise<Timestamp[]> =>
    (await Promise.all(askTimes(device, event))).map(({ needed }) => needed);
  const transferTimes = async (): Promise<Timestamp[][]> => {
    await setUp(askHistory);
    return Promise.all([written, wasRead].map(timesOf));
  };

  checkObjects(device, {
    object: 'profiling',
    when,
    creation: 'clGetEventProfilingInfo',
    nullHandle: ['CL_INVALID_EVENT'],
    specimens: [
      {
        name: 'profiled',
        description: 'the event of a profiled write',
        make: async () => {
          await askHistory().catch(() => undefined);
          return { handle: written, madeBy: write.call };
        },
      },
      {
        name: 'profiled-copy',
        description: 'the event of a profiled copy',
        make: (name) => {
          const own = device.has(TAKES_LISTS)
            ? queueWithList(device, 'profiled-by-list', ['CL_QUEUE_PROPERTIES', PROFILING, 0])
            : device.makeQueue('other-profiled-queue', PROFILING);
          const command = enqueue(device, own, copyWord(smallBuffer(device, 'profiled-buffer')), { name });
          return { handle: finished(device, own, command), madeBy: command.call };
        },
      },
    ],
  });

  const expectNoTimes = (event: Handle): Promise<void> =>
    forEvery(askTimes(device, event), (answer) => expectStatus(answer, 'CL_PROFILING_INFO_NOT_AVAILABLE'));

  // OpenCL 1.0 demands the error only if profiling is off and the times are also not available.
  check(
    'error/without-profiling',
    { ...hasNoTimes('a command on a queue without profiling'), mustSince: 'opencl-1.1' },
    () => {
      const unprofiled = device.makeQueue('unprofiled-queue');
      const plan = writeWord(smallBuffer(device, 'unprofiled-buffer'));
      const event = finished(device, unprofiled, enqueue(device, unprofiled, plan, { name: 'unprofiled' }));
      return about('the event of a write on a queue without profiling', () => expectNoTimes(event));
    },
  );
  check('error/user-event', hasNoTimes('a user event', 'opencl-1.1+'), () =>
    about('a completed user event', () => expectNoTimes(userEvent(device, 'user-complete', 0).event)),
  );

  const order = 'A blocking transfer is queued, submitted, started, ended and completed in that order.';
  check('order', { ...IN_ORDER, rule: order, when }, async () =>
    forEvery(await transferTimes(), expectInOrder),
  );

  const advance =
    "From one finished command to the next, each profiling time advances by as many nanoseconds as the host's clock shows.";
  check('advance', { ...ON_TIME, rule: advance, when }, async () => {
    const [ofWrite = [], ofRead = []] = await transferTimes();
    const [least, most] = [await timeBetween(drained, read.call), await timeAround(write.call, finish)];
    await forEvery(ofRead.entries(), ([stage, later]) => {
      const interval = { earlier: ofWrite[stage] as Timestamp, later, resolution: resolutionOf(device) };
      expectAtLeast(interval, least);
      expectAtMost(interval, most);
    });
  });

  const span = 'A large blocking read takes some time, and no more than the host waited for it.';
  check('span', { ...ON_TIME, rule: span, when }, async () => {
    const [, times = []] = await transferTimes();
    if (!areInOrder(times)) unsupported('needs times that are in order');
    const [earlier, later] = times.slice(2) as [Timestamp, Timestamp];
    const interval = { earlier, later, resolution: resolutionOf(device) };
    if (
      interval.resolution <= FINE_RESOLUTION &&
      size === LARGE_TRANSFER &&
      nanosecondsBetween(earlier, later) === 0
    )
      reject(interval, fail, `reading ${size} bytes takes time`, '>=', 1);
    expectAtMost(interval, await timeAround(read.call, finish));
  });

  check(
    'timebase',
    {
      rule: "A command's times are on the clock that clGetDeviceAndHostTimer reads.",
      spec: 'clGetDeviceAndHostTimer',
      when: `${when} && platform-opencl-2.1+ && opencl-2.1+ && host-timer`,
      titles: { 'wrong-value': 'clGetEventProfilingInfo and clGetDeviceAndHostTimer read different clocks' },
      impact: WRONG_TIMELINE,
    },
    async () => {
      const before = readBothClocks(device, device.after(queue));
      const command = enqueue(device, queue, copyWord(smallBuffer(device, 'clocked')), { after: [before] });
      const done = device.call('clFinish', [queue], { after: [command.call] });
      const after = readBothClocks(device, device.after(done));
      await Promise.allSettled([after.result(), ...askTimes(device, command.event.after(done))]);
      if (!(await before.result()).succeeded) unsupported('the timers cannot be read');
      const [earliest, latest]: [Timestamp, Timestamp] = [await before.read(), await after.read()];
      await forEvery(await setUp(() => timesOf(command.event.after(done))), (time) => {
        if (nanosecondsBetween(time, earliest) > SLACK) expect(time).to.be.at.least(earliest);
        if (nanosecondsBetween(latest, time) > SLACK) expect(time).to.be.at.most(latest);
      });
    },
  );
});
