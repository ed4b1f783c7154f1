// RUN: %{run} %s
// A CPU device is its host, so it cannot be far larger. The host is the one that the record names.
import { check, eachDevice, expect, untested, type Host, type QueryName } from 'infocheck';

const GIB = 1024 ** 3;

/** Each bound has a floor, since emulators report fixed sizes and a run may be kept to a few of the cores. */
const BOUNDS: [QueryName, limit: string, (host: Host) => [has: string, most: number]][] = [
  [
    'CL_DEVICE_GLOBAL_MEM_SIZE',
    "1.5 times its host's memory, or 4 GiB if that is more",
    ({ memoryBytes }) => [`${memoryBytes} bytes`, Math.max(4 * GIB, Math.ceil(1.5 * memoryBytes))],
  ],
  [
    'CL_DEVICE_MAX_COMPUTE_UNITS',
    '4 compute units for each core of its host, or 16 if that is more',
    ({ cores }) => [`${cores} ${cores === 1 ? 'core' : 'cores'} for this run`, Math.max(16, 4 * cores)],
  ],
];

eachDevice('opencl/device/host', (device) => {
  for (const [name, limit, bound] of BOUNDS) {
    const rule = `A CPU device should report at most ${limit}.`;
    const titles = { 'wrong-value': `${name} is far more than the host has` };
    const impact = 'An application sizes its work for a machine that is not there.';
    check(name, { rule, spec: name, when: 'cpu', advisory: true, titles, impact }, () => {
      const { host } = device;
      if (device.isImported || !host?.cores || !host.memoryBytes) untested('the host is not known');
      const [has, most] = bound(host);
      expect(device.reported(name), `the host has ${has}`).to.be.at.most(most);
    });
  }
});
