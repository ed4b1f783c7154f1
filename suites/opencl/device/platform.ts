// RUN: %{run} %s
// A device's answers against its platform's.
import { allOf, catalogue, check, eachDevice, expect, fail } from 'infocheck';
import type { QueryName, Rule, Value } from 'infocheck';
import { SHARED_LISTS } from '../platform/support/shared-lists.ts';
import { expectNone, lackingFrom, membersOf, releaseIn } from '../support/lists.ts';

/** Extensions of the host API, which a platform can have while a device does not list them. */
const OF_THE_PLATFORM = /icd|sharing|hints|event|context|create_command_queue|versioning|initialize_memory/;

const isOfDevices = (name: Value): boolean =>
  /^cl_khr_/.test(String(name)) && !OF_THE_PLATFORM.test(String(name));

const LISTS: [list: string, Partial<Rule>][] = [
  [
    'EXTENSIONS',
    {
      rule: "Every device lists the platform's cl_khr_ extensions too, except those that only add to the host API.",
      when: '!platform-opencl-2.1+ && !custom',
      covers: ['PLAT-09'],
    },
  ],
  ...SHARED_LISTS,
];

eachDevice('opencl/device/platform', (device) => {
  const spec = 'CL_DEVICE_PLATFORM';
  check(spec, { rule: 'A device names its platform.', spec, when: '!imported', covers: ['DEV-08'] }, () =>
    expect(device.reported(spec)).to.equal(device.platformHandle),
  );

  for (const [name, covers] of [
    ['CL_DEVICE_VERSION', 'PLAT-14'],
    ['CL_DEVICE_OPENCL_C_VERSION', 'PLAT-15'],
    ['CL_DEVICE_OPENCL_C_ALL_VERSIONS', 'PLAT-15'],
  ] as const) {
    const rule = `${name} holds no version later than the platform's.`;
    const when = allOf('platform-opencl-1.1+', catalogue.query(name).when);
    check(name, { rule, spec: '_mixed_version_support', when, covers: [covers] }, async () => {
      const own = device.reported(name);
      const versions = [own.value].flat().map((one) => (typeof one === 'string' ? one : one.version));
      const latest = releaseIn(device.platform.reported('CL_PLATFORM_VERSION').value);
      const later = versions.map(releaseIn).find((version) => Number(version) > Number(latest));
      if (!later) return;
      const message = `${name} has version ${later}; expected at most ${latest}, which is the platform's`;
      fail(message, own, await device.evidenceOf(device.platformHandle, 'CL_PLATFORM_VERSION'));
    });
  }

  for (const [list, more] of LISTS) {
    const [own, ofPlatform] = [`CL_DEVICE_${list}`, `CL_PLATFORM_${list}`] as [QueryName, QueryName];
    const rule = `${own} has all that ${ofPlatform} lists.`;
    check(own, { rule, spec: ofPlatform, when: catalogue.query(own).when, ...more }, async () => {
      const [members, due] = [membersOf(device, own), membersOf(device.platform, ofPlatform).value];
      const lacking = lackingFrom(members.value, due.filter(list === 'EXTENSIONS' ? isOfDevices : Boolean));
      if (lacking.length === 0) return;
      const evidence = await device.evidenceOf(device.platformHandle, ofPlatform);
      expectNone(lacking, `${own} lacks what ${ofPlatform} lists`, members, evidence);
    });
  }
});
