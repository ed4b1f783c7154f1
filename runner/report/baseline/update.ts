/** Makes a baseline expect what a report shows. What the run did not judge stays as it is. */
import { printable } from '../../terminal.ts';
import { deviceValue, isDeviceValue, namesCases } from '../comparison.ts';
import { findingsOf } from '../findings/index.ts';
import type { Finding } from '../findings/model.ts';
import { covers, isMark, markFrom, patternsIn, type Pattern } from '../mark.ts';
import type { Report, Result } from '../model.ts';
import { compareText, groupBy, isFault, ownStatus, withoutBaseline } from '../results.ts';
import {
  canBeListed,
  emptyBlock,
  HEADING,
  type Baseline,
  type Block,
  type Entry,
  type Group,
} from './file.ts';
import { countDevices, isJudgedBySuite, outcomesOf, ruledWith, strayEntries } from './targets.ts';
import { targetsOf, targetsUnder, type Target } from './targets.ts';
import { failsTheRun, WORST_FIRST } from '../status.ts';
import { updateCapabilities } from './update-capabilities.ts';

/** The last release whose baselines named no version. */
const UNNAMED_VERSION = '0.2.0';

/** With a mark, an UNRESOLVED is the driver's doing: it failed a call that the check needs. */
function showsFault(result: Result | undefined): result is Result {
  if (!result || isJudgedBySuite(result) || !canBeListed(result.id)) return false;
  return result.mark ? isMark(result.mark) : isFault(ownStatus(result));
}

/** A fault that only some of a section's devices are known to have is listed for those alone. */
function patternsOf(id: string, targets: Target[]): Pattern[] {
  const marks = targets.flatMap(({ record, results }) => {
    const result = results.get(id);
    const patterns = showsFault(result) && result.mark ? patternsIn(result.mark) : [];
    return result?.notJudged === 'left-out' ? [] : { device: record && deviceValue(record), patterns };
  });
  return marks.flatMap(({ device, patterns }) =>
    patterns.map((pattern) => {
      const others = marks.filter((other) => other.device !== device);
      const isCommon = others.every((other) => other.patterns.some((one) => covers(one, pattern)));
      return isCommon || !device ? pattern : { ...pattern, values: [...pattern.values, device] };
    }),
  );
}

/** Says whether the entry is still needed. `ruled` are the targets that it speaks of. */
function revise(entry: Entry, ruled: Target[]): boolean {
  if (entry.listing === 'FLAKE' || entry.listing === 'SKIP') return true;
  const id = entry.id.toLowerCase();
  const outcomes = outcomesOf(entry, ruled);
  const failing = ruled
    .map(({ results }) => results.get(id))
    .filter(showsFault)
    .map(ownStatus);
  if (failing.length === 0) return !outcomes.every((one) => one?.isFixed);
  // An entry with no mark can say nothing of what was not seen, except by staying as it is.
  const isWhollySeen = outcomes.every(Boolean) && failing.every(isFault);
  if (!entry.mark && !isWhollySeen && entry.listing !== 'PASS' && entry.listing !== 'UNRESOLVED') return true;
  const unseen = (entry.mark ? patternsIn(entry.mark) : []).filter(({ kind, values }) => {
    const pattern = { kind, values: values.filter((one) => !isDeviceValue(one)) };
    return outcomes.some((outcome) => !outcome || outcome.unseen.some((one) => covers(one, pattern)));
  });
  const statuses = [...failing, ...(unseen.length > 0 ? [entry.listing] : [])];
  const worst = WORST_FIRST.find((status) => failsTheRun(status) && statuses.includes(status));
  entry.listing = (worst ?? 'FAIL') as Entry['listing'];
  entry.mark = markFrom([...patternsOf(id, ruled), ...unseen]);
  return true;
}

/** A fault that no entry speaks of gets one in its device's narrowest section, for `revise` to fill in. */
function addEntries(baseline: Baseline, report: Report): void {
  for (const [block, own] of groupBy(targetsOf(baseline, report), ({ blocks }) => blocks.at(-1)!)) {
    const unlisted = own.flatMap(({ results, entries }) =>
      [...results.values()].filter(({ id }) => !entries.has(id.toLowerCase())),
    );
    const ids = new Set(unlisted.filter(showsFault).map(({ id }) => id));
    block.groups.push({ comments: [], entries: [...ids].map((id) => ({ id, listing: 'PASS' })) });
  }
}

function reviseEntries(block: Block, targets: Target[], report: Report): void {
  const strays = strayEntries(block, targets, report);
  function isNeeded(entry: Entry): boolean {
    const id = entry.id.toLowerCase();
    const owner = targets.find(({ entries, results }) => entries.get(id) === entry && results.has(id));
    if (owner) return revise(entry, ruledWith(owner, entry, targets));
    // A stray id with no siblings may be of a user's file, which this run did not have.
    const family = id.replace(/[^/]*$/, '');
    return !strays.includes(entry) || !report.results.some((one) => one.id.toLowerCase().startsWith(family));
  }
  block.groups = block.groups.flatMap((group) => {
    const entries = group.entries.filter(isNeeded);
    return entries.length > 0 || group.entries.length === 0 ? { ...group, entries } : [];
  });
}

/** Puts each entry under its finding's title, worst first, unless the user has given it a comment. */
function groupByFinding(block: Block, findings: Finding[]): void {
  const isOurs = ({ comments: [first = HEADING, second] }: Group): boolean =>
    !second && first.startsWith(HEADING);
  const placed = block.groups.filter(isOurs).flatMap(({ comments, entries }) =>
    entries.map((entry) => {
      const finding = findings.find(({ results }) =>
        results.some((id) => id.toLowerCase() === entry.id.toLowerCase()),
      );
      const heading = finding ? `${HEADING}${printable(finding.title)} [${finding.id}]` : comments[0];
      return { entry, heading, rank: finding ? findings.indexOf(finding) : findings.length };
    }),
  );
  placed.sort((a, b) => a.rank - b.rank || compareText(a.entry.id, b.entry.id));
  block.groups = block.groups.filter((group) => !isOurs(group));
  for (const [heading, own] of groupBy(placed, (one) => one.heading))
    block.groups.push({ comments: heading ? [heading] : [], entries: own.map(({ entry }) => entry) });
}

function addSections(baseline: Baseline, report: Report): void {
  const lacking = targetsOf(baseline, report).filter(
    ({ blocks, record, results }) =>
      blocks.length === 1 && (record?.features || [...results.values()].some(showsFault)),
  );
  for (const [header, [first]] of groupBy(lacking, ({ identity }) => headerFor(identity))) {
    const { backend, platform } = first!.identity;
    baseline.blocks.push(emptyBlock({ header, section: { backend, platform: platform.trim() } }));
  }
}

function headerFor({ backend, platform }: Target['identity']): string {
  const name = printable(JSON.stringify(platform.trim())).replaceAll('\ufffd', '\\ufffd');
  return backend === 'host' ? '[host]' : `[${backend} ${name}]`;
}

export function updatedBaseline(original: Baseline, report: Report): Baseline {
  const baseline = structuredClone(original);
  addSections(baseline, report);
  // A narrow entry that goes leaves its devices to the wider sections, so entries are revised before and after.
  for (const block of baseline.blocks) reviseEntries(block, targetsOf(baseline, report), report);
  addEntries(baseline, report);
  const targets = targetsOf(baseline, report);
  const findings = findingsOf({ ...report, results: report.results.map(withoutBaseline) });
  for (const block of baseline.blocks) {
    const records = targetsUnder(block, targets).flatMap(({ record }) => record ?? []);
    block.version ??= UNNAMED_VERSION;
    if (records.length === 0) continue;
    reviseEntries(block, targets, report);
    const own = findings.filter(({ device }) => records.some(({ id }) => id === device));
    groupByFinding(block, own);
    // Once a section could state its number of devices, the lack of one is the user's choice.
    const isCounted = block.devices !== undefined || (block.section && !namesCases(block.version));
    const count = records.some(({ importedFrom }) => importedFrom) ? 0 : countDevices(block, targets);
    if (isCounted && count > 0) block.devices = Math.min(block.devices ?? count, count);
    block.version = /^\d[\w.+-]*/.exec(report.version)?.[0] ?? UNNAMED_VERSION;
  }
  updateCapabilities(baseline, targets);
  return baseline;
}
