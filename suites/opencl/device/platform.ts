// RUN: %{run} %s
// A device's answers against its platform's.
import { allOf, catalogue, check, eachDevice, expect, fail, forEvery } from 'infocheck';
import type { QueryName, Rule, Value } from 'infocheck';
import { SHARED_LISTS } from '../platform/support/shared-lists.ts';
import { expectAllIn, membersOf, releaseIn } from '../support/lists.ts';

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
      if (versions.length === 0) return;
      return forEvery(versions.map(releaseIn), async (version) => {
        if (Number(version) <= Number(latest)) return;
        const message = `${name} has version ${version}; expected at most ${latest}, which is the platform's`;
        fail(message, own, await device.evidenceOf(device.platformHandle, 'CL_PLATFORM_VERSION'));
      });
    });
  }

  const VERSIONED = 'CL_DEVICE_EXTENSIONS_WITH_VERSION';
  const rule = 'An extension that a device and its platform both list should have one version.';
  const titles = { 'wrong-value': 'A device and its platform give an extension different versions' };
  check(
    VERSIONED,
    { rule, titles, spec: VERSIONED, when: 'opencl-3.0+ && platform-opencl-3.0+', advisory: true },
    () => {
      const [own, ofPlatform] = [device.reported(VERSIONED), 'CL_PLATFORM_EXTENSIONS_WITH_VERSION' as const];
      return forEvery(device.platform.reported(ofPlatform).value, async ({ name, version }) => {
        const other = own.value.find((one) => one.name === name && one.version !== version);
        if (!other) return;
        const evidence = await device.evidenceOf(device.platformHandle, ofPlatform);
        fail(`${name} has version ${other.version}, and on the platform ${version}`, own, evidence);
      });
    },
  );

  for (const [list, more] of LISTS) {
    const [own, ofPlatform] = [`CL_DEVICE_${list}`, `CL_PLATFORM_${list}`] as [QueryName, QueryName];
    const rule = `${own} has all that ${ofPlatform} lists.`;
    check(own, { rule, spec: ofPlatform, when: catalogue.query(own).when, ...more }, async () => {
      const [members, due] = [membersOf(device, own), membersOf(device.platform, ofPlatform).value];
      const wanted = due.filter(list === 'EXTENSIONS' ? isOfDevices : Boolean);
      if (wanted.every((one) => members.value.includes(one))) return;
      const evidence = await device.evidenceOf(device.platformHandle, ofPlatform);
      return expectAllIn(members.value, wanted, `${own} lacks what ${ofPlatform} lists`, members, evidence);
    });
  }
});
