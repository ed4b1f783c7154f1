/** Folds changes that have one cause into one item. An item is a row on the screen, and counts once. */
import { stemOf } from '../features.ts';
import { groupBy } from '../results.ts';
import type { Change, CheckChange, ChangeKind, MembersChange, PairDiff } from './model.ts';

export interface Item {
  kind: ChangeKind;
  pair: PairDiff;
  /** One change, or several checks with one reason. */
  changes: [Change, ...Change[]];
  /** The checks that an extension took with it, or brought. */
  dependents: CheckChange[];
}

const nameOf = (member: string): string => member.split(' ')[0]!;

export function memberNames({ removed, added, revised }: MembersChange): string[] {
  return [...[...removed, ...added].map(nameOf), ...revised.map(({ name }) => name)];
}

function listsIn(changes: Change[], kind: ChangeKind): MembersChange[] {
  return changes.filter(
    (change): change is MembersChange => change.about === 'members' && change.kind === kind,
  );
}

const isOfExtensions = ({ query }: MembersChange): boolean => /extensions/i.test(query);

/**
 * OpenCL gives each list of names with and without versions, and an extension for both its device and its
 * platform. A name is shown in the list that says most.
 */
function withoutEchoes(list: MembersChange, pair: PairDiff, devices: PairDiff[]): MembersChange[] {
  const louder = [
    ...listsIn(pair.changes, list.kind).filter(
      (other) =>
        other.query === `${list.query}_WITH_VERSION` || (isOfExtensions(other) && !isOfExtensions(list)),
    ),
    ...devices.flatMap(({ changes }) => listsIn(changes, list.kind)).filter(isOfExtensions),
  ];
  const told = new Set(louder.flatMap(memberNames));
  const rest = {
    ...list,
    removed: list.removed.filter((member) => !told.has(nameOf(member))),
    added: list.added.filter((member) => !told.has(nameOf(member))),
    revised: list.revised.filter(({ name }) => !told.has(name)),
  };
  return memberNames(rest).length > 0 ? [rest] : [];
}

function itemsOfPair(pair: PairDiff, devices: PairDiff[]): Item[] {
  const itemOf = (changes: Change[]): Item => ({
    kind: changes[0]!.kind,
    pair,
    changes: changes as Item['changes'],
    dependents: [],
  });
  const answers = pair.changes
    .filter((change) => change.about !== 'check')
    .flatMap((change): Change[] =>
      change.about === 'members' ? withoutEchoes(change, pair, devices) : [change],
    )
    .map((change) => itemOf([change]));
  const owners = new Map(
    answers.flatMap((item) => {
      const [change] = item.changes;
      const names = change.about === 'members' ? memberNames(change) : [];
      return names.map((name) => [name, item]);
    }),
  );
  const checks = pair.changes
    .filter((change) => change.about === 'check')
    .filter((change) => {
      const names = (change.needs?.match(/[\w.+-]+/g) ?? []).map((name) =>
        stemOf(name).replace(/^aspect-/, ''),
      );
      const owner =
        change.kind === 'failures' || change.kind === 'fixes'
          ? undefined
          : names.map((name) => owners.get(name)).find(Boolean);
      owner?.dependents.push(change);
      return !owner;
    });
  const byReason = groupBy(checks, (change) => {
    const hasReason =
      change.new === 'UNSUPPORTED' || (change.old === 'UNSUPPORTED' && change.kind === 'gains');
    return hasReason ? `${change.kind} ${change.old} ${change.new} ${change.message}` : change;
  });
  return [...answers, ...[...byReason.values()].map(itemOf)];
}

export function itemsOf(pairs: PairDiff[]): Item[] {
  const devices = groupBy(pairs, (pair) => pair.new?.platform);
  return pairs.flatMap((pair) => itemsOfPair(pair, (pair.new && devices.get(pair.new.id)) ?? []));
}
