/** Which old device or platform is which new one. */
import { UserError } from '../../errors.ts';
import type { Side } from './model.ts';

export const platformName = ({ record, platform }: Side): string => (platform ?? record).name;

const getSameQueries = ({ record: a }: Side, { record: b }: Side): boolean =>
  a.backend === b.backend && a.kind === b.kind;

/** A new version may rename its devices or its platform, but is not taken to rename both. */
function mayBeOne(old: Side, next: Side): boolean {
  const types = new Set([old.record.type, next.record.type].filter(Boolean));
  const isSameSort = platformName(old) === platformName(next) && types.size < 2;
  return getSameQueries(old, next) && (isSameSort || old.record.name === next.record.name);
}

/** The number of equal answers, of which names and versions are some. The same id breaks a tie. */
function likeness({ record: old }: Side, { record: next }: Side): number {
  const equal = Object.keys(old.values).filter((query) => old.values[query] === next.values[query]);
  return equal.length + (old.id === next.id ? 0.5 : 0);
}

/** The most alike are paired first, and a platform follows its devices. `overrides` are each `OLD=NEW`. */
export function pairSides(olds: Side[], news: Side[], overrides: string[]): Map<Side, Side> {
  const pairing = new Map<Side, Side>();
  function pair(old?: Side, next?: Side): boolean {
    if (!old || !next || pairing.has(old) || [...pairing.values()].includes(next)) return false;
    pairing.set(old, next);
    pair(platformIn(olds, old), platformIn(news, next));
    return true;
  }
  for (const override of overrides) {
    const [, oldText, newText] = /^([^=]+)=([^=]+)$/.exec(override) ?? [];
    if (!oldText || !newText) throw new UserError(`--pair ${override}: write it as OLD=NEW`);
    const [old, next] = [findSide(oldText.trim(), olds, 'old'), findSide(newText.trim(), news, 'new')];
    if (!getSameQueries(old, next))
      throw new UserError(`--pair ${override}: they are not asked the same queries`);
    if (!pair(old, next)) throw new UserError(`--pair ${override}: a device can be in one pair only`);
  }
  const candidates = olds.flatMap((old) =>
    news.filter((next) => mayBeOne(old, next)).map((next) => ({ old, next, score: likeness(old, next) })),
  );
  for (const { old, next } of candidates.sort((a, b) => b.score - a.score)) pair(old, next);
  return pairing;
}

const platformIn = (sides: Side[], { platform }: Side): Side | undefined =>
  sides.find(({ record }) => record === platform);

function findSide(text: string, sides: Side[], which: string): Side {
  const exact = sides.filter(({ record }) => record.id === text || record.index === text);
  const devices = sides.filter(({ record }) => record.kind === 'device');
  const holdsText = ({ record }: Side): boolean =>
    `${record.id}\n${record.name}`.toLowerCase().includes(text.toLowerCase());
  const [match, another] = exact.length > 0 ? exact : devices.filter(holdsText);
  if (match && !another) return match;
  const [fault, ids] = [match ? 'more than one device' : 'no device', devices.map(({ record }) => record.id)];
  throw new UserError(`--pair: "${text}" names ${fault} in the ${which} report; it has ${ids.join(', ')}`);
}
