import { capabilitiesOf, lostCapabilities } from '../comparison.ts';
import { asProducts, isFormat } from '../features.ts';
import { inheritedProblems, loneShardProblems } from '../gate/coverage.ts';
import { byDevice, counted, ownStatus, type NamedReport } from '../results.ts';
import { answerChanges, memberFor } from './answers.ts';
import { checkChanges } from './checks.ts';
import { findingChanges } from './findings.ts';
import type { Change, ChangeKind, Diff, DiffSettings, Label, PairDiff, Side, Tally } from './model.ts';
import { pairSides, platformName } from './pairing.ts';

function sidesOf({ report }: NamedReport, { claimsOf }: DiffSettings): Side[] {
  const results = report.results.filter(({ lostFeature }) => !lostFeature);
  return byDevice({ ...report, results }).map((side) => ({ ...side, report, claimsOf }));
}

function labelOf({ record: { id, backend, kind, name, version, platform } }: Side): Label {
  return { id, backend, kind, name, version, platform };
}

/** Whether the other run would have met this device or platform, had it been there. */
function wasSought(side: Side, { report: { devices, complete, selection } }: NamedReport): boolean {
  const { backend, kind, type, partial } = side.record;
  const isLeftOut = selection.leftOut?.some(
    (one) => one.backend === backend && one.platform === platformName(side) && (!type || one.type === type),
  );
  const peers = devices.filter((record) => record.backend === backend);
  const isSpareWorker = partial && peers.some(({ name }) => name === platformName(side));
  return kind === 'host' || (complete && peers.length > 0 && !isLeftOut && !isSpareWorker);
}

/** A platform's devices speak for it. The host has a record only while a result belongs there. */
function presence({ record, report }: Side, kind: ChangeKind, state: string): Change[] {
  const isSilent = record.kind === 'host' || report.devices.some(({ platform }) => platform === record.id);
  return isSilent ? [] : [{ kind, about: 'presence', message: `the ${record.kind} is ${state}` }];
}

/** As under a baseline's section, a new device may fail as the others of its platform did, and no more. */
function newcomer(next: Side, olds: Side[], { report }: NamedReport): PairDiff {
  const isKin = (old: Side): boolean =>
    old.record.backend === next.record.backend &&
    old.record.kind === next.record.kind &&
    platformName(old) === platformName(next);
  const old = olds.find(isKin) ?? { ...next, report, results: [] };
  const changes = checkChanges(old, next, { compared: 0, oneSided: 0 });
  const failures = changes.filter(({ kind }) => kind === 'failures');
  return { new: labelOf(next), changes: [...presence(next, 'gains', 'new'), ...failures] };
}

/** Less the features whose loss a list already tells. */
function capabilityLosses(old: Side, next: Side, answers: Change[]): Change[] {
  const lost = lostCapabilities(capabilitiesOf(old.record), next.record);
  const told = answers
    .flatMap((change) => (change.about === 'members' && change.kind === 'losses' ? change : []))
    .flatMap(({ removed, revised }) => [
      ...removed.map((one) => one.split(' ')[0]),
      ...revised.map(({ name }) => name),
    ]);
  const features = lost.filter((name) => !isFormat(name) && !told.includes(memberFor(name)));
  const loss = { kind: 'losses', about: 'members' } as const;
  return Object.entries({ features, 'image formats': asProducts(lost.filter(isFormat)) })
    .filter(([, removed]) => removed.length > 0)
    .map(([query, removed]) => ({ ...loss, query, removed, added: [], revised: [] }));
}

function comparePair(old: Side, next: Side, tally: Tally): PairDiff {
  const answers = answerChanges(old, next, tally);
  const changes = [...answers, ...capabilityLosses(old, next, answers), ...checkChanges(old, next, tally)];
  return { old: labelOf(old), new: labelOf(next), changes, findings: findingChanges(changes, old, next) };
}

function isMostlyUnresolved({ results }: Side): boolean {
  const statuses = results.map(ownStatus).filter((status) => status !== 'UNSUPPORTED');
  return statuses.filter((status) => status === 'UNRESOLVED').length * 2 > statuses.length;
}

export function diffReports(old: NamedReport, next: NamedReport, settings: DiffSettings): Diff {
  const { failOn } = settings;
  const [olds, news] = [sidesOf(old, settings), sidesOf(next, settings)];
  const pairing = pairSides(olds, news, settings.pairs);
  const taken = new Set(pairing.values());
  const tally = { compared: 0, oneSided: 0 };
  const pairs: PairDiff[] = [];
  const notes: string[] = [];
  const problems = [
    ...[old, next].flatMap(inheritedProblems),
    ...loneShardProblems(old, next.report.selection),
    ...loneShardProblems(next, old.report.selection),
  ];
  for (const side of olds) {
    const partner = pairing.get(side);
    if (partner) pairs.push(comparePair(side, partner, tally));
    else if (wasSought(side, next))
      pairs.push({ old: labelOf(side), changes: presence(side, 'losses', 'gone') });
    else notes.push(`Not compared: ${side.record.id}, which ${next.name} did not test.`);
    if (partner && [side, partner].every(isMostlyUnresolved))
      problems.push(`neither run could test ${side.record.id}`);
  }
  for (const side of news.filter((one) => !taken.has(one))) {
    if (wasSought(side, old)) pairs.push(newcomer(side, olds, old));
    else notes.push(`Not compared: ${side.record.id}, which ${old.name} did not test.`);
  }
  const oneSided = counted(tally.oneSided, 'check or answer', 'checks and answers');
  if (tally.oneSided > 0) notes.push(`Not compared: ${oneSided} that only one report has.`);
  if (pairs.some((pair) => !pair.old) && pairs.some((pair) => !pair.new))
    notes.push('To compare a device that is gone with one that is new, give --pair OLD=NEW.');
  if (old.report.version !== next.report.version)
    notes.push('The versions of infocheck differ, so failures and fixes may come from changed checks.');
  const kinds = pairs.flatMap(({ changes }) => changes.map(({ kind }) => kind));
  if (tally.compared === 0 && !kinds.includes('losses'))
    problems.push(`${old.name} and ${next.name} have no check or query in common`);
  const regressions = kinds.filter((kind) => failOn.includes(kind)).length;
  return { old: old.name, new: next.name, failOn, regressions, problems, notes, pairs };
}
