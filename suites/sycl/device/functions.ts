// RUN: %{run} %s
import { eachDevice, expect, forEvery } from 'infocheck';
import { checkHasExtension } from '../support/extensions.ts';
import { checkSignatures, checkValue } from '../support/functions.ts';
import { SOURCE } from '../support/kernels.ts';

eachDevice('sycl/device', (device) => {
  checkSignatures(device, 'device');
  checkHasExtension(device);
  const devices = [device, ...(device.has('partition-equally') ? [device.object('equal-part')] : [])];

  checkValue(
    device,
    'device',
    'get_platform',
    { rule: 'get_platform gives the platform that lists the device or its parent.' },
    () => forEvery(devices, async (one) => expect(await one.call('get_platform')).to.equal('platform')),
  );

  for (const type of ['cpu', 'gpu', 'accelerator']) {
    const titles = { 'wrong-value': `is_${type}() contradicts has(aspect::${type})` };
    checkValue(
      device,
      'device',
      `is_${type}`,
      { rule: `is_${type} is the same as has(aspect::${type}).`, titles },
      () =>
        forEvery(devices, async (one) =>
          expect(await one.call(`is_${type}`)).to.equal(await one.hasAspect(type)),
        ),
    );
  }

  // The traits speak only of the devices that the program was compiled for.
  const traits: [trait: string, tellingAnswer: boolean, rule: string][] = [
    ['any_device_has_v', true, 'any_device_has is true of each aspect of a device that runs a kernel.'],
    [
      'all_devices_have_v',
      false,
      'all_devices_have is false of each aspect that a device which runs a kernel lacks.',
    ],
  ];
  for (const [trait, tellingAnswer, rule] of traits) {
    const titles = {
      'wrong-value': `${trait.replace(/_v$/, '')} contradicts a device that runs the program's kernels`,
    };
    const impact =
      'A program leaves out the kernel that this device needs, or has only one that it cannot run.';
    checkValue(device, 'device', trait, { rule, titles, impact, when: SOURCE }, () =>
      forEvery(
        device.knownAspects.filter(({ extension }) => !extension),
        async ({ name }) => {
          await device.object('proof-of-kernels').make();
          const [own, answer] = [await device.hasAspect(name), await device.invoke(`${trait}<${name}>`)];
          return own.value === tellingAnswer
            ? expect(answer).given(own).to.equal(tellingAnswer)
            : answer.fact;
        },
      ),
    );
  }
});
