// RUN: %{run} %s
import {
  check,
  eachDevice,
  expect,
  forEvery,
  out,
  unsupported,
  type Call,
  type Handle,
  type Input,
} from 'infocheck';
import { expectAdvance, pauseAfter, readBothClocks, type Timestamp } from '../support/clocks.ts';

eachDevice('opencl/timer', (device) => {
  const when = 'platform-opencl-2.1+ && opencl-2.1+ && host-timer && !custom';
  const readHostClock = (subject: Handle): Call =>
    device.call('clGetHostTimer', [subject, out('cl_ulong')], { volatile: true });
  const timeOf = async (call: Call, output = 0): Promise<Timestamp> => (await call.result()).output(output);

  const hostBefore = readHostClock(device);
  const bothBefore = readBothClocks(device, device.after(hostBefore));
  const pause = pauseAfter(device, bothBefore);
  const bothAfter = readBothClocks(device, device.after(pause));
  const hostAfter = readHostClock(device.after(bothAfter));
  const needsTimers = async (): Promise<void> => {
    // The last reading brings all the others, from one process.
    await hostAfter.result().catch(() => undefined);
    for (const call of [hostBefore, bothBefore])
      if (!(await call.result()).succeeded) unsupported('the timers cannot be read');
  };

  check(
    'CL_PLATFORM_HOST_TIMER_RESOLUTION',
    {
      rule: 'Both timer functions succeed if the resolution is above 0, and give CL_INVALID_OPERATION if it is 0.',
      spec: 'CL_PLATFORM_HOST_TIMER_RESOLUTION',
      when: 'platform-opencl-2.1+ && opencl-2.1+ && (host-timer || platform-opencl-3.0+) && !custom',
      covers: ['PLAT-11', 'OPT-19'],
    },
    () => {
      const claim = device.platform.reported('CL_PLATFORM_HOST_TIMER_RESOLUTION');
      return forEvery([readHostClock(device.after(device.context)), readBothClocks(device)], async (call) =>
        expect((await call.result()).status, `the resolution is ${claim.value}`).to.equal(
          claim.value === 0 ? 'CL_INVALID_OPERATION' : 'CL_SUCCESS',
        ),
      );
    },
  );

  check(
    'host-clock',
    {
      rule: 'The host clock advances in nanoseconds, and both timer functions read the same one.',
      spec: 'clGetHostTimer',
      when,
      covers: ['PLAT-11'],
    },
    async () => {
      await needsTimers();
      const [first, second, third, fourth] = await Promise.all([
        timeOf(hostBefore),
        timeOf(bothBefore, 1),
        timeOf(bothAfter, 1),
        timeOf(hostAfter),
      ]);
      expect(second).to.be.at.least(first);
      expect(fourth).to.be.at.least(third);
      await expectAdvance(
        [second, third],
        pause,
        device.platform.number('CL_PLATFORM_HOST_TIMER_RESOLUTION'),
      );
    },
  );

  check(
    'device-clock',
    {
      rule: 'The device clock advances in nanoseconds.',
      spec: 'clGetDeviceAndHostTimer',
      when,
      covers: ['PLAT-11'],
    },
    async () => {
      await needsTimers();
      const times = await Promise.all([timeOf(bothBefore), timeOf(bothAfter)]);
      await expectAdvance(times, pause, device.number('CL_DEVICE_PROFILING_TIMER_RESOLUTION'));
    },
  );

  check(
    'error/null-output',
    {
      rule: 'The timer functions give CL_INVALID_VALUE for a NULL output.',
      spec: 'clGetDeviceAndHostTimer',
      when,
    },
    async () => {
      await needsTimers();
      const both = (...outputs: Input[]): Call =>
        device.call('clGetDeviceAndHostTimer', [device, ...outputs]);
      const calls = [
        device.call('clGetHostTimer', [device, null]),
        both(null, out('cl_ulong')),
        both(out('cl_ulong'), null),
      ];
      await forEvery(calls, async (call) =>
        expect((await call.result()).status).to.equal('CL_INVALID_VALUE'),
      );
    },
  );
});
