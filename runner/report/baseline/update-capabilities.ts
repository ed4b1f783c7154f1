/** Makes each section expect the features and image formats of its devices. */
import { capabilitiesOf, deviceValue } from '../comparison.ts';
import { hasCapability, implies, isFormat } from '../features.ts';
import type { DeviceRecord } from '../model.ts';
import { groupBy } from '../results.ts';
import { canBeExpected, EVERY_DEVICE, type Baseline } from './file.ts';
import { narrowness } from './section.ts';
import { isDevice, targetsUnder, type Target } from './targets.ts';

/** A dump shows too little for anything to be removed on its word. */
function stillHolds(name: string, records: DeviceRecord[]): boolean {
  const lacks = (record: DeviceRecord): boolean | undefined =>
    hasCapability(record, name) === false || record.features?.disproved?.includes(name);
  return !records.some((record) => !record.importedFrom && lacks(record));
}

function sharedBy(records: DeviceRecord[]): string[] {
  const names = [...new Set(records.flatMap(capabilitiesOf))].filter(canBeExpected);
  return names.filter(
    (name) => stillHolds(name, records) && records.every((record) => hasCapability(record, name)),
  );
}

/** Of a feature with versions, the highest says all. */
function withoutImplied(names: string[]): string[] {
  const features = names.filter((name) => !isFormat(name));
  const isImplied = (name: string, at: number): boolean =>
    features.some((other, place) => implies(other, name) && (place > at || !implies(name, other)));
  return [...features.filter((name, at) => !isImplied(name, at)), ...new Set(names.filter(isFormat))];
}

export function updateCapabilities({ blocks }: Baseline, targets: Target[]): void {
  /** What the lines so far expect of each device. */
  const expected = new Map(targets.map(({ record }) => [record, new Set<string>()]));
  for (const block of blocks.toSorted((a, b) => narrowness(a.section) - narrowness(b.section))) {
    const covered = targetsUnder(block, targets).filter(isDevice);
    const tested = covered.flatMap(({ record }) => (record?.features ? record : []));
    const singly = groupBy(tested, deviceValue);
    for (const [device, records] of [[EVERY_DEVICE, tested] as const, ...singly]) {
      if (device === undefined) continue;
      const kept = (block.capabilities.get(device) ?? []).filter((name) => stillHolds(name, records));
      // A device that the run left out may lack anything.
      const mayAdd = block.section && (device !== EVERY_DEVICE || tested.length === covered.length);
      const shared = mayAdd ? sharedBy(records) : [];
      const added = shared.filter((name) =>
        records.some((record) => !expected.get(record)!.has(name.toLowerCase())),
      );
      block.capabilities.set(device, withoutImplied([...kept, ...added]));
      for (const record of records)
        for (const name of [...kept, ...added]) expected.get(record)!.add(name.toLowerCase());
    }
  }
}
