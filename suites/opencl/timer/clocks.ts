// RUN: %{run} %s
import { blocked, check, eachDevice, expect, expectStatus, forEvery, out, together } from 'infocheck';
import type { Call, Handle } from 'infocheck';
import { judgeTimes, within, type Interval } from './support/bounds.ts';
import { nameFor, PAUSE, pauseAfter, readBothClocks, timeAround, timeBetween } from './support/clocks.ts';
import { WRONG_TIMELINE } from './support/clocks.ts';

const [DEVICE_TIME, HOST_TIME] = [0, 1];
const RESOLUTION = 'CL_PLATFORM_HOST_TIMER_RESOLUTION';

eachDevice('opencl/timer', (device) => {
  const spec = 'clGetDeviceAndHostTimer';
  const when = 'platform-opencl-2.1+ && opencl-2.1+ && host-timer && !custom';
  const covers = ['PLAT-11'];
  const readHostClock = (subject: Handle, name?: string): Call =>
    device.call('clGetHostTimer', [subject, out('cl_ulong')], { name, volatile: true });

  /** Reads the host's clock, then both clocks before and after a pause, and then the host's again. */
  async function readClocks(pause: number): Promise<[Call, Call, Call, Call]> {
    const first = readHostClock(device, pause === PAUSE ? undefined : nameFor('host-time', pause));
    const before = readBothClocks(device, device.after(first));
    const after = readBothClocks(device, device.after(pauseAfter(device, before, pause)));
    const last = readHostClock(device.after(after));
    // The last reading depends on all the others, so asking for it makes them all in one process.
    await last.result().catch(() => undefined);
    for (const call of [first, before])
      if (!(await call.result()).succeeded)
        blocked('the timers cannot be read', `opencl/timer/${RESOLUTION}`);
    return [first, before, after, last];
  }

  const expectNanoseconds = (output: number, resolution: number): Promise<void> =>
    judgeTimes(resolution, async (pause) => {
      const [, before, after] = await readClocks(pause);
      const interval: Interval = [await before.read(output), await after.read(output)];
      return within(interval, await timeBetween(before, after), await timeAround(before, after), resolution);
    });

  async function expectOneHostClock(): Promise<void> {
    const [first, before, after, last] = await readClocks(PAUSE);
    expect(await before.read(HOST_TIME)).to.be.at.least(await first.read());
    expect(await last.read()).to.be.at.least(await after.read(HOST_TIME));
  }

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
      const status = value === 0 ? 'CL_INVALID_OPERATION' : 'CL_SUCCESS';
      const calls = {
        clGetHostTimer: readHostClock(device.after(device.context)),
        [spec]: readBothClocks(device),
      };
      return forEvery(Object.entries(calls), ([, call]) =>
        expectStatus(call, status, `the resolution is ${value}`),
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
    () =>
      together({
        'one clock': expectOneHostClock,
        nanoseconds: () => expectNanoseconds(HOST_TIME, device.platform.reported(RESOLUTION).number),
      }),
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
    () => expectNanoseconds(DEVICE_TIME, device.reported('CL_DEVICE_PROFILING_TIMER_RESOLUTION').number),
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
      await readClocks(PAUSE);
      const calls = {
        clGetHostTimer: device.call('clGetHostTimer', [device, null]),
        device_timestamp: device.call(spec, [device, null, out('cl_ulong')]),
        host_timestamp: device.call(spec, [device, out('cl_ulong'), null]),
      };
      return forEvery(Object.entries(calls), ([, call]) => expectStatus(call, 'CL_INVALID_VALUE'));
    },
  );
});
