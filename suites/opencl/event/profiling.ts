// RUN: %{run} %s
import { about, blocked, check, checkObjects, eachDevice, expect, expectStatus, forEvery } from 'infocheck';
import { setUp, sweep } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import { PROFILING } from '../queue/support/queues.ts';
import { atMost, judgeTimes, noShorter, tooBusy, within, type Interval } from '../timer/support/bounds.ts';
import { nameFor, nanosecondsBetween, PAUSE, pauseAfter, readBothClocks } from '../timer/support/clocks.ts';
import { timeAround, timeBetween, TIMED, WRONG_TIMELINE } from '../timer/support/clocks.ts';
import type { Timestamp } from '../timer/support/clocks.ts';
import { copyWord, enqueue, smallBuffer, userEvent, type Command } from './support/commands.ts';
import { GROUPS } from './support/groups.ts';
import { eventTables } from './support/tables.ts';
import { forEveryCommand } from './support/trials.ts';
import { askTimes, expectInOrder, hasNoTimes, IN_ORDER, ON_TIME, PROFILED } from './support/times.ts';
import { resolutionOf, reversalIn, timeQueriesOf } from './support/times.ts';

/** No bus moves this many bytes within one tick of a timer with `FINE_RESOLUTION` nanoseconds. */
const LARGE_TRANSFER = 2 * 2 ** 20;
const FINE_RESOLUTION = 1000;
/** How far, in nanoseconds, two clocks that are only reasonably synchronized may be apart. */
const SLACK = 100e6;

/** A blocking command, and the clFinish after it. */
type Transfer = Command & { finish: Call };

eachDevice('opencl/profiling', (device) => {
  const when = PROFILED;
  const queue = device.makeQueue('profiled-queue', PROFILING);

  const size = Math.min(
    LARGE_TRANSFER,
    device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE', 0).number || Infinity,
  );
  const host = device.call('aligned_alloc', [4096, size], { name: 'host-memory' });
  const large = device.makeBuffer('transferred', 0, size);
  function transfer(way: 'Write' | 'Read', pause: number, after: Call[]): Transfer {
    const settings = { name: nameFor(`profiled-${way.toLowerCase()}`, pause), after, ...TIMED };
    const { call, event } = enqueue(
      device,
      queue,
      [`clEnqueue${way}Buffer`, [large, true, 0, size, host]],
      settings,
    );
    const finish = device.call('clFinish', [queue], { after: [call], ...TIMED });
    return { call, finish, event: event.after(finish) };
  }

  /** A write, a pause once it is complete, and a read. */
  async function transfers(pause = PAUSE): Promise<{ write: Transfer; read: Transfer }> {
    const write = transfer('Write', pause, []);
    const read = transfer('Read', pause, [pauseAfter(device, write.finish, pause)]);
    // All times are asked together, so that they come from one process even if another check's call crashes it.
    await Promise.allSettled([write, read].map(({ event }) => askTimes(device, event)));
    return { write, read };
  }

  const timesOf = async (event: Handle): Promise<Timestamp[]> =>
    (await setUp(() => askTimes(device, event))).map(({ needed }) => needed);

  checkObjects(device, {
    object: 'profiling',
    when,
    creation: 'clGetEventProfilingInfo',
    nullHandle: ['CL_INVALID_EVENT'],
    specimens: sweep(device, eventTables(device, [PROFILING]), {
      named: { profiled: { is: [] }, 'profiled-copy': { is: ['of-a-copy'] } },
      ask: ({ handle }) => ({ handle }),
    }),
  });

  const expectNoTimes = (event: Handle): Promise<void> =>
    forEvery(timeQueriesOf(device), (query) =>
      expectStatus(event.ask(query), 'CL_PROFILING_INFO_NOT_AVAILABLE'),
    );

  // OpenCL 1.0 demands the error only if profiling is off and the times are also not available.
  check(
    'error/without-profiling',
    { ...hasNoTimes('a command on a queue without profiling'), mustSince: 'opencl-1.1' },
    () => {
      const batches = GROUPS.filter(({ when }) => device.has(when)).flatMap((group) =>
        group.batches.slice(0, 1),
      );
      const unprofiled = batches.filter(
        ({ queueBits }) => !queueBits || !queueBits(device).includes(PROFILING),
      );
      return forEveryCommand(device, unprofiled, ({ event }) => expectNoTimes(event));
    },
  );
  check('error/user-event', hasNoTimes('a user event', 'opencl-1.1+'), () =>
    about('a completed user event', () => expectNoTimes(userEvent(device, 'user-complete', 0).event)),
  );

  const order = 'A blocking transfer is queued, submitted, started, ended and completed in that order.';
  check('order', { ...IN_ORDER, rule: order, when }, async () =>
    forEvery(Object.entries(await transfers()), async ([, { event }]) => expectInOrder(await timesOf(event))),
  );

  const advance =
    "From one finished command to the next, each profiling time advances by as many nanoseconds as the host's clock shows.";
  check('advance', { ...ON_TIME, rule: advance, when }, () => {
    const [queries, tick] = [timeQueriesOf(device), resolutionOf(device)];
    return forEvery(queries, (query) =>
      judgeTimes(tick, async (pause) => {
        const { write, read } = await transfers(pause);
        const both = [await timesOf(write.event), await timesOf(read.event)];
        const interval = both.map((times) => times[queries.indexOf(query)]) as Interval;
        const least = await timeBetween(write.finish, read.call);
        return within(interval, least, await timeAround(write.call, read.finish), tick);
      }),
    );
  });

  const span = 'A large blocking read takes some time, and no more than the host waited for it.';
  check('span', { ...ON_TIME, rule: span, when }, () => {
    const tick = resolutionOf(device);
    return judgeTimes(tick, async (pause) => {
      const { read } = await transfers(pause);
      const times = await timesOf(read.event);
      if (reversalIn(times)) blocked('needs times that are in order', 'opencl/profiling/order');
      const [start, end] = times.slice(2) as Interval;
      const waited = await timeAround(read.call, read.finish);
      const bounds = atMost([start, end], waited, tick);
      if (tick <= FINE_RESOLUTION && size === LARGE_TRANSFER)
        bounds.push(noShorter([start, end], 1, `reading ${size} bytes takes time`));
      return { bounds, isDelayed: waited > pause };
    });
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
      await Promise.allSettled([after.result(), askTimes(device, command.event.after(done))]);
      if (!(await before.result()).succeeded)
        blocked('the timers cannot be read', 'opencl/timer/CL_PLATFORM_HOST_TIMER_RESOLUTION');
      const [earliest, latest]: Interval = [await before.read(), await after.read()];
      const times = await timesOf(command.event.after(done));
      return forEvery(timeQueriesOf(device), async (query) => {
        const time = times[timeQueriesOf(device).indexOf(query)] as Timestamp;
        if (nanosecondsBetween(time, earliest) > SLACK) expect(time).to.be.at.least(earliest);
        if (nanosecondsBetween(latest, time) > SLACK) expect(time).to.be.at.most(latest);
        if ((await timeAround(before, after)) > SLACK) tooBusy();
      });
    },
  );
});
