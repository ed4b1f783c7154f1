/** Makes the fixtures expect what today's suites say of a recording. It needs no driver. */
import { writeFileSync } from 'node:fs';
import { loadRecording } from '../../runner/cli/recording.ts';
import { baselineText, readBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/update.ts';
import { runReport } from '../../test/support/cli.ts';
import { baselinePath, recordingPath } from './drivers.ts';
import { acceptVerdicts, changesIn, describeChange, expectedVerdicts } from './verdicts.ts';

export async function accept(name: string): Promise<void> {
  const file = recordingPath(name);
  const { reportFile } = await runReport(['--from', file]);
  const [recording, replay] = [await loadRecording(file), await loadRecording(reportFile)];
  for (const change of changesIn(replay, expectedVerdicts(name, recording)))
    console.log(`${name}: ${describeChange(change)}`);
  acceptVerdicts(name, recording, replay);
  const baseline = readBaseline(baselinePath(name), undefined, { mayBeMissing: true });
  writeFileSync(baselinePath(name), baselineText(updatedBaseline(baseline, replay)));
}
