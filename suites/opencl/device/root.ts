// RUN: %{run} %s
// What a device that clGetDeviceIDs gave says about itself, its parts and its peers.
import { check, eachDevice, expect, queryNamed } from 'infocheck';
import { askedEveryWay, checkConcurrency, checkInapplicableQueries } from '../support/asking.ts';
import { expectNone } from '../support/reported.ts';

const SYNC_DEVICES = 'CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR';

eachDevice('opencl/device', (device) => {
  for (const [name, allowed, rule, covers] of [
    ['CL_DEVICE_PARENT_DEVICE', [null], 'A root device has no parent.', 'SUB-01'],
    ['CL_DEVICE_REFERENCE_COUNT', [1], "A root device's reference count is 1.", 'SUB-02'],
    ['CL_DEVICE_PARTITION_TYPE', [[], [0]], "A root device's partition type is empty or a lone 0.", 'SUB-04'],
  ] as const) {
    check(`root/${name}`, { rule, spec: name, when: 'opencl-1.2+', covers: [covers] }, () =>
      expect(device.reported(name)).to.be.oneOf(allowed),
    );
  }

  check(
    'agrees/CL_DEVICE_PARTITION_PROPERTIES',
    {
      rule: 'A device lists a partition scheme only if it can be split into at least two sub-devices.',
      spec: 'CL_DEVICE_PARTITION_PROPERTIES',
      when: 'partitions && !custom',
      advisory: '!opencl-2.0+',
      covers: ['SUB-07'],
    },
    () =>
      expect(device.reported('CL_DEVICE_PARTITION_MAX_SUB_DEVICES'), 'a partition scheme is listed')
        .given(device.reported('CL_DEVICE_PARTITION_PROPERTIES'))
        .to.be.at.least(2),
  );

  check(
    `root/${SYNC_DEVICES}`,
    {
      rule: 'A device synchronizes with root devices of its own platform.',
      spec: SYNC_DEVICES,
      when: `${queryNamed(SYNC_DEVICES).when} && !imported`,
      covers: ['LIM-12'],
    },
    () => {
      const listed = device.reported(SYNC_DEVICES);
      const roots: unknown[] = [device, ...device.siblings].map(({ symbol }) => symbol);
      expectNone(
        listed.value.filter((one) => !roots.includes(one)),
        `${SYNC_DEVICES} has other than root devices`,
        listed,
      );
    },
  );

  check(
    'repeats/CL_DEVICE_UUID',
    {
      rule: "A device's UUID never changes.",
      spec: 'CL_DEVICE_UUID',
      when: queryNamed('CL_DEVICE_UUID').when,
      covers: ['DEV-35'],
    },
    async () => {
      const later = await askedEveryWay(device, 'CL_DEVICE_UUID');
      expect(later, 'asked again').to.equal(await device.ask('CL_DEVICE_UUID'));
    },
  );

  checkConcurrency(device, ['CL_DEVICE_NAME', 'CL_DEVICE_EXTENSIONS']);
  checkInapplicableQueries(device, 'device');
});
