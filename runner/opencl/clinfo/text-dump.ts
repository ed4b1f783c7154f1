/** Groups the rows of a text dump by platform and device, and finds where it is cut short. */
import { refuseTooMany, type Dump, type DumpedPlatform, type Entry } from './dump.ts';
import { entriesOf, versionedNamesIn } from './entries.ts';
import type { Row } from './rows.ts';

/** From one platform name to the next. clinfo first describes each platform, then names it above its devices. */
interface Section {
  rows: Row[];
  devices: Row[][];
  deviceCount?: number;
}

/** The output of one run of clinfo. */
interface ClinfoRun {
  platformCount?: number;
  sections: Section[];
  /** Its last row, unless one of clinfo's closing parts follows. */
  lastRow?: Row;
}

const LEAST_LABELS = 3;
const EXTENSIONS = 'CL_DEVICE_EXTENSIONS';
const VERSIONED_EXTENSIONS = 'CL_DEVICE_EXTENSIONS_WITH_VERSION';

function countIn({ text }: Row): number | undefined {
  return /^\d{1,3}$/.test(text.trim()) ? Number(text) : undefined;
}

function runsOf(rows: Row[]): ClinfoRun[] {
  const runs: ClinfoRun[] = [{ sections: [] }];
  let skipping: '#END' | '#OFFDEVICES' | undefined;
  let records = 0;
  for (const row of rows) {
    if (row.name === '#PLATFORMS') runs.push({ platformCount: countIn(row), sections: [] });
    if (row.name === '#PLATFORMS' || (row.name === 'CL_PLATFORM_NAME' && skipping !== '#END'))
      skipping = undefined;
    const run = runs.at(-1)!;
    if (row.name === '#END' || row.name === '#OFFDEVICES') {
      skipping = row.name;
      run.lastRow = undefined;
    }
    const object = row.name === '#DEVICES' ? 'platform' : row.queries.find(Boolean)?.object;
    if (skipping || (object !== 'platform' && object !== 'device')) continue;
    run.lastRow = row;
    // A stray line of prose can look like a row; a dump starts with a name.
    if (run.sections.length === 0 && !row.name.endsWith('_NAME')) continue;
    if (row.name === 'CL_PLATFORM_NAME' || run.sections.length === 0) {
      run.sections.push({ rows: [], devices: [] });
      // Each platform has two sections.
      records += 0.5;
    }
    const section = run.sections.at(-1)!;
    if (row.name === 'CL_DEVICE_NAME') {
      section.devices.push([]);
      records++;
    }
    refuseTooMany(records);
    if (row.name === '#DEVICES') section.deviceCount = countIn(row);
    else (object === 'platform' ? section.rows : section.devices.at(-1))?.push(row);
  }
  return runs.filter(({ sections }) => sections.length > 0);
}

/** Gives each description the devices of the next section that has the same name. */
function platformsOf({ sections, platformCount }: ClinfoRun): Section[] {
  const nameOf = ({ rows }: Section): string => rows[0]?.text.trim() ?? '';
  const platforms: Section[] = [];
  const waiting: Section[] = [];
  for (const section of sections) {
    const isDescription = section.rows.length > 1;
    const named = waiting.findIndex((one) => nameOf(one) === nameOf(section));
    // A name that a paste has wrapped or edited still stands in its place.
    const isSurplus = platforms.length >= (platformCount ?? Infinity) && waiting.length > 0;
    const index = isDescription ? -1 : Math.max(named, isSurplus ? 0 : -1);
    const { devices, deviceCount } = section;
    if (index >= 0) Object.assign(waiting.splice(index, 1)[0]!, { devices, deviceCount });
    else platforms.push(section);
    if (isDescription) waiting.push(section);
  }
  // `--null-platform` shows one of them twice.
  return platforms.slice(0, platformCount);
}

/** A device ends with its extensions, and with their versions if it has shown other versioned lists. */
function hasItsEnd(device: Row[]): boolean {
  const has = (name: string): boolean => device.some((row) => row.name === name);
  return has(EXTENSIONS) && (has(VERSIONED_EXTENSIONS) || !has('CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION'));
}

/** Whether the last row of a dump that lacks clinfo's closing parts is a whole one that can end it. */
function isWhole(row: Row, device: Row[]): boolean {
  const rest = row.below.filter((line) => !line.includes('0x'));
  if (rest.length === 0) return false;
  if (row.name === '#DEVICES') return countIn(row) === 0;
  if (!hasItsEnd(device) || device.at(-1) !== row) return false;
  const names = device.find(({ name }) => name === EXTENSIONS)?.text.match(/\S+/g) ?? [];
  if (row.name === VERSIONED_EXTENSIONS) {
    const listed = new Set(versionedNamesIn(row));
    // With some loaders, `--raw` ends with nothing but a blank line.
    const isAtEnd = row.isRaw && rest[0] === '' && rest.length > 1;
    return isAtEnd || row.text.startsWith('<') || names.every((name) => listed.has(name));
  }
  return true;
}

function gapsOf(platforms: Section[], { platformCount = 0 }: ClinfoRun): string[] {
  const gaps = platforms.flatMap(({ rows, devices, deviceCount }) => {
    const unfinished = devices.filter((device) => !hasItsEnd(device));
    const platform = `the platform on line ${(rows[0] ?? devices[0]?.[0])?.line}`;
    return [
      ...unfinished.map(
        (device) => `the device on line ${device[0]?.line} stops at line ${device.at(-1)?.line}`,
      ),
      deviceCount === undefined && devices.length === 0 && `the devices of ${platform} are missing`,
      devices.length < (deviceCount ?? 0) &&
        `only ${devices.length} of the ${deviceCount} devices of ${platform} are there`,
    ];
  });
  if (platforms.length < platformCount)
    gaps.push(`only ${platforms.length} of the ${platformCount} platforms are there`);
  return gaps.filter((gap) => gap !== false);
}

function readRun(run: ClinfoRun): { platforms: DumpedPlatform[]; gaps: string[] } {
  const { lastRow, sections } = run;
  const isCut = lastRow && !isWhole(lastRow, sections.at(-1)!.devices.at(-1) ?? []);
  if (isCut && lastRow.name === '#DEVICES') sections.at(-1)!.deviceCount = undefined;
  // Wherever a device stops short, its last line may be half of one.
  const unfinished = sections.flatMap(({ devices }) => devices.filter((device) => !hasItsEnd(device)));
  const doubtful = new Set([isCut && lastRow, ...unfinished.map((device) => device.at(-1))]);
  const entriesIn = (rows: Row[]): Entry[] => rows.filter((row) => !doubtful.has(row)).flatMap(entriesOf);
  const platforms = platformsOf(run);
  return {
    platforms: platforms
      .map(({ rows, devices, deviceCount }) => ({
        entries: entriesIn(rows),
        devices: devices.map(entriesIn).filter((entries) => entries.length > 0),
        deviceCount,
      }))
      .filter(({ entries, devices }) => entries.length + devices.length > 0),
    gaps: isCut
      ? [`the dump is cut short at line ${lastRow.line}, which was not read`]
      : gapsOf(platforms, run),
  };
}

/** Other programs and prose share a label or two with clinfo. */
function isDump({ platformCount, sections }: ClinfoRun): boolean {
  const names = new Set(
    sections.flatMap(({ rows, devices }) => [rows, ...devices].flat().map(({ name }) => name)),
  );
  return platformCount !== undefined || names.size >= LEAST_LABELS;
}

export function readTextDump(rows: Row[]): Dump {
  const runs = runsOf(rows).filter(isDump);
  const read = runs.map(readRun);
  return {
    platforms: read.flatMap(({ platforms }) => platforms),
    isInOrder: runs.length === 1 && runs[0]?.platformCount !== undefined,
    gaps: read.flatMap(({ gaps }) => gaps),
  };
}
