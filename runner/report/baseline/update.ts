import { isWithinMark, joinMarks } from '../mark.ts';
import { failsTheRun, type Report } from '../model.ts';
import { blockFinder, insertEntry, relist, removeEntry } from './edit.ts';
import { baselineText, canBeListed, parseBaseline, type Baseline, type Block } from './file.ts';
import { Placement } from './placement.ts';
import { narrowness } from './section.ts';
import {
  arePeers,
  isCovered,
  noLongerApplies,
  listedLines,
  rulingsFor,
  targetsOf,
  wasJudged,
  type ListedLine,
  type Target,
} from './subjects.ts';
import { updateFeatures } from './update-features.ts';
import { entryFor, isPermanent } from './wanted.ts';

/** The baseline's text once it expects what the report shows. What the run did not reach stays as it is. */
export function updatedBaseline(original: Baseline, report: Report): string {
  const baseline = structuredClone(original);
  const subjects = targetsOf(report);
  const placement = new Placement(baseline, subjects);
  reviseEntries(baseline, subjects);
  addEntries(baseline, subjects, placement);
  // A new entry may have taken a device away from a wider one, whose mark can then shrink.
  reviseEntries(baseline, subjects);
  updateFeatures(baseline, subjects, placement, report);
  return baselineText(baseline);
}

/** The unexpected results of a judged report as lines to paste at the end of its baseline. Empty if none. */
export function baselineLines(report: Report, baseline = parseBaseline('', '')): string {
  const pasted = parseBaseline('', '');
  const subjects = targetsOf(report);
  const [placement, blockFor] = [new Placement(baseline, subjects), blockFinder(pasted)];
  for (const subject of subjects) {
    const unexpected = [...subject.results.values()].filter(({ status }) => failsTheRun(status));
    if (unexpected.length === 0) continue;
    const [listed, added] = [rulingsFor(baseline, subject), rulingsFor(pasted, subject)];
    for (const { id } of unexpected.filter(({ id }) => canBeListed(id) && !added.has(id))) {
      const entry = entryFor(subject, id);
      if (!entry || entry.listing === 'PASS') continue;
      const placed = placement.place(entry, subject, narrowness(listed.get(id)?.at(-1)?.block.section));
      if (placed) insertEntry(blockFor(placed[0]), placed[1]);
    }
  }
  return baselineText(pasted);
}

/** Changes or removes each entry on which all the devices that it rules were heard, and agree. */
function reviseEntries(baseline: Baseline, subjects: Target[]): void {
  const rulings = new Map(subjects.map((subject) => [subject, rulingsFor(baseline, subject)]));
  const coverage = baseline.blocks.map((block) => ({
    block,
    covered: subjects.filter((subject) => isCovered(subject, block.section)),
  }));
  const absent = coverage.filter(({ covered }) => covered.length === 0).map(({ block }) => block);
  // The narrowest go first, since a removal uncovers the line that it overruled.
  coverage.sort((a, b) => narrowness(a.block.section) - narrowness(b.block.section)).reverse();
  for (const { block, covered } of coverage.filter(({ covered }) => covered.length > 0)) {
    for (const line of listedLines(block).reverse()) {
      const { id, listing } = line.entry;
      const ruled = covered.filter((subject) => rulings.get(subject)!.get(id)?.at(-1)?.line === line);
      const owner = ruled.find(({ results }) => results.has(id));
      if (!owner || isPermanent(listing)) continue;
      const peers = ruled.filter((subject) => arePeers(subject, owner));
      if (!peers.every((subject) => wasJudged(subject, id))) continue;
      const wanted = peers.flatMap((subject) => entryFor(subject, id) ?? []);
      const [agreed, dissent] = new Set(wanted.map((entry) => entry.listing));
      const isObsolete = agreed === 'PASS' ? listing !== 'PASS' : noLongerApplies(line.entry, peers);
      if (dissent) continue;
      if (agreed !== listing && mayRuleAbsentDevice(block, line, owner, absent)) {
        // Without its mark, an entry that is out of sight here no longer fails the run.
        if (isObsolete && !agreed) relist(block, line, { listing });
      } else if (isObsolete) {
        removeEntry(block, line);
        for (const subject of ruled) rulings.get(subject)!.get(id)!.pop();
      } else if (agreed) {
        // A result without a mark may have any of the listed faults.
        const kept = agreed === listing && wanted.some(({ mark }) => !mark) ? line.entry.mark : undefined;
        relist(block, line, { listing: agreed, mark: joinMarks([kept, ...wanted.map(({ mark }) => mark)]) });
      }
    }
  }
}

/** The file tells of drivers and architectures that this run did not meet, and a wide entry may be theirs. */
function mayRuleAbsentDevice({ section }: Block, line: ListedLine, owner: Target, absent: Block[]): boolean {
  return absent.some(({ section: other, lines }) => {
    if (!other || other.backend !== owner.identities[0].backend) return false;
    const isWithin =
      !section ||
      (other.arch && !section.arch && other.platform.toLowerCase() === section.platform.toLowerCase());
    return isWithin && !lines.some(({ entry }) => entry?.id === line.entry.id);
  });
}

function addEntries(baseline: Baseline, subjects: Target[], placement: Placement): void {
  const blockFor = blockFinder(baseline);
  for (const subject of subjects.filter(({ results }) => results.size > 0)) {
    const rulings = rulingsFor(baseline, subject);
    const isDump = Boolean(subject.record?.importedFrom);
    for (const id of subject.results.keys()) {
      const entry = entryFor(subject, id);
      const ruling = rulings.get(id)?.at(-1);
      const { listing = 'PASS', mark } = ruling?.line.entry ?? {};
      if (!entry || isPermanent(listing)) continue;
      if (entry.listing === listing) {
        // A dump shows only some faults, so its mark cannot be an entry's first.
        if (ruling && (mark ? !isWithinMark(entry.mark, mark) : !isDump))
          relist(ruling.block, ruling.line, { listing, mark: joinMarks([mark, entry.mark]) });
      } else if (canBeListed(id) && (!isDump || listing === 'PASS')) {
        const placed = placement.place(entry, subject, narrowness(ruling?.block.section) + 1);
        if (placed) insertEntry(blockFor(placed[0]), placed[1]);
        else if (ruling) relist(ruling.block, ruling.line, { listing: 'FLAKE' });
      }
    }
  }
}
