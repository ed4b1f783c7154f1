// RUN: %{run} %s
// A device's versions and lists against each other.
import { check, eachDevice, expect, queryNamed } from 'infocheck';
import type { QueryName } from 'infocheck';
import { checkExtensionNames, checkNumericVersion, checkVersionedList } from '../support/lists.ts';
import { expectNone, lackingFrom, membersOf, releaseIn } from '../support/reported.ts';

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
  checkNumericVersion(device, 'CL_DEVICE_NUMERIC_VERSION', 'CL_DEVICE_VERSION', 'DEV-07');
  checkNumericVersion(
    device,
    'CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR',
    'CL_DEVICE_OPENCL_C_VERSION',
    'DEV-30',
  );
  checkExtensionNames(device, 'CL_DEVICE_EXTENSIONS');
  checkVersionedList(device, {
    text: 'CL_DEVICE_EXTENSIONS',
    versioned: 'CL_DEVICE_EXTENSIONS_WITH_VERSION',
    covers: ['EXT-02', 'EXT-03'],
  });
  checkVersionedList(device, {
    text: 'CL_DEVICE_BUILT_IN_KERNELS',
    versioned: 'CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION',
    covers: ['DEV-14', 'DEV-15'],
  });
  checkVersionedList(device, {
    text: 'CL_DEVICE_IL_VERSION',
    versioned: 'CL_DEVICE_ILS_WITH_VERSION',
    covers: ['DEV-17', 'DEV-18', 'OPT-20'],
    spell: ({ name, version }) => `${name}_${releaseIn(version)}`,
  });

  check(
    'agrees/CL_DEVICE_OPENCL_C_ALL_VERSIONS',
    {
      rule: 'The list of OpenCL C versions has the one in CL_DEVICE_OPENCL_C_VERSION.',
      spec: 'CL_DEVICE_OPENCL_C_ALL_VERSIONS',
      when: 'opencl-3.0+ && compiler',
      covers: ['DEV-26'],
    },
    () => {
      const compatible = device.reported('CL_DEVICE_OPENCL_C_VERSION');
      const all = device.reported('CL_DEVICE_OPENCL_C_ALL_VERSIONS');
      const lacking = lackingFrom(
        all.value.map(({ version }) => releaseIn(version)),
        [releaseIn(compatible.value)],
      );
      expectNone(
        lacking,
        'CL_DEVICE_OPENCL_C_ALL_VERSIONS lacks the version in CL_DEVICE_OPENCL_C_VERSION',
        all,
        compatible,
      );
    },
  );

  for (const [part, whole, covers] of SUBSETS) {
    const when = `${queryNamed(part).when} && ${queryNamed(whole).when}`;
    check(
      `agrees/${part}`,
      { rule: `All that is in ${part} is in ${whole}.`, spec: part, when, covers: [covers] },
      () => {
        const [some, all] = [membersOf(device, part), membersOf(device, whole)];
        expectNone(lackingFrom(all.value, some.value), `${whole} lacks what ${part} has`, some, all);
      },
    );
  }

  for (const [list, count, covers] of COUNTED) {
    const rule = `${list} has as many entries as ${count} says.`;
    check(`agrees/${list}`, { rule, spec: list, when: queryNamed(list).when, covers: [covers] }, () =>
      expect(device.reported(list).as('the length of', (value) => (value as unknown[]).length)).to.equal(
        device.reported(count),
      ),
    );
  }
});
