/** Sections that should have met a device and did not: a driver that is gone must not pass. */
import { DEVICE_TYPES, type DeviceType, type Report } from '../model.ts';
import { canonicalArch } from './arch.ts';
import type { Baseline, Block } from './file.ts';
import { sectionHeader, type Section } from './section.ts';
import { isCovered, listedLines, targetsOf, type Target } from './subjects.ts';

function mentions(name: string, texts: string[]): boolean {
  return texts.some((text) => name.toLowerCase().includes(text.toLowerCase()));
}

/** A platform alone is enough only where its own checks are all that the section lists. */
function needsDevice(block: Block): boolean {
  const lines = listedLines(block);
  return (
    lines.length === 0 ||
    lines.some(({ entry }) => entry.id.split('/')[1] !== 'platform') ||
    block.lines.some(({ features }) => features)
  );
}

/** An update lists the type among the features, where all the section's devices have one type. */
function typeOf({ section, lines }: Block): DeviceType | undefined {
  return section?.type ?? DEVICE_TYPES.find((type) => lines.some(({ features }) => features?.includes(type)));
}

/** Whether the run was asked for the section's devices. Where that is not known, it was. */
function isAskedFor(block: Block, section: Section, { selection, devices }: Report): boolean {
  const { platform = [], device = [], type = [] } = selection.devices ?? {};
  const ownType = typeOf(block);
  const { arch } = section;
  return (
    (selection.backends?.includes(section.backend) ??
      devices.some(({ backend }) => backend === section.backend)) &&
    (arch === undefined || devices.some(({ abi }) => abi && canonicalArch(abi.arch) === arch)) &&
    (platform.length === 0 || mentions(section.platform, platform)) &&
    (type.length === 0 || (needsDevice(block) && (ownType === undefined || type.includes(ownType)))) &&
    // `--device` itself must yield a device, and says nothing of those with other names.
    (device.length === 0 || mentions(section.namePattern ?? '', device))
  );
}

export function unmatchedSections(baseline: Baseline, report: Report): string[] {
  const subjects = targetsOf({ ...report, results: [] });
  return baseline.blocks.flatMap((block) => {
    const { section, lines } = block;
    if (!section || section.backend === 'host' || !isAskedFor(block, section, report)) return [];
    const [isDeviceNeeded, type] = [needsDevice(block), typeOf(block)];
    const canMatch = ({ record, identities }: Target): boolean =>
      record
        ? record.kind === 'device' || !isDeviceNeeded
        : type === undefined || identities[0].type === type;
    if (subjects.some((subject) => canMatch(subject) && isCovered(subject, section))) return [];
    const hint =
      report.selection.devices?.type.length && !type
        ? '; if it is for another type of device, give it a type='
        : '';
    return [
      `${baseline.fileName}:${lines[0]?.number}: no device matches the section ${sectionHeader(section)}${hint}`,
    ];
  });
}
