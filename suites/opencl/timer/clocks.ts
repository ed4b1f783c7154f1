// RUN: %{run} %s
import { check, eachDevice, expect, expectStatus, forEvery, out, unsupported } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import {
  expectAtLeast,
  expectAtMost,
  pauseAfter,
  readBothClocks,
  timeAround,
  timeBetween,
  WRONG_TIMELINE,
} from './support/clocks.ts';
import type { Timestamp } from './support/clocks.ts';

const RESOLUTION = 'CL_PLATFORM_HOST_TIMER_RESOLUTION';

eachDevice('opencl/timer', (device) => {
  const spec = 'clGetDeviceAndHostTimer';
  const when = 'platform-opencl-2.1+ && opencl-2.1+ && host-timer && !custom';
  const covers = ['PLAT-11'];
  const readHostClock = (subject: Handle): Call =>
    device.call('clGetHostTimer', [subject, out('cl_ulong')], { volatile: true });

  const hostBefore = readHostClock(device);
  const bothBefore = readBothClocks(device, device.after(hostBefore));
  const pause = pauseAfter(device, bothBefore);
  const bothAfter = readBothClocks(device, device.after(pause));
  const hostAfter = readHostClock(device.after(bothAfter));
  const needsTimers = async (): Promise<void> => {
    // The last reading depends on all the others, so asking for it makes them all in one process.
    await hostAfter.result().catch(() => undefined);
    for (const call of [hostBefore, bothBefore])
      if (!(await call.result()).succeeded) unsupported('the timers cannot be read');
  };

  const expectNanoseconds = async (output: number, resolution: number): Promise<void> => {
    const [earlier, later]: [Timestamp, Timestamp] = [
      await bothBefore.read(output),
      await bothAfter.read(output),
    ];
    expectAtLeast({ earlier, later, resolution }, await timeBetween(bothBefore, bothAfter));
    expectAtMost({ earlier, later, resolution }, await timeAround(bothBefore, bothAfter));
  };
  const impact = WRONG_TIMELINE;

  check(
    RESOLUTION,
    {
      rule: `clGetHostTimer and ${spec} succeed if ${RESOLUTION} is above 0, and give CL_INVALID_OPERATION if it is 0.`,
      spec: RESOLUTION,
      when: 'platform-opencl-2.1+ && opencl-2.1+ && (host-timer || platform-opencl-3.0+) && !custom',
      covers: ['PLAT-11', 'OPT-19'],
      titles: {
        refused: `The timer functions contradict ${RESOLUTION}`,
        accepted: `The timer functions contradict ${RESOLUTION}`,
      },
    },
    () => {
      const { value } = device.platform.reported(RESOLUTION);
      return forEvery([readHostClock(device.after(device.context)), readBothClocks(device)], (call) =>
        expectStatus(call, value === 0 ? 'CL_INVALID_OPERATION' : 'CL_SUCCESS', `the resolution is ${value}`),
      );
    },
  );

  const rule = 'The host clock advances in nanoseconds, and both timer functions read the same one.';
  check(
    'host-clock',
    {
      rule,
      spec: 'clGetHostTimer',
      when,
      covers,
      impact,
      titles: {
        'wrong-value': "The timer functions do not give the host's time in nanoseconds on one clock",
      },
    },
    async () => {
      await needsTimers();
      const [before, after]: [Timestamp, Timestamp] = [await bothBefore.read(1), await bothAfter.read(1)];
      expect(before).to.be.at.least(await hostBefore.read());
      expect(await hostAfter.read()).to.be.at.least(after);
      await expectNanoseconds(1, device.platform.reported(RESOLUTION).number);
    },
  );

  check(
    'device-clock',
    {
      rule: 'The device clock advances in nanoseconds.',
      spec,
      when,
      covers,
      impact,
      titles: { 'wrong-value': "clGetDeviceAndHostTimer does not give the device's time in nanoseconds" },
    },
    async () => {
      await needsTimers();
      await expectNanoseconds(0, device.reported('CL_DEVICE_PROFILING_TIMER_RESOLUTION').number);
    },
  );

  check(
    'error/null-output',
    {
      rule: `clGetHostTimer and ${spec} give CL_INVALID_VALUE for a NULL output.`,
      spec,
      when,
      tries: ['clGet', 'a NULL output'],
    },
    async () => {
      await needsTimers();
      const calls = [
        device.call('clGetHostTimer', [device, null]),
        device.call(spec, [device, null, out('cl_ulong')]),
        device.call(spec, [device, out('cl_ulong'), null]),
      ];
      await forEvery(calls, (call) => expectStatus(call, 'CL_INVALID_VALUE'));
    },
  );
});
