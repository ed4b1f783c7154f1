// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, unsupported, warn } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import {
  expectAdvance,
  nanosecondsBetween,
  pauseAfter,
  readBothClocks,
  type Timestamp,
} from '../support/clocks.ts';
import {
  copyWord,
  enqueue,
  finished,
  smallBuffer,
  userEvent,
  writeWord,
  type Command,
} from '../support/commands.ts';
import { PROFILING } from '../support/queues.ts';
import { checkObjects } from '../support/specimens.ts';

const STAGES = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'] as const;
/** No link moves this much within a tick of a fine timer. */
const TRANSFER_BYTES = 2 * 2 ** 20;
const FINE_RESOLUTION = 1000;
/** How far, in nanoseconds, two clocks that are only reasonably synchronized may be apart. */
const SLACK = 100e6;

eachDevice('opencl/profiling', (device) => {
  const when = 'profiling && !custom';
  const spec = 'event-profiling-info-table';
  const queue = device.makeQueue('profiled-queue', PROFILING);

  const host = device.call('aligned_alloc', [4096, TRANSFER_BYTES], { name: 'host-memory' });
  const large = device.call('clCreateBuffer', [device.context, 0, TRANSFER_BYTES, null], {
    name: 'transferred',
  });
  const transfer = (name: 'Write' | 'Read', after: Call[]): Command =>
    enqueue(device, queue, [`clEnqueue${name}Buffer`, [large, true, 0, TRANSFER_BYTES, host]], {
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
  const askTimes = (event: Handle): Promise<unknown>[] =>
    stages().map((stage) => event.ask(`CL_PROFILING_COMMAND_${stage}`));
  // Asked together, so that all come from one run of the history even if something else ends the driver's process.
  let asked: Promise<unknown> | undefined;
  const askHistory = (): Promise<unknown> =>
    (asked ??= Promise.allSettled([written, wasRead].flatMap(askTimes)));
  const timeOf = async (event: Handle, stage: (typeof STAGES)[number]): Promise<Timestamp> => {
    await askHistory();
    const answer = await event.ask(`CL_PROFILING_COMMAND_${stage}`);
    return answer.succeeded ? answer.fact : unsupported(`needs an answer to CL_PROFILING_COMMAND_${stage}`);
  };
  const resolution = (): number => device.number('CL_DEVICE_PROFILING_TIMER_RESOLUTION');

  checkObjects(device, {
    object: 'profiling',
    when,
    creation: 'clGetEventProfilingInfo',
    nullHandle: ['CL_INVALID_EVENT'],
    specimens: [
      { name: 'profiled', make: () => askHistory().then(() => ({ handle: written, madeBy: write.call })) },
    ],
  });

  const expectNoTimes = (event: Handle): Promise<void> =>
    forEvery(stages(), async (stage) => {
      const { status } = await event.ask(`CL_PROFILING_COMMAND_${stage}`);
      expect(status).to.equal('CL_PROFILING_INFO_NOT_AVAILABLE');
    });

  check(
    'error/without-profiling',
    {
      rule: 'A command on a queue without profiling gives CL_PROFILING_INFO_NOT_AVAILABLE.',
      spec: 'clGetEventProfilingInfo',
      when: '!custom',
    },
    () => {
      const plain = device.makeQueue('unprofiled-queue');
      const command = enqueue(device, plain, writeWord(smallBuffer(device, 'unprofiled-buffer')), {
        name: 'unprofiled',
      });
      return expectNoTimes(finished(device, plain, command));
    },
  );

  check(
    'error/user-event',
    {
      rule: 'A user event gives CL_PROFILING_INFO_NOT_AVAILABLE.',
      spec: 'clGetEventProfilingInfo',
      when: 'opencl-1.1+ && !custom',
    },
    () => expectNoTimes(userEvent(device, 'user-complete', 0).event),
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

  check(
    'advance',
    {
      rule: 'Each time of a command is later, in nanoseconds, than that of one which ended before it was queued.',
      spec,
      when,
    },
    () =>
      forEvery(stages(), async (stage) =>
        expectAdvance(
          await Promise.all([timeOf(written, stage), timeOf(wasRead, stage)]),
          pause,
          resolution(),
        ),
      ),
  );

  check(
    'span',
    { rule: 'A large blocking read takes some time, and no more than its call did.', spec, when },
    async () => {
      const [start, end] = await Promise.all([timeOf(wasRead, 'START'), timeOf(wasRead, 'END')]);
      if (resolution() <= FINE_RESOLUTION)
        expect(end, `${TRANSFER_BYTES} bytes were read`).to.be.above(start);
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
      const earliest: Timestamp = (await before.result()).output();
      const latest: Timestamp = (await after.result()).output();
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
    async () => {
      const [end, complete] = await Promise.all([timeOf(written, 'END'), timeOf(written, 'COMPLETE')]);
      expect(complete).to.equal(end);
    },
  );
});
