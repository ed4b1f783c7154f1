/**
 * The verdicts that today's suites must give on a recording: those that it was made with, but for the changes
 * that someone has accepted since.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../runner/paths.ts';
import type { Report, Result, Status } from '../../runner/report/model.ts';
import { ownStatus } from '../../runner/report/results.ts';
import { wasJudged } from '../../test/support/skips.ts';

const ACCEPTED_FILE = join(PACKAGE_ROOT, 'fixtures/accepted-verdicts.json');

/** By `labelOf` each result. */
type Verdicts = Record<string, Status>;

export interface Change {
  label: string;
  before: Status;
  now: Status;
}

/** A result's id, with the index of its platform or device. */
export function labelOf({ devices }: Report, { id, device }: Result): string {
  return `${id} on ${devices.find((record) => record.id === device)?.index ?? device}`;
}

export function verdictsOf(report: Report): Verdicts {
  return Object.fromEntries(report.results.map((result) => [labelOf(report, result), ownStatus(result)]));
}

function readAccepted(): Record<string, Verdicts | undefined> {
  return JSON.parse(readFileSync(ACCEPTED_FILE, 'utf8'));
}

export function expectedVerdicts(name: string, recording: Report): Verdicts {
  return { ...verdictsOf(recording), ...readAccepted()[name] };
}

/** A check that is newer than the recording, or that asks for a step which it lacks, changes nothing. */
export function changesIn(replay: Report, expected: Verdicts): Change[] {
  return replay.results.filter(wasJudged).flatMap((result) => {
    const label = labelOf(replay, result);
    const [before, now] = [expected[label], ownStatus(result)];
    return before && before !== now ? { label, before, now } : [];
  });
}

export function describeChange({ label, before, now }: Change): string {
  return `${label}: ${before} → ${now}`;
}

export function acceptVerdicts(name: string, recording: Report, replay: Report): void {
  const changed = changesIn(replay, verdictsOf(recording)).map(({ label, now }) => [label, now]);
  const accepted = {
    ...readAccepted(),
    [name]: changed.length > 0 ? Object.fromEntries(changed) : undefined,
  };
  writeFileSync(ACCEPTED_FILE, `${JSON.stringify(accepted, null, 2)}\n`);
}
