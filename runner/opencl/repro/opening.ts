/** The start of `main`, which finds the platform and the device. */
import type { Evidence, StartUp } from '../recipe.ts';
import type { FaultToShow } from '../../core/backend.ts';
import { START_UP_KEY, type DeviceRecord } from '../../report/model.ts';
import { cString, shownText } from './c-text.ts';
import type { Listing } from './listing.ts';
import { words } from './reading.ts';
import { GONE, PRESENT } from './verdict.ts';
import { watch } from './watch.ts';

const startUpOf = (record: DeviceRecord): StartUp => record.evidence[START_UP_KEY] ?? {};

/** By as much of the name as is plain ASCII. */
function isNamed({ name }: DeviceRecord): string {
  const [longest = ''] = name.split(/[^ -~]+/).sort((a, b) => b.length - a.length);
  return `strstr(platform_text(platforms[i], CL_PLATFORM_NAME), ${cString(longest.slice(0, 80))})`;
}

/** An installed driver may have the name, and even the version, of the one that `--icd` named. */
function refuseInstalledDriver(listing: Listing, { library = 'the driver' }: DeviceRecord): void {
  const advice = `Cannot tell: set OCL_ICD_VENDORS to the path of ${shownText(library)}, or give PLATFORM.\n`;
  listing.add(
    'if (argc < 2 && !getenv("OCL_ICD_VENDORS") && !getenv("OCL_ICD_FILENAMES"))',
    `  QUIT(2, ${cString(words(advice).format)});`,
  );
}

function listPlatforms(listing: Listing): void {
  listing.add(
    `atexit(abort); // So that a driver's own exit(0) cannot pass for a fix.`,
    { type: 'cl_platform_id', name: 'platforms', length: '[64]', value: '{0}' },
    { type: 'cl_platform_id', name: 'platform', value: 'NULL' },
    'clGetPlatformIDs(63, platforms, NULL);',
  );
}

const DEVICES = { type: 'cl_device_id', name: 'devices', length: '[256]', value: '{0}' };
const LIST_DEVICES = 'clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 256, devices, NULL);';
const SHOW_DRIVER = String.raw`printf("Driver: %s\n", platform_text(platform, CL_PLATFORM_VERSION));`;

/** Among platforms of one name, the one in the same place is the best guess, and then the first. */
function searchByName(platform: DeviceRecord): string[] {
  const index = parseInt(platform.index ?? '0');
  if (index > 0)
    return [
      'for (int i = 0; platforms[i]; i++)',
      `  if (${isNamed(platform)} && (!platform || i == ${index}))`,
      '    platform = platforms[i];',
    ];
  return [
    'for (int i = 0; platforms[i] && !platform; i++)',
    `  if (${isNamed(platform)}) platform = platforms[i];`,
  ];
}

/** By the indices on the command line, else by the platform's name, else the one driver that the user chose. */
export function findDevice(listing: Listing, { record, platform, results }: FaultToShow): void {
  if (platform.library) refuseInstalledDriver(listing, platform);
  const death = ['NAME', 'VERSION']
    .map((name) => platform.evidence[`platform/CL_PLATFORM_${name}`] as Evidence | undefined)
    .find((evidence) => evidence?.death)?.death;
  if (death && results.some(({ citations }) => citations?.[0]?.step.startsWith('platform/')))
    watch(listing, 'Asking for the name and the version of the platform', death);
  listPlatforms(listing);
  listing.add(
    ...searchByName(platform),
    'if (argc > 1 || (!platforms[1] && getenv("OCL_ICD_VENDORS"))) platform = platforms[argc > 1 ? atoi(argv[1]) & 63 : 0];',
  );
  const needsDevices = record.kind === 'device' || /"device-\d/.test(JSON.stringify(record.evidence));
  if (needsDevices) listing.add(DEVICES, `if (platform) ${LIST_DEVICES}`);
  const { deviceIndex = Number(record.index?.split(':')[1] ?? 0) } = startUpOf(record);
  const device = `devices[argc > 2 ? atoi(argv[2]) & 255 : ${Number(deviceIndex)}]`;
  const sought = record.kind === 'device' ? 'device' : 'platform';
  if (sought === 'device') listing.add({ type: 'cl_device_id', name: 'device', value: device });
  listing.add(`if (!${sought}) QUIT(2, "Cannot tell: the ${sought} was not found.\\n");`, SHOW_DRIVER, '');
}

/** The whole of `main`, for a driver that does not start or that the loader does not show. */
export function startDriver(listing: Listing, platform: DeviceRecord): void {
  const { death, droppedByLoader } = startUpOf(platform);
  // A driver that never started has no name, so only the user can say which one is meant.
  if (platform.library || !(death ?? droppedByLoader)) refuseInstalledDriver(listing, platform);
  if (death) watch(listing, 'Listing the platforms and their devices', death);
  else listing.add(String.raw`puts("The loader's list of platforms\n  expected: it has the driver");`);
  listPlatforms(listing);
  listing.add(
    DEVICES,
    'for (int i = 0; platforms[i]; i++) {',
    `  if (argc > 1 ? i != atoi(argv[1]) : ${droppedByLoader ? `!${isNamed(platform)}` : '0'}) continue;`,
    '  platform = platforms[i];',
    `  ${LIST_DEVICES}`,
    String.raw`  printf("  actual:   it has %s\n", platform_text(platform, CL_PLATFORM_VERSION));`,
    '}',
    `if (platform) ${GONE}`,
    death ? String.raw`QUIT(2, "Cannot tell: the loader shows no platform.\n");` : PRESENT,
  );
}
