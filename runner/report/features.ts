/** Asks a record's list of features. A name such as `opencl-2.0+` holds for that version and later ones. */
import type { DeviceRecord, FeatureList } from './model.ts';
import { compareNaturally, groupBy } from './results.ts';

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
  return (
    stemOf(held).toLowerCase() === stem.toLowerCase() &&
    (name === stem || compareNaturally(versionOf(held), versionOf(name)) >= 0)
  );
}

/** A name that ends in `*` stands for all that start so. */
export function isAmong(name: string, names: string[] = []): boolean {
  const stem = stemOf(name).toLowerCase();
  return names.some((one) =>
    one.endsWith('*') ? stem.startsWith(one.slice(0, -1)) : stemOf(one).toLowerCase() === stem,
  );
}

const indexes = new WeakMap<string[], Map<string, string>>();

/** The name under which the record lists a feature, at whatever version and in whatever letter case. */
export function listedAs({ features }: DeviceRecord, name: string): string | undefined {
  if (!features) return undefined;
  const { present } = features;
  if (!indexes.has(present))
    indexes.set(present, new Map(present.map((held) => [stemOf(held).toLowerCase(), held])));
  return indexes.get(present)!.get(stemOf(name).toLowerCase());
}

/** Undefined when the record cannot tell, or when its host has the last word. */
export function hasFeature(record: DeviceRecord, name: string): boolean | undefined {
  const { features, importedFrom } = record;
  const held = listedAs(record, name);
  // A dump may show an extension without its revision.
  if (held) return implies(held, name) || (importedFrom && held === stemOf(held) ? undefined : false);
  return !features || isAmong(name, features.unknown) || isAmong(name, features.fromHost) ? undefined : false;
}

/** Each as `access/type/order/channel-type`, such as `read-only/2d/RGBA/FLOAT`. */
export function formatsOf(features: FeatureList | undefined): string[] {
  return Object.entries(features?.formats ?? {}).flatMap(([use, names]) =>
    names
      .split(' ')
      .filter(Boolean)
      .map((name) => `${use}/${name}`),
  );
}

function hasFormat({ features }: DeviceRecord, format: string): boolean | undefined {
  const [access, type, ...name] = format.split('/');
  const listed = features?.formats?.[`${access}/${type}`.toLowerCase()];
  return listed === undefined
    ? undefined
    : ` ${listed} `.toLowerCase().includes(` ${name.join('/').toLowerCase()} `);
}

export const isFormat = (name: string): boolean => name.includes('/');

export const hasCapability = (record: DeviceRecord, name: string): boolean | undefined =>
  isFormat(name) ? hasFormat(record, name) : hasFeature(record, name);

/** Writes formats as a few products, such as `read-only 2d,3d R,RG FLOAT,HALF_FLOAT`. */
export function asProducts(formats: string[]): string[] {
  let rows = formats.toSorted().map((format) => format.split('/'));
  for (const place of [3, 2, 1, 0]) {
    const alike = groupBy(rows, (row) => row.with(place, '').join(' '));
    rows = [...alike.values()].map((group) =>
      group[0]!.with(place, group.map((row) => row[place]).join(',')),
    );
  }
  return rows.map((row) => row.join(' '));
}

export function formatsIn(product: string): string[] {
  const [first = '', ...rest] = product.split(/\s+/);
  return rest.reduce(
    (heads, part) => heads.flatMap((head) => part.split(',').map((one) => `${head}/${one}`)),
    first.split(','),
  );
}
