import { UserError } from '../../errors.ts';
import type { DeviceRecord } from '../model.ts';
import { groupBy, type DeviceResults } from '../results.ts';
import { hostOf } from './hosts.ts';

/** Each old device or platform that has a counterpart, and that counterpart. */
export type Pairing = Map<DeviceResults, DeviceResults>;

type Likeness = (side: DeviceResults) => unknown[];

const platformName = ({ record, platform }: DeviceResults): string => (platform ?? record).name;

/** What two records must share to be paired, from the surest sign to the weakest. */
const LIKENESSES: Likeness[] = [
  (side) => [platformName(side), side.record.name, hostOf(side), side.record.version],
  (side) => [platformName(side), side.record.name, hostOf(side)],
  (side) => [platformName(side), side.record.name],
  // A new version may rename its devices, or its platform.
  (side) => [platformName(side), side.record.type, hostOf(side)],
  (side) => [platformName(side), side.record.type],
  (side) => [side.record.name],
];

/** Look-alikes are weighed against each other in batches, which keeps a farm of them from taking n² time. */
const BATCH_SIZE = 16;

export function pairRecords(olds: DeviceResults[], news: DeviceResults[], overrides: string[]): Pairing {
  const pairing: Pairing = new Map();
  const taken = new Set<DeviceResults>();
  const pair = (old?: DeviceResults, next?: DeviceResults): boolean => {
    if (!old || !next || pairing.has(old) || taken.has(next)) return false;
    pairing.set(old, next);
    taken.add(next);
    return true;
  };
  const pairAlike = (isWanted: (side: DeviceResults) => boolean): void => {
    for (const likeness of LIKENESSES) {
      const keyOf = (side: DeviceResults): string =>
        JSON.stringify([side.record.backend, side.record.kind, likeness(side)]);
      const candidates = groupBy(
        news.filter((side) => isWanted(side) && !taken.has(side)),
        keyOf,
      );
      for (const [key, group] of groupBy(
        olds.filter((side) => isWanted(side) && !pairing.has(side)),
        keyOf,
      )) {
        for (const [old, next] of closestFirst(group, candidates.get(key) ?? [])) pair(old, next);
      }
    }
  };

  for (const override of overrides) {
    if (!pair(...resolveOverride(override, olds, news)))
      throw new UserError(`--pair ${override}: a device can be in one pair only`);
  }
  pairAlike(({ record }) => record.kind === 'device');
  const sideOf = new Map<DeviceRecord | undefined, DeviceResults>(
    [...olds, ...news].map((side) => [side.record, side]),
  );
  for (const [old, next] of [...pairing]) pair(sideOf.get(old.platform), sideOf.get(next.platform));
  pairAlike(({ record }) => record.kind !== 'device');
  return pairing;
}

function* closestFirst(
  olds: DeviceResults[],
  news: DeviceResults[],
): Generator<[DeviceResults, DeviceResults]> {
  for (let start = 0; start < Math.min(olds.length, news.length); start += BATCH_SIZE) {
    const [oldBatch, newBatch] = [
      olds.slice(start, start + BATCH_SIZE),
      news.slice(start, start + BATCH_SIZE),
    ];
    const candidates = oldBatch.flatMap((old) => {
      const closeness = closenessTo(old.record);
      return newBatch.map((next) => ({ old, next, closeness: closeness(next.record) }));
    });
    for (const { old, next } of candidates.sort((a, b) => b.closeness - a.closeness)) yield [old, next];
  }
}

/** The number of equal answers. The same id breaks a tie. */
function closenessTo(old: DeviceRecord): (next: DeviceRecord) => number {
  const scalars = Object.entries(old.values).filter(([, value]) => typeof value !== 'object');
  return ({ id, values }) =>
    scalars.filter(([query, value]) => values[query] === value).length + (id === old.id ? 0.5 : 0);
}

function resolveOverride(
  override: string,
  olds: DeviceResults[],
  news: DeviceResults[],
): [DeviceResults, DeviceResults] {
  const [oldText, newText, ...extra] = override.split('=').map((text) => text.trim());
  if (!oldText || !newText || extra.length > 0)
    throw new UserError(`--pair ${override}: write it as OLD=NEW`);
  const [old, next] = [findRecord(oldText, olds, 'old'), findRecord(newText, news, 'new')];
  if (old.record.backend !== next.record.backend || old.record.kind !== next.record.kind) {
    throw new UserError(
      `--pair ${override}: ${old.record.id} and ${next.record.id} are not asked the same queries`,
    );
  }
  return [old, next];
}

function findRecord(text: string, sides: DeviceResults[], which: string): DeviceResults {
  const exact = sides.filter(({ record }) => record.id === text || record.index === text);
  const devices = sides.filter(({ record }) => record.kind === 'device');
  const partial = devices.filter(({ record }) =>
    `${record.id}\n${record.name}`.toLowerCase().includes(text.toLowerCase()),
  );
  const matches = exact.length > 0 ? exact : partial;
  if (matches.length === 1) return matches[0]!;
  const choices = (matches.length > 0 ? matches : devices).slice(0, 10).map(({ record }) => record.id);
  const fault = matches.length > 0 ? 'more than one device' : 'no device';
  throw new UserError(
    `--pair: "${text}" names ${fault} in the ${which} report; it has ${choices.join(', ')}`,
  );
}
