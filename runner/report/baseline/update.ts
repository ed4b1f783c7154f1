import { failsTheRun, type Listing, type Report, type Result } from '../model.ts';
import { compareText, isFault, isSuccess, ownStatus } from '../results.ts';
import {
  baselineText,
  canBeListed,
  entryText,
  parseBaseline,
  type Baseline,
  type Block,
  type Entry,
} from './file.ts';
import { narrowness, sectionHeader, type Section } from './section.ts';
import {
  blocksByRank,
  isCovered,
  isJudgedBySuite,
  listedLines,
  mayBeUnreached,
  rulingLines,
  subjectsOf,
  type ListedLine,
  type Subject,
} from './subjects.ts';

/** The baseline's text once it expects what the report shows. What the run did not reach stays as it is. */
export function updatedBaseline(original: Baseline, report: Report): string {
  const baseline = structuredClone(original);
  const subjects = withLeftOut(report);
  for (const block of blocksByRank(baseline).reverse()) reviseBlock(baseline, block, subjects, report);
  addEntries(baseline, subjects, () => true);
  return baselineText(baseline);
}

/** The unexpected results as lines to paste at the end of a baseline. Empty when there are none. */
export function baselineLines(report: Report): string {
  const baseline = parseBaseline('', '');
  addEntries(baseline, withLeftOut(report), ({ status }) => failsTheRun(status));
  const fixes = report.results.flatMap(({ id, status, listed }) =>
    status === 'XPASS' && listed && canBeListed(id)
      ? [`# Fixed, so remove: ${entryText({ id, listing: listed })}\n`]
      : [],
  );
  return baselineText(baseline) + [...new Set(fixes)].join('');
}

function withLeftOut(report: Report): Subject[] {
  const leftOut = (report.selection.leftOut ?? []).map((identity): Subject => ({
    identities: [identity],
    results: new Map(),
  }));
  return [...subjectsOf(report), ...leftOut];
}

/** The listing that a result calls for, if it says anything about the driver. */
function listingFor(result: Result | undefined): Listing | undefined {
  if (!result || isJudgedBySuite(result)) return undefined;
  const status = ownStatus(result);
  if (isFault(status)) return status;
  return isSuccess(status) ? 'PASS' : undefined;
}

/** Flakes and skips are a person's judgement, which one run cannot overturn. */
function isPermanent(listing: Listing): boolean {
  return listing === 'FLAKE' || listing === 'SKIP';
}

/** Changes or removes each entry on which all the devices that it rules were heard, and agree. */
function reviseBlock(baseline: Baseline, block: Block, subjects: Subject[], report: Report): void {
  const covered = subjects
    .filter((subject) => isCovered(subject, block.section))
    .map((subject) => ({ ...subject, rulings: rulingLines(baseline, subject) }));
  const ownLines = new Set(listedLines(block));
  for (const line of ownLines) {
    const { id, listing } = line.entry;
    const ruled = covered.filter(({ rulings }) => ownLines.has(rulings.get(id)!));
    const owner = ruled.find(({ results }) => results.has(id));
    if (!owner || isPermanent(listing)) continue;
    const isUnheard = (subject: Subject): boolean =>
      subject.results.has(id)
        ? subject.results.get(id)?.status === 'UNRESOLVED'
        : arePeers(subject, owner) && (!subject.record || mayBeUnreached(report, id));
    const [wanted, dissent] = new Set(ruled.flatMap(({ results }) => listingFor(results.get(id)) ?? []));
    if (!wanted || wanted === listing || dissent || ruled.some(isUnheard)) continue;
    if (wanted === 'PASS') removeEntry(block, line);
    else relist(line, wanted);
  }
}

/** Whether two subjects would be given the same checks. */
function arePeers(a: Subject, b: Subject): boolean {
  return (
    a.identities[0].backend === b.identities[0].backend &&
    (a.record?.kind ?? 'device') === (b.record?.kind ?? 'device')
  );
}

function removeEntry({ lines }: Block, line: ListedLine): void {
  const { comment } = line.entry;
  lines.splice(lines.indexOf(line), 1, ...(comment ? [{ text: comment }] : []));
}

function relist(line: ListedLine, listing: Listing): void {
  line.entry.listing = listing;
  line.text = /^\s*/.exec(line.text)![0] + entryText(line.entry);
}

function addEntries(baseline: Baseline, subjects: Subject[], isWanted: (result: Result) => boolean): void {
  for (const subject of subjects) {
    const rulings = rulingLines(baseline, subject);
    for (const result of subject.results.values()) {
      const listing = listingFor(result);
      const ruling = rulings.get(result.id);
      const listed = ruling?.entry.listing ?? 'PASS';
      if (
        !listing ||
        listing === listed ||
        isPermanent(listed) ||
        !isWanted(result) ||
        !canBeListed(result.id)
      )
        continue;
      addEntry(baseline, { id: result.id, listing }, subject, subjects, ruling);
    }
  }
}

/** Uses the widest section that excuses no other device, since that one survives a new CPU or driver version. */
function addEntry(
  baseline: Baseline,
  entry: Entry,
  subject: Subject,
  subjects: Subject[],
  overruled?: ListedLine,
): void {
  const rank = narrowness(
    overruled && baseline.blocks.find(({ lines }) => lines.includes(overruled))?.section,
  );
  const sections = sectionsFor(subject).filter((section) => narrowness(section) > rank);
  const peersIn = (section: Section): Subject[] =>
    subjects.filter((other) => arePeers(other, subject) && isCovered(other, section));
  const wantedBy = ({ results }: Subject): Listing => listingFor(results.get(entry.id)) ?? entry.listing;
  const agrees = (other: Subject): boolean => wantedBy(other) === entry.listing;
  const section =
    sections.find((candidate) => peersIn(candidate).every((other) => other.record && agrees(other))) ??
    sections.find((candidate) => peersIn(candidate).every(agrees));
  const narrowest = sections.at(-1);
  if (section) insertEntry(blockFor(baseline, section), entry);
  // No section tells apart two devices that disagree, so to a baseline the check is flaky.
  else if (narrowest) insertEntry(blockFor(baseline, narrowest), { ...entry, listing: 'FLAKE' });
  else if (overruled) relist(overruled, 'FLAKE');
}

function sectionsFor({ identities, record }: Subject): Section[] {
  const { backend, platform, type, name, version } = identities[1] ?? identities[0];
  const whole: Section = { backend, platform: platform.trim() };
  if (record?.kind === 'host') return [whole];
  const [byType, byVersion, byName] = [
    { type },
    { versionPattern: version?.trim() },
    { namePattern: name.trim() },
  ];
  const narrowings = [
    [],
    [byType],
    [byVersion],
    [byName],
    [byType, byVersion],
    [byType, byName],
    [byType, byVersion, byName],
  ];
  const sections = narrowings.map((parts): Section => Object.assign({ ...whole }, ...parts));
  // A type says nothing about a platform's own checks.
  return record?.kind === 'platform'
    ? [whole, ...sections.filter(({ versionPattern, namePattern }) => versionPattern ?? namePattern)]
    : sections;
}

function blockFor({ blocks }: Baseline, section: Section): Block {
  const header = sectionHeader(section);
  const existing = blocks.findLast(
    (block) => block.section && sectionHeader(block.section).toLowerCase() === header.toLowerCase(),
  );
  if (existing) return existing;
  const { lines } = blocks.at(-1)!;
  if (lines.at(-1)?.text.trim()) lines.push({ text: '' });
  blocks.push({ section, lines: [{ text: header }] });
  return blocks.at(-1)!;
}

/** Keeps a sorted block sorted, without coming between a comment and the line under it. */
function insertEntry({ lines }: Block, entry: Entry): void {
  const previous = lines.findLastIndex((line) => line.entry && compareText(line.entry.id, entry.id) < 0);
  lines.splice(Math.max(previous, 0) + 1, 0, { text: entryText(entry), entry });
}
