/** Sections that should have met a device and did not: a driver that is gone must not pass. */
import { entriesOf, EVERY_DEVICE, type Baseline, type Block } from '../baseline/file.ts';
import { canonicalArch, type Section } from '../baseline/section.ts';
import { countDevices, isDevice, targetsOf, targetsUnder } from '../baseline/targets.ts';
import { isAmong } from '../features.ts';
import { DEVICE_TYPES, type DeviceType, type Report } from '../model.ts';

/** What the user asked to have tested. An empty list rules out nothing. */
export interface Scope {
  backend?: string[];
  arch?: string[];
  platform?: string[];
  device?: string[];
  type?: DeviceType[];
}

/** A run is for the machine that it ran on. */
export function scopeOfRun({ selection, devices }: Report): Scope {
  return {
    backend: selection.backends ?? devices.map(({ backend }) => backend),
    arch: [...devices.flatMap(({ abi }) => abi?.arch ?? []), 'none'],
    ...selection.devices,
  };
}

const mentions = (name: string, texts: string[]): boolean =>
  texts.length === 0 || texts.some((text) => name.toLowerCase().includes(text.toLowerCase()));

const allows = <T>(wanted: T[], own: T | undefined): boolean =>
  wanted.length === 0 || own === undefined || wanted.includes(own);

/** A platform alone is enough only where its own checks are all that the section lists. */
function needsDevice(block: Block): boolean {
  const families = new Set(entriesOf(block).map(({ id }) => id.toLowerCase().split('/')[1]));
  return block.capabilities.size > 0 || [...families].join() !== 'platform';
}

/** An update lists the type among the features, where all the section's devices have one type. */
function typeOf({ section, capabilities }: Block): DeviceType | undefined {
  return section?.type ?? DEVICE_TYPES.find((type) => isAmong(type, capabilities.get(EVERY_DEVICE)));
}

function isInScope(block: Block, section: Section, scope: Scope): boolean {
  const { backend = [], arch = [], platform = [], device = [], type = [] } = scope;
  return (
    allows(backend, section.backend) &&
    allows(arch.map(canonicalArch), section.arch) &&
    mentions(section.platform, platform) &&
    (type.length === 0 || (needsDevice(block) && allows(type, typeOf(block)))) &&
    // `--device` itself must yield a device, and says nothing of those with other names.
    mentions(section.namePattern ?? '', device)
  );
}

export function unmatchedSections(baseline: Baseline, report: Report, scope: Scope): string[] {
  const targets = targetsOf(baseline, { ...report, results: [] });
  return baseline.blocks.flatMap((block) => {
    const { section, line, header, devices = 0 } = block;
    if (!section || section.backend === 'host' || !isInScope(block, section, scope)) return [];
    const [type, covered] = [typeOf(block), targetsUnder(block, targets)];
    const isTested = covered.some((target) => target.record && (isDevice(target) || !needsDevice(block)));
    const isLeftOut = covered.some(({ record, identity }) => !record && (!type || type === identity.type));
    if (isTested || (isLeftOut && countDevices(block, targets) >= devices)) return [];
    const hint = scope.type?.length && !type ? '; if it is for another type of device, give it a type=' : '';
    return `${baseline.fileName}:${line}: no device matches the section ${header}${hint}`;
  });
}
