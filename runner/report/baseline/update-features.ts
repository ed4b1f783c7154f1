/** Makes each section expect the features that its devices have in common. */
import { implies, stemOf, steadyFeatures } from '../gate/features.ts';
import type { Report } from '../model.ts';
import { groupBy } from '../results.ts';
import { blockFinder, insertFeatures, removeFeatures, sectionKey } from './edit.ts';
import { canBeExpected, type Baseline, type Block } from './file.ts';
import { lacksFeature } from './lost-features.ts';
import type { Placement } from './placement.ts';
import { narrowness, type Section } from './section.ts';
import { blocksCovering, isCovered, isDevice, type Target } from './subjects.ts';

/** Feature names by their stems. */
type Held = Map<string, string[]>;

function holds(held: Held, name: string): boolean {
  return held.get(stemOf(name))?.some((other) => implies(other, name)) ?? false;
}

function featuresIn({ lines }: Block): string[] {
  return lines.flatMap(({ features = [] }) => features);
}

/** Of a feature with versions, the highest that all have. */
function commonFeatures(lists: string[][]): string[] {
  const all = lists.map((names) => groupBy(names, stemOf));
  const common = [...new Set(lists.flat())].filter((name) => all.every((held) => holds(held, name)));
  return [...groupBy(common.filter(canBeExpected), stemOf).values()].map((names) =>
    names.reduce((best, name) => (implies(best, name) ? best : name)),
  );
}

/** A left-out device may lack any feature, unless it is a twin of one that was tested. */
function coversUnknown(subjects: Target[]): boolean {
  const isKnown = ({ record }: Target): boolean => record?.features !== undefined;
  const names = new Set(subjects.filter(isKnown).map(({ identities }) => identities[0].name));
  return subjects.some((subject) => !names.has(subject.identities[0].name));
}

export function updateFeatures(
  baseline: Baseline,
  subjects: Target[],
  placement: Placement,
  report: Report,
): void {
  const devices = subjects.filter(({ record }) => record?.features);
  for (const block of baseline.blocks.filter(({ lines }) => lines.some(({ features }) => features))) {
    const live = devices.filter((device) => !device.record?.importedFrom && isCovered(device, block.section));
    removeFeatures(block, (name) => live.some((device) => lacksFeature(device, name, report)));
  }

  const devicesIn = (section: Section): Target[] => placement.subjectsIn(section).filter(isDevice);
  const expected = new Map<Target, Held>();
  const sections = devices.flatMap((device): Section[] => {
    const { type, name } = device.identities[0];
    const widest = placement.widestFor(device);
    const blocks = blocksCovering(baseline, device);
    expected.set(device, groupBy(blocks.flatMap(featuresIn), stemOf));
    // A CPU device is named after its worker.
    const needsName = type !== 'cpu' && coversUnknown(devicesIn({ ...widest, type }));
    return [
      widest,
      { ...widest, type },
      ...(needsName ? [{ ...widest, namePattern: name.trim() }] : []),
      ...blocks.flatMap(({ section }) => (section && (section.arch || !widest.arch) ? section : [])),
    ];
  });
  const blockFor = blockFinder(baseline);
  const distinct = [...new Map(sections.map((section) => [sectionKey(section), section])).values()];
  for (const section of distinct.sort((a, b) => narrowness(a) - narrowness(b))) {
    if (coversUnknown(devicesIn(section))) continue;
    const covered = devicesIn(section).filter((device) => expected.has(device));
    const added = commonFeatures(covered.map(({ record }) => steadyFeatures(record!))).filter((name) =>
      covered.some((device) => !holds(expected.get(device)!, name)),
    );
    if (added.length === 0) continue;
    const block = blockFor(section);
    const superseding = groupBy(added, stemOf);
    removeFeatures(block, (name) => holds(superseding, name));
    insertFeatures(block, added);
    for (const held of covered.map((device) => expected.get(device)!)) {
      for (const name of added) held.set(stemOf(name), [...(held.get(stemOf(name)) ?? []), name]);
    }
  }
}
