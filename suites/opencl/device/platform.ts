// RUN: %{run} %s
// A device's answers against its platform's.
import { check, compareVersions, eachDevice, expect, fail, queryNamed } from 'infocheck';
import type { QueryName, Rule, Value } from 'infocheck';
import { SHARED_LISTS } from '../support/lists.ts';
import {
  expectNone,
  lackingFrom,
  membersOf,
  platformEvidence,
  releaseIn,
  type NameVersion,
} from '../support/reported.ts';

/** Extensions of the host API, which a platform can have while a device does not list them. */
const OF_THE_PLATFORM = /icd|sharing|hints|event|context|create_command_queue|versioning|initialize_memory/;

eachDevice('opencl/device/platform', (device) => {
  check(
    'CL_DEVICE_PLATFORM',
    {
      rule: 'A device names the platform that lists it.',
      spec: 'CL_DEVICE_PLATFORM',
      when: '!imported',
      covers: ['DEV-08'],
    },
    () => expect(device.reported('CL_DEVICE_PLATFORM')).to.equal(device.platformHandle),
  );

  for (const [name, covers] of [
    ['CL_DEVICE_VERSION', 'PLAT-14'],
    ['CL_DEVICE_OPENCL_C_VERSION', 'PLAT-15'],
    ['CL_DEVICE_OPENCL_C_ALL_VERSIONS', 'PLAT-15'],
  ] as const) {
    const rule = `${name} holds no version later than the platform's.`;
    const when = `platform-opencl-1.1+ && ${queryNamed(name).when}`;
    check(name, { rule, spec: '_mixed_version_support', when, covers: [covers] }, async () => {
      const own = device.reported(name);
      const versions =
        typeof own.value === 'string'
          ? [own.value]
          : (own.value as NameVersion[]).map(({ version }) => version);
      const latest = releaseIn(device.platform.reported('CL_PLATFORM_VERSION').value);
      const later = versions.map(releaseIn).find((version) => compareVersions(version, latest) > 0);
      if (!later) return;
      const message = `${name} has version ${later}; expected at most ${latest}, which is the platform's`;
      fail(message, own, await platformEvidence(device, 'CL_PLATFORM_VERSION'));
    });
  }

  const checkShared = (
    own: QueryName,
    ofPlatform: QueryName,
    more: Omit<Rule, 'rule'>,
    binds = (member: Value): boolean => Boolean(member),
  ): void => {
    const rule = `What ${ofPlatform} lists, every device supports and lists in ${own}.`;
    check(own, { rule, spec: ofPlatform, when: queryNamed(own).when, ...more }, async () => {
      const members = membersOf(device, own);
      const lacking = lackingFrom(members.value, membersOf(device.platform, ofPlatform).value.filter(binds));
      if (lacking.length === 0) return;
      expectNone(
        lacking,
        `${own} lacks what ${ofPlatform} lists`,
        members,
        await platformEvidence(device, ofPlatform),
      );
    });
  };
  checkShared(
    'CL_DEVICE_EXTENSIONS',
    'CL_PLATFORM_EXTENSIONS',
    { when: '!platform-opencl-2.1+ && !custom', covers: ['PLAT-09'] },
    (name) => String(name).startsWith('cl_khr_') && !OF_THE_PLATFORM.test(String(name)),
  );
  for (const [list, covers] of SHARED_LISTS) {
    checkShared(`CL_DEVICE_${list}`, `CL_PLATFORM_${list}`, { covers: [covers] });
  }
});
