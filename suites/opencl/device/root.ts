// RUN: %{run} %s
// What a device that clGetDeviceIDs gave says about itself, its parts and its peers.
import { advise, allOf, blocked, catalogue, check, eachDevice, expect, fail, show } from 'infocheck';
import type { Ending } from '../support/warnings.ts';

const UUID = 'CL_DEVICE_UUID';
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
      // The two tables of OpenCL 1.2 differ on it.
      mustSince: 'opencl-2.0',
      titles: {
        'wrong-value': 'CL_DEVICE_PARTITION_PROPERTIES lists a scheme for a device that cannot be split',
      },
      covers: ['SUB-07'],
    },
    () => {
      // A CPU device has one compute unit on a host with one core. That does no harm if a split works, which
      // sub-device/shapes.ts tries.
      const hasOneUnit = device.reported('CL_DEVICE_MAX_COMPUTE_UNITS').value === 1;
      return advise(
        () =>
          expect(device.reported('CL_DEVICE_PARTITION_MAX_SUB_DEVICES'), 'a partition scheme is listed')
            .given(device.reported('CL_DEVICE_PARTITION_PROPERTIES'))
            .to.be.at.least(2),
        hasOneUnit,
      );
    },
  );

  const rule = `${SYNC_DEVICES} lists only root devices of the device's own platform.`;
  const when = allOf(catalogue.query(SYNC_DEVICES).when, '!imported');
  check(`root/${SYNC_DEVICES}`, { rule, spec: SYNC_DEVICES, when, covers: ['LIM-12'] }, () => {
    const listed = device.reported(SYNC_DEVICES);
    const roots: unknown[] = [device, ...device.siblings].map(({ symbol }) => symbol);
    const others = listed.value.filter((one) => !roots.includes(one));
    if (others.length > 0)
      fail(`${SYNC_DEVICES} has other than root devices: ${others.map(show).join(', ')}`, listed);
  });

  check(
    `repeats/${UUID}`,
    {
      rule: "A device's UUID never changes.",
      spec: UUID,
      when: catalogue.query(UUID).when,
      covers: ['DEV-35'],
    },
    async () => {
      const first = device.reported(UUID);
      const later = await device.ask(UUID, 'protocol').catch((ending: Ending) => {
        if (ending.status === 'UNSUPPORTED') throw ending;
        return blocked('asking again fails', `opencl/device/protocol/${UUID}`);
      });
      expect(later, 'asked again').to.equal(first);
    },
  );
});
