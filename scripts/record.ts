/** `npm run record`: the one way to change the recordings, baselines and accepted verdicts in fixtures/. */
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { program } from 'commander';
import { loadRecording } from '../runner/cli/recording.ts';
import { messageOf } from '../runner/errors.ts';
import { readInputFile } from '../runner/report/input-file.ts';
import { problemsOf } from '../runner/report/results.ts';
import { locate } from '../test/support/prerequisites.ts';
import { accept } from './recordings/accept.ts';
import { recordedNames, recordingPath } from './recordings/drivers.ts';
import { RECORDERS } from './recordings/live.ts';

/** It is recorded to show a platform that has no device. */
const WITHOUT_A_DEVICE = 'clover';

/** Why this machine cannot record a driver, if it cannot. */
function obstacleTo(name: string): string | undefined {
  const missing = RECORDERS.get(name)?.needs.filter((need) => !locate(need));
  if (!missing) return `it takes a report from another machine, as ${name}=REPORT`;
  return missing.length > 0 ? `it needs ${missing.join(', ')}` : undefined;
}

async function runOn(name: string): Promise<string> {
  const obstacle = obstacleTo(name);
  if (obstacle) throw new Error(obstacle);
  return (await RECORDERS.get(name)!.run()).reportFile;
}

async function record(name: string, given?: string): Promise<void> {
  const report = given ? resolve(process.env.INIT_CWD ?? '.', given) : await runOn(name);
  const troubles = problemsOf(await loadRecording(report));
  if (troubles.length > 0 && name !== WITHOUT_A_DEVICE) throw new Error(troubles.join('; '));
  writeFileSync(recordingPath(name), gzipSync(readInputFile(report)));
  console.log(`Recorded ${name}.`);
}

program
  .name('npm run record --')
  .argument(
    '[NAME[=REPORT]...]',
    'the drivers to record, or reports to take in; by default, each recorded driver that is installed',
  )
  .option('--accept', "record nothing, and expect the verdicts that today's suites give on the recordings")
  .parse();

const onlyAccepts = Boolean(program.opts().accept);
const byDefault = recordedNames().filter((name) => onlyAccepts || !obstacleTo(name));
for (const argument of program.args.length > 0 ? program.args : byDefault) {
  const [name = '', report] = argument.split(/=(.*)/);
  try {
    if (!onlyAccepts) await record(name, report);
    await accept(name);
  } catch (error) {
    console.error(`${name}: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
console.log('Review the changes with `git diff fixtures/baselines fixtures/accepted-verdicts.json`.');
