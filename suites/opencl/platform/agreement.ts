// RUN: %{run} %s
// A platform's answers against each other, and against those of all its devices.
import { check, eachPlatform, fail, queryNamed, unsupported } from 'infocheck';
import type { Citable, OpenclDevice, QueryName, Rule, Value } from 'infocheck';
import { checkConcurrency, checkInapplicableQueries } from '../support/asking.ts';
import {
  checkExtensionNames,
  checkNumericVersion,
  checkVersionedList,
  SHARED_LISTS,
} from '../support/lists.ts';
import { askedAgain, expectNone, lackingFrom, membersOf, repeatedIn } from '../support/reported.ts';

eachPlatform('opencl/platform', (platform) => {
  checkNumericVersion(platform, 'CL_PLATFORM_NUMERIC_VERSION', 'CL_PLATFORM_VERSION', 'PLAT-04');
  checkVersionedList(platform, {
    text: 'CL_PLATFORM_EXTENSIONS',
    versioned: 'CL_PLATFORM_EXTENSIONS_WITH_VERSION',
    covers: ['PLAT-06', 'PLAT-07'],
  });
  checkExtensionNames(platform, 'CL_PLATFORM_EXTENSIONS');
  checkConcurrency(platform, ['CL_PLATFORM_EXTENSIONS']);
  checkInapplicableQueries(platform, 'platform');

  const allDevices = (): OpenclDevice[] => {
    const { devices, deviceHandles } = platform;
    // A paste may hold only some of them.
    if (platform.isImported || devices.length < deviceHandles.length) unsupported('needs all its devices');
    return devices.length > 0 ? devices : unsupported('the platform has no device');
  };
  const fromEach = (name: QueryName): Promise<Citable[]> =>
    Promise.all(platform.deviceHandles.map((device) => askedAgain(platform, device, name)));
  /** A device without the query's extension supports nothing on the list. */
  const listsOf = (name: QueryName): Value[][] =>
    allDevices().map((one) => (one.has(queryNamed(name).when) === false ? [] : membersOf(one, name).value));

  const checkCommon = (own: QueryName, ofDevices: QueryName, more: Omit<Rule, 'rule'>): void => {
    const rule = `${own} lists all that every device lists in ${ofDevices}.`;
    check(`common/${own}`, { rule, spec: own, when: queryNamed(own).when, ...more }, async () => {
      const common = listsOf(ofDevices).reduce((sofar, list) => sofar.filter((one) => list.includes(one)));
      const members = membersOf(platform, own);
      const lacking = lackingFrom(members.value, common);
      if (lacking.length === 0) return;
      expectNone(lacking, `${own} lacks what every device has`, members, ...(await fromEach(ofDevices)));
    });
  };
  // The rule ran the other way until OpenCL 2.0, and few drivers followed the change.
  checkCommon('CL_PLATFORM_EXTENSIONS', 'CL_DEVICE_EXTENSIONS', {
    when: 'opencl-2.1+',
    advisory: true,
    covers: ['PLAT-08'],
  });
  for (const [list, covers] of SHARED_LISTS) {
    checkCommon(`CL_PLATFORM_${list}`, `CL_DEVICE_${list}`, { covers: [covers] });
  }

  const checkSomeDevice = (
    name: QueryName,
    wanted: string,
    isWanted: (member: Value) => boolean,
    covers: string,
  ): void => {
    const { when: extension } = queryNamed(name);
    const rule = `With ${extension}, at least one device of the platform lists ${wanted} in ${name}.`;
    check(`some-device/${name}`, { rule, spec: name, covers: [covers] }, async () => {
      if (!allDevices().some((device) => device.has(extension))) unsupported(`no device has ${extension}`);
      if (!listsOf(name).flat().some(isWanted))
        fail(`no device lists ${wanted} in ${name}; one must`, ...(await fromEach(name)));
    });
  };
  const BINARY = 'CL_SEMAPHORE_TYPE_BINARY_KHR';
  checkSomeDevice('CL_DEVICE_SEMAPHORE_TYPES_KHR', BINARY, (type) => type === BINARY, 'LIM-13');
  checkSomeDevice('CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR', 'a handle type', () => true, 'LIM-15');

  check(
    'distinct/CL_DEVICE_UUID',
    {
      rule: 'Two devices share a UUID only if they are the same hardware.',
      spec: 'CL_DEVICE_UUID',
      advisory: true,
      covers: ['DEV-37'],
    },
    async () => {
      const identified = allDevices().filter((device) => device.has(queryNamed('CL_DEVICE_UUID').when));
      if (identified.length < 2) unsupported('needs two devices with a UUID');
      const shared = repeatedIn(identified.map((device) => device.reported('CL_DEVICE_UUID').value));
      if (shared.length > 0)
        fail('two devices have the same CL_DEVICE_UUID', ...(await fromEach('CL_DEVICE_UUID')));
    },
  );
});
