/** Asks a record's list of features. A name such as `opencl-2.0+` holds for that version and later ones. */
import type { DeviceRecord } from '../model.ts';
import { compareNaturally } from '../results.ts';

const VERSIONED = /^(.+)-(\d+(?:\.\d+)+)\+?$/;

export function stemOf(name: string): string {
  return VERSIONED.exec(name)?.[1] ?? name;
}

/** An extension that is listed by its name alone is at 1.0.0. */
function versionOf(name: string): string {
  return (VERSIONED.exec(name)?.[2] ?? '1').replace(/(\.0)+$/, '');
}

/** Whether a device that has the feature `held` also has `name`. */
export function implies(held: string, name: string): boolean {
  const stem = stemOf(name);
  return stemOf(held) === stem && (name === stem || compareNaturally(versionOf(held), versionOf(name)) >= 0);
}

const indexes = new WeakMap<string[], Map<string, string>>();

/** The name under which the record lists a feature, at whatever version. */
export function listedAs({ features }: DeviceRecord, name: string): string | undefined {
  if (!features) return undefined;
  const { present } = features;
  if (!indexes.has(present)) indexes.set(present, new Map(present.map((held) => [stemOf(held), held])));
  return indexes.get(present)!.get(stemOf(name));
}

/** Undefined when the record cannot tell. */
export function hasFeature(record: DeviceRecord, name: string): boolean | undefined {
  if (!record.features) return undefined;
  const stem = stemOf(name);
  const held = listedAs(record, name);
  // A dump may show an extension without its revision.
  if (held) return implies(held, name) || (record.importedFrom && held === stem ? undefined : false);
  const isUnknown = record.features.unknown?.some((unknown) =>
    unknown.endsWith('*') ? stem.startsWith(unknown.slice(0, -1)) : stemOf(unknown) === stem,
  );
  return isUnknown ? undefined : false;
}

/** The features that this device would have on any worker. */
export function steadyFeatures({ features, type }: DeviceRecord): string[] {
  const fromHost = type === 'cpu' ? features?.fromHost : undefined;
  return features?.present.filter((name) => !fromHost?.includes(name)) ?? [];
}
