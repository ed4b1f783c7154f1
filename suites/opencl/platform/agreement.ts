// RUN: %{run} %s
// A platform's answers against each other, and against those of all its devices.
import { catalogue, check, eachPlatform, fail, unsupported, untested } from 'infocheck';
import type { Citable, OpenclDevice, QueryName, Rule, Value } from 'infocheck';
import { expectAllIn, membersOf } from '../support/lists.ts';
import { checkExtensionNames, checkNumericVersion, checkVersionedList } from './support/list-checks.ts';
import { SHARED_LISTS } from './support/shared-lists.ts';

const EXTENSIONS_RULE =
  'CL_PLATFORM_EXTENSIONS lists all that every device lists. The text says must, but it is only a warning: up to ' +
  'OpenCL 2.0 the rule ran the other way, few drivers followed the change, and the CTS does not check it.';

const COMMON_LISTS: [list: string, Partial<Rule>][] = [
  ['EXTENSIONS', { rule: EXTENSIONS_RULE, when: 'opencl-2.1+', advisory: true, covers: ['PLAT-08'] }],
  ...SHARED_LISTS,
];

const SOME_DEVICE: [list: QueryName, covers: string, wanted?: string][] = [
  ['CL_DEVICE_SEMAPHORE_TYPES_KHR', 'LIM-13', 'CL_SEMAPHORE_TYPE_BINARY_KHR'],
  ['CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', 'LIM-15'],
];

eachPlatform('opencl/platform', (platform) => {
  checkNumericVersion(platform, 'CL_PLATFORM_NUMERIC_VERSION', 'PLAT-04');
  checkVersionedList(platform, 'CL_PLATFORM_EXTENSIONS', ['PLAT-06', 'PLAT-07']);
  checkExtensionNames(platform, 'CL_PLATFORM_EXTENSIONS');

  const allDevices = (): OpenclDevice[] => {
    const { devices, deviceHandles } = platform;
    // A paste may hold only some of them.
    if (platform.isImported || devices.length < deviceHandles.length) untested('needs all its devices');
    return devices.length > 0 ? devices : unsupported('the platform has no device');
  };
  const fromEach = (name: QueryName): Promise<Citable[]> =>
    Promise.all(platform.deviceHandles.map((device) => platform.evidenceOf(device, name)));
  /** A device without the query's extension supports nothing on the list. */
  const listsOf = (name: QueryName): Value[][] =>
    allDevices().map((one) =>
      one.has(catalogue.query(name).when) === false ? [] : membersOf(one, name).value,
    );

  for (const [list, more] of COMMON_LISTS) {
    const [own, ofDevices] = [`CL_PLATFORM_${list}`, `CL_DEVICE_${list}`] as [QueryName, QueryName];
    const rule = `${own} lists all that every device lists in ${ofDevices}.`;
    const titles = { 'wrong-value': `${own} leaves out what every device lists` };
    check(
      `common/${own}`,
      { rule, titles, spec: own, when: catalogue.query(own).when, ...more },
      async () => {
        const common = listsOf(ofDevices).reduce((sofar, list) => sofar.filter((one) => list.includes(one)));
        const members = membersOf(platform, own);
        if (common.every((one) => members.value.includes(one))) return;
        const evidence = [members, ...(await fromEach(ofDevices))];
        return expectAllIn(members.value, common, `${own} lacks what every device has`, ...evidence);
      },
    );
  }

  for (const [name, covers, wanted] of SOME_DEVICE) {
    const { when: extension } = catalogue.query(name);
    const what = `${wanted ?? 'a handle type'} in ${name}`;
    const rule = `With ${extension}, at least one device of the platform lists ${what}.`;
    check(`some-device/${name}`, { rule, spec: name, covers: [covers] }, async () => {
      if (!allDevices().some((device) => device.has(extension))) unsupported(`no device has ${extension}`);
      const isListed = listsOf(name).some((list) => (wanted ? list.includes(wanted) : list.length > 0));
      if (!isListed) fail(`no device lists ${what}; one must`, ...(await fromEach(name)));
    });
  }

  check(
    'distinct/CL_DEVICE_UUID',
    {
      rule: 'No two devices of a platform should have the same UUID.',
      spec: 'CL_DEVICE_UUID',
      // Two devices that are the same hardware may share one.
      advisory: true,
      covers: ['DEV-37'],
    },
    async () => {
      const identified = allDevices().filter((device) => device.has(catalogue.query('CL_DEVICE_UUID').when));
      if (identified.length === 0) unsupported('no device has a UUID');
      if (identified.length === 1) untested('needs two devices with a UUID');
      const uuids = identified.map((device) => device.reported('CL_DEVICE_UUID').value);
      if (new Set(uuids).size < uuids.length)
        fail('two devices have the same CL_DEVICE_UUID', ...(await fromEach('CL_DEVICE_UUID')));
    },
  );
});
