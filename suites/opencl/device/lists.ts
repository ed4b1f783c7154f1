// RUN: %{run} %s
// A device's versions and lists against each other.
import { allOf, catalogue, check, eachDevice, expect, type QueryName } from 'infocheck';
import { checkExtensionNames, checkNumericVersion } from '../platform/support/list-checks.ts';
import { checkVersionedList } from '../platform/support/list-checks.ts';
import { expectAllIn, membersOf, releaseIn, type NameVersion } from '../support/lists.ts';

const SUBSETS: [part: QueryName, whole: QueryName, covers: string][] = [
  [
    'CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR',
    'CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR',
    'BIT-20',
  ],
  [
    'CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR',
    'CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR',
    'LIM-16',
  ],
];

const COUNTED: [list: QueryName, count: QueryName, covers: string][] = [
  ['CL_DEVICE_MAX_WORK_ITEM_SIZES', 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS', 'DEV-12'],
  ['CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR', 'CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR', 'LIM-11'],
];

eachDevice('opencl/device', (device) => {
  checkNumericVersion(device, 'CL_DEVICE_NUMERIC_VERSION', 'DEV-07');
  checkNumericVersion(device, 'CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR', 'DEV-30');
  checkExtensionNames(device, 'CL_DEVICE_EXTENSIONS');
  checkVersionedList(device, 'CL_DEVICE_EXTENSIONS', ['EXT-02', 'EXT-03']);
  checkVersionedList(device, 'CL_DEVICE_BUILT_IN_KERNELS', ['DEV-14', 'DEV-15']);
  const spellIl = ({ name, version }: NameVersion): string => `${name}_${releaseIn(version)}`;
  checkVersionedList(device, 'CL_DEVICE_IL_VERSION', ['DEV-17', 'DEV-18', 'OPT-20'], spellIl);

  const [ALL, NAMED] = ['CL_DEVICE_OPENCL_C_ALL_VERSIONS', 'CL_DEVICE_OPENCL_C_VERSION'] as const;
  const rule = `${ALL} has the version in ${NAMED}.`;
  check(`agrees/${ALL}`, { rule, spec: ALL, when: 'opencl-3.0+ && compiler', covers: ['DEV-26'] }, () => {
    const [named, all] = [device.reported(NAMED), device.reported(ALL)];
    const listed = all.value.map(({ version }) => releaseIn(version));
    return expectAllIn(listed, [releaseIn(named.value)], `${ALL} lacks the version in ${NAMED}`, all, named);
  });

  for (const [part, whole, covers] of SUBSETS) {
    const when = allOf(catalogue.query(part).when, catalogue.query(whole).when);
    const rule = `All that is in ${part} is in ${whole}.`;
    check(`agrees/${part}`, { rule, spec: part, when, covers: [covers] }, () => {
      const [some, all] = [membersOf(device, part), membersOf(device, whole)];
      return expectAllIn(all.value, some.value, `${whole} lacks what ${part} has`, all, some);
    });
  }

  for (const [list, count, covers] of COUNTED) {
    const rule = `${list} has as many entries as ${count} says.`;
    check(`agrees/${list}`, { rule, spec: list, when: catalogue.query(list).when, covers: [covers] }, () =>
      expect(device.reported(list).as('the length of', (value) => (value as unknown[]).length)).to.equal(
        device.reported(count),
      ),
    );
  }
});
