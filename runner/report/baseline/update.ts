/** Makes a baseline expect what a report shows. What the run did not judge stays as it is. */
import { version } from '../../../package.json';
import { printable } from '../../terminal.ts';
import { compareCheck, deviceValue, isDeviceValue } from '../comparison.ts';
import { findingsOf } from '../findings/index.ts';
import type { Finding } from '../findings/model.ts';
import { wouldHaveRun } from '../gate/coverage.ts';
import { covers, isMark, markFrom, patternsIn, type Pattern } from '../mark.ts';
import type { Report, Result } from '../model.ts';
import { compareText, groupBy, identityOf, isFault, ownStatus, withoutBaseline } from '../results.ts';
import { canBeListed, emptyBlock, entriesOf, HEADING } from './file.ts';
import type { Baseline, Block, Entry, Group } from './file.ts';
import { countDevices, isJudgedBySuite, ruledWith, targetOf, targetsOf, type Target } from './targets.ts';
import { updateCapabilities } from './update-capabilities.ts';

const WORST_FIRST = ['CRASH', 'TIMEOUT', 'FAIL', 'UNRESOLVED'] as const;

/** With a mark, an UNRESOLVED is the driver's doing: it failed a call that the check needs. */
function showsFault(result: Result | undefined): result is Result {
  if (!result || isJudgedBySuite(result) || !canBeListed(result.id)) return false;
  return result.mark ? isMark(result.mark) : isFault(ownStatus(result));
}

/** A fault that only some of a section's devices have is listed for those alone. */
function patternsOf(id: string, targets: Target[]): Pattern[] {
  const marks = targets.flatMap(({ record, results }) => {
    const result = results.get(id);
    const isJudged = result && ownStatus(result) !== 'UNSUPPORTED' && !record!.importedFrom;
    const patterns = showsFault(result) && result.mark ? patternsIn(result.mark) : [];
    return isJudged || patterns.length > 0 ? { device: deviceValue(record!), patterns } : [];
  });
  return marks.flatMap(({ device, patterns }) =>
    patterns.map((pattern) => {
      const isCommon = marks.every(
        (other) => other.device === device || other.patterns.some((one) => covers(one, pattern)),
      );
      return isCommon || !device ? pattern : { ...pattern, values: [...pattern.values, device] };
    }),
  );
}

/** Says whether the entry is still needed. `ruled` are the targets that it speaks of. */
function revise(entry: Entry, ruled: Target[]): boolean {
  if (entry.listing === 'FLAKE' || entry.listing === 'SKIP') return true;
  const id = entry.id.toLowerCase();
  const before = entry.listing === 'PASS' ? undefined : { status: entry.listing, mark: entry.mark };
  const listed = entry.mark ? patternsIn(entry.mark) : [];
  // Another worker ran the shards that a partial record lacks.
  const judged = ruled.filter(({ record, results }) => results.has(id) || !record?.partial);
  const outcomes = judged.map(({ record, results }) => {
    const result = results.get(id);
    return result && !isJudgedBySuite(result) ? compareCheck(before, result, record!) : undefined;
  });
  const failing = judged.map(({ results }) => results.get(id)).filter(showsFault);
  if (failing.length === 0) return !outcomes.every((one) => one?.isFixed);

  const ofAnyDevice = (pattern: Pattern): Pattern => ({
    ...pattern,
    values: pattern.values.filter((one) => !isDeviceValue(one)),
  });
  const unseen = listed.filter((pattern) =>
    outcomes.some((one) => !one || one.unseen.some((other) => covers(other, ofAnyDevice(pattern)))),
  );
  const statuses = [...failing.map(ownStatus), ...(unseen.length > 0 ? [entry.listing] : [])];
  // An entry with no mark can say nothing of what was not seen, except by staying as it is.
  const isWhollySeen = outcomes.every(Boolean) && failing.every((one) => isFault(ownStatus(one)));
  if (before && !entry.mark && !isWhollySeen && entry.listing !== 'UNRESOLVED') return true;
  entry.listing = WORST_FIRST.find((status) => statuses.includes(status)) ?? 'FAIL';
  entry.mark = markFrom([...patternsOf(id, judged), ...unseen]);
  return true;
}

/** The entry of a check that the suites no longer have. One that has no siblings may be of a user's file. */
function isStray({ id }: Entry, covered: Target[], report: Report): boolean {
  const family = id.toLowerCase().replace(/[^/]*$/, '');
  const hasSiblings = covered.some(({ results }) =>
    [...results.keys()].some((one) => one.startsWith(family)),
  );
  const isKnown = covered.some(
    ({ record, results }) => record?.importedFrom || results.has(id.toLowerCase()),
  );
  return !isKnown && hasSiblings && wouldHaveRun(report, id) && !report.selection.paths;
}

function updateEntries(baseline: Baseline, report: Report): void {
  let targets = targetsOf(baseline, report);
  for (const block of baseline.blocks) {
    const covered = targets.filter(({ blocks }) => blocks.includes(block));
    const isNeeded = (entry: Entry): boolean => {
      const id = entry.id.toLowerCase();
      const owner = covered.find(({ entries, results }) => entries.get(id) === entry && results.has(id));
      return owner ? revise(entry, ruledWith(owner, entry, covered)) : !isStray(entry, covered, report);
    };
    block.groups = block.groups.flatMap((group) => {
      const entries = group.entries.filter(isNeeded);
      return entries.length > 0 || group.entries.length === 0 ? { ...group, entries } : [];
    });
  }
  targets = targetsOf(baseline, report);
  for (const [block, own] of groupBy(targets, ({ blocks }) => blocks.at(-1)!)) {
    const unlisted = own.flatMap((target) =>
      [...target.results].flatMap(([id, result]) =>
        showsFault(result) && !target.entries.has(id) ? result.id : [],
      ),
    );
    const entries = [...new Set(unlisted)].map((id): Entry => ({ id, listing: 'PASS' }));
    for (const entry of entries)
      revise(
        entry,
        own.filter(({ results }) => results.has(entry.id.toLowerCase())),
      );
    block.groups.push({ comments: [], entries });
  }
}

/** Puts each entry under its finding's title, worst first, unless the user has given it a comment. */
function groupByFinding(block: Block, findings: Finding[]): void {
  const isOurs = ({ comments: [first, second] }: Group): boolean =>
    !second && (!first || first.startsWith(HEADING));
  const placed = block.groups.filter(isOurs).flatMap(({ comments: [earlier], entries }) =>
    entries.map((entry) => {
      const rank = findings.findIndex(({ results }) =>
        results.some((id) => id.toLowerCase() === entry.id.toLowerCase()),
      );
      const finding = findings[rank];
      return finding
        ? { entry, rank, heading: `${HEADING}${printable(finding.title)} [${finding.id}]` }
        : { entry, rank: findings.length, heading: earlier };
    }),
  );
  const groups = groupBy(
    placed.sort((a, b) => a.rank - b.rank),
    ({ heading }) => heading,
  );
  block.groups = [
    ...block.groups.filter((group) => !isOurs(group)),
    ...[...groups].map(([heading, own]) => ({
      comments: heading ? [heading] : [],
      entries: own.map(({ entry }) => entry).sort((a, b) => compareText(a.id, b.id)),
    })),
  ];
}

export function updatedBaseline(original: Baseline, report: Report): Baseline {
  const baseline = { ...structuredClone(original), version };
  // A baseline that names no version could not state a number of devices.
  const counted = original.version ? [...baseline.blocks] : [];
  for (const { identity, record, results } of targetsOf(baseline, report)) {
    const devices = report.devices
      .filter(({ platform }) => platform === record?.id)
      .map((one) => identityOf(one, record));
    const hasSection = targetOf(baseline, [identity, ...devices]).blocks.some(({ section }) => section);
    if (!hasSection && (record?.features || [...results.values()].some(showsFault)))
      baseline.blocks.push(emptyBlock({ backend: identity.backend, platform: identity.platform.trim() }));
  }
  updateEntries(baseline, report);
  const targets = targetsOf(baseline, report);
  const findings = findingsOf({ ...report, results: report.results.map(withoutBaseline) });
  for (const block of baseline.blocks) {
    const ids = targets.filter(({ blocks }) => blocks.includes(block)).map(({ record }) => record?.id);
    groupByFinding(
      block,
      findings.filter(({ device }) => ids.includes(device)),
    );
    const count = countDevices(block, targets);
    const isCounted = block.devices !== undefined || (block.section && !counted.includes(block));
    if (isCounted && count > 0) block.devices = Math.min(block.devices ?? count, count);
  }
  updateCapabilities(baseline, targets);
  return baseline;
}

/** The entries that an update would add or change, with the blocks that they are in. */
export function newEntries(original: Baseline, report: Report): [Block, Entry[]][] {
  const before = new Map(original.blocks.flatMap(entriesOf).map((entry) => [entry.line, entry]));
  const isChanged = ({ line, listing, mark }: Entry): boolean =>
    before.get(line)?.listing !== listing || before.get(line)?.mark !== mark;
  return updatedBaseline(original, report).blocks.map((block) => [block, entriesOf(block).filter(isChanged)]);
}
