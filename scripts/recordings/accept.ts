/** Makes the fixtures expect what today's suites say of a recording. It needs no driver. */
import { writeFileSync } from 'node:fs';
import { loadRecording } from '../../runner/cli/recording.ts';
import { readBaseline, updatedBaseline } from '../../runner/report/baseline/index.ts';
import { findingsOf } from '../../runner/report/findings/index.ts';
import type { Report } from '../../runner/report/model.ts';
import { runReport } from '../../test/support/cli.ts';
import { wasJudged } from '../../test/support/skips.ts';
import { baselinePath, recordingPath } from './drivers.ts';
import { acceptVerdicts, changesIn, describeChange, expectedVerdicts } from './verdicts.ts';

/** A new line gets the title of its finding as its reason. */
function updateBaseline(baseline: string, report: Report): void {
  const text = updatedBaseline(readBaseline(baseline, undefined, { mayBeMissing: true }), report);
  const findings = findingsOf(report);
  const withReasons = text.replace(/(?<!^#.*\n)^[^\s#[,]+(?=,)/gm, (id) => {
    const title = findings.find(({ results }) => results.includes(id))?.title;
    return title ? `# ${title}.\n${id}` : id;
  });
  writeFileSync(baseline, withReasons);
}

export async function accept(name: string): Promise<void> {
  const file = recordingPath(name);
  const { reportFile } = await runReport(['--from', file]);
  const [recording, replay] = [await loadRecording(file), await loadRecording(reportFile)];
  for (const change of changesIn(replay, expectedVerdicts(name, recording)))
    console.log(`${name}: ${describeChange(change)}`);
  acceptVerdicts(name, recording, replay);
  updateBaseline(baselinePath(name), { ...replay, results: replay.results.filter(wasJudged) });
}
