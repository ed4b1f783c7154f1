/** Holds a report to a baseline, whether it comes from a run, a replay or a merge. */
import { version } from '../../../package.json';
import {
  entriesOf,
  entryText,
  EVERY_DEVICE,
  headerOf,
  HEADING,
  type Baseline,
  type Entry,
} from '../baseline/file.ts';
import {
  countDevices,
  isDevice,
  isJudgedBySuite,
  ruledWith,
  targetsOf,
  type Target,
} from '../baseline/targets.ts';
import { newEntries } from '../baseline/update.ts';
import { compareCheck, deviceValue, lostCapabilities, type CheckComparison } from '../comparison.ts';
import { asProducts, isFormat, listedAs, stemOf } from '../features.ts';
import { markFrom } from '../mark.ts';
import { failsTheRun, type DeviceRecord, type Report, type Result, type Status } from '../model.ts';
import { compareText, counted, ownStatus, withoutBaseline } from '../results.ts';
import { wouldHaveRun } from './coverage.ts';

export interface Judged {
  report: Report;
  notes: string[];
}

const EXPECTED_FEATURE = 'expected-feature';

function comparisonOf({ listing, mark }: Entry, result: Result, record: DeviceRecord): CheckComparison {
  return compareCheck(
    listing === 'PASS' || listing === 'SKIP' ? undefined : { status: listing, mark },
    result,
    record,
  );
}

/** One failure for each feature, one for all formats and one for a lack of devices, whatever the filter and shard. */
function losses(target: Target, targets: Target[]): Result[] {
  const { record, blocks, entries } = target;
  if (!record?.features) return [];
  const loss = (lostFeature: string, message: string): Result => ({
    id: `${record.backend}/${EXPECTED_FEATURE}/${stemOf(lostFeature)}`,
    device: record.id,
    status: 'FAIL',
    message,
    failures: [{ fault: 'missing', status: 'FAIL', message }],
    lostFeature,
  });
  const expected = blocks.flatMap(({ capabilities }) =>
    [EVERY_DEVICE, deviceValue(record)].flatMap((key) => capabilities.get(key!) ?? []),
  );
  const lost = lostCapabilities([...new Set(expected)], record);
  const results = lost
    .filter((name) => !isFormat(name))
    .map((name) => {
      const held = listedAs(record, name);
      return loss(
        name,
        `the device ${held ? `has only ${held}, and not` : 'does not have'} ${name}, which the baseline expects`,
      );
    });
  const formats = lost.filter(isFormat);
  if (formats.length > 0)
    results.push(
      loss(
        'image-formats',
        `the device lacks ${counted(formats.length, 'image format')} that the baseline expects: ${asProducts(formats).join('; ')}`,
      ),
    );
  for (const block of blocks.filter(
    (one) => targets.find((other) => isDevice(other) && other.blocks.includes(one)) === target,
  )) {
    const count = countDevices(block, targets);
    if (count < (block.devices ?? 0))
      results.push(
        loss(
          'devices',
          `the section on line ${block.line} of the baseline expects ${block.devices} devices, and has ${count}`,
        ),
      );
  }
  const distinct = new Map(results.map((result) => [result.id.toLowerCase(), result]));
  return [...distinct].flatMap(([id, result]) => (entries.get(id)?.listing === 'SKIP' ? [] : result));
}

/** An entry's own comment, or else that of its group. */
function commentOn(entry: Entry, { blocks }: Target): string {
  const { comments } = blocks.flatMap(({ groups }) => groups).find(({ entries }) => entries.includes(entry))!;
  const texts = entry.comment ? [entry.comment] : comments.filter((text) => !text.startsWith(HEADING));
  return texts
    .map((text) => text.replace(/^"?#+/, '').trim())
    .join(' ')
    .trim();
}

/** Judges each result afresh, whatever another baseline made of it. */
export function applyBaseline(baseline: Baseline, report: Report, { allowFixes = false } = {}): Judged {
  const targets = targetsOf(baseline, report);
  // Another release may have relaxed a rule, through no doing of the driver.
  const mayBeFixed = allowFixes || baseline.version !== version;
  const notes: string[] = [];
  let unprobed = 0;

  function isFixedOnAll(entry: Entry, target: Target): boolean {
    return ruledWith(target, entry, targets).every(({ record, results }) => {
      const result = results.get(entry.id.toLowerCase());
      return result ? comparisonOf(entry, result, record!).isFixed : Boolean(record?.partial);
    });
  }

  function judge(given: Result, target: Target): Result {
    const entry = target.entries.get(given.id.toLowerCase());
    if (given.listed === 'SKIP' && given.notJudged && entry?.listing !== 'SKIP') unprobed++;
    if (isJudgedBySuite(given) || !(entry ?? given.listed)) return given;
    const result = withoutBaseline(given);
    if (!entry) return result;
    const { listing, mark } = entry;
    const note = (text: string): unknown =>
      notes.push(`${baseline.fileName}:${entry.line}: ${result.id} on ${result.device} ${text}`);
    const { isWorse, fresh, uncovered, mended, isFixed } = comparisonOf(entry, result, target.record!);
    let status: Status = result.status;
    if (listing === 'SKIP') status = 'UNSUPPORTED';
    else if (isWorse && listing !== 'PASS')
      note(`is listed as ${mark ?? listing}, and now shows ${result.mark ?? status}`);
    else if (failsTheRun(status) && !isWorse) {
      status = 'XFAIL';
      if (uncovered.length > 0) note(`is no longer blocked, and shows ${result.mark}`);
      else if (mended.length > 0 && listing !== 'FLAKE' && baseline.version === version)
        note(`is fixed in part: ${markFrom(mended)}`);
    } else if (isFixed && listing !== 'FLAKE' && isFixedOnAll(entry, target)) {
      if (mayBeFixed) note('is fixed: the entry can go');
      else status = 'XPASS';
    }
    const failures = result.failures?.map((one) =>
      failsTheRun(one.status) && !fresh.includes(one) ? { ...one, known: true } : one,
    );
    const comment = commentOn(entry, target);
    return {
      ...result,
      status,
      ...(status !== result.status && { actual: result.status }),
      ...(failures && { failures }),
      listed: listing,
      ...(comment && { comment }),
    };
  }

  const results = targets.flatMap((target) =>
    [...[...target.results.values()].map((result) => judge(result, target)), ...losses(target, targets)].sort(
      (a, b) => compareText(a.id, b.id),
    ),
  );
  const gap = `the run skipped ${counted(unprobed, 'check')} that ${baseline.fileName} does not skip`;
  return {
    report: { ...report, results, problems: [...report.problems, ...(unprobed > 0 ? [gap] : [])] },
    notes: [...notes, ...strayEntries(baseline, report, targets)],
  };
}

function strayEntries({ blocks, fileName }: Baseline, report: Report, targets: Target[]): string[] {
  return blocks.flatMap((block) => {
    const covered = targets.filter((target) => target.record && target.blocks.includes(block));
    const isStray = (id: string): boolean =>
      covered.some(({ identity }) => id.startsWith(`${identity.backend}/`)) &&
      !covered.some(({ results }) => results.has(id)) &&
      !id.includes(`/${EXPECTED_FEATURE}/`) &&
      !report.selection.paths &&
      wouldHaveRun(report, id);
    return entriesOf(block).flatMap(({ id, line }) =>
      isStray(id.toLowerCase()) ? `${fileName}:${line}: ${id} matches no check` : [],
    );
  });
}

/** What would make the baseline expect the judged report. */
export function advice(baseline: Baseline, report: Report): string[] {
  const failing = new Set(
    report.results.flatMap((one) =>
      failsTheRun(one.status) && failsTheRun(ownStatus(one)) ? one.id.toLowerCase() : [],
    ),
  );
  const lines = (failing.size > 0 ? newEntries(baseline, report) : []).flatMap(([block, entries]) => {
    const wanted = entries.filter(({ id }) => failing.has(id.toLowerCase()));
    return wanted.length > 0 ? [...headerOf(block), ...wanted.map(entryText)] : [];
  });
  const removals = report.results.flatMap(({ id, status, listed, lostFeature }) => {
    if (lostFeature) return `the feature ${lostFeature}, if it is meant to be gone`;
    return listed && status === 'XPASS' ? `${id}, which is fixed` : [];
  });
  const { fileName } = baseline;
  return [
    ...(lines.length > 0 ? [[`To expect these results, add to ${fileName}:`, ...lines, ''].join('\n')] : []),
    ...(removals.length > 0
      ? [[`Remove from ${fileName}, or run with --update-baseline:`, ...new Set(removals)].join('\n  ')]
      : []),
  ];
}
