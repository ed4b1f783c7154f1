/** What the commands that run no suite share: opening the selected devices, and ending. */
import { EXIT } from '../errors.ts';
import type { Report } from '../report/model.ts';
import { Machine, type Survey } from '../run/machine.ts';
import { useSchemas } from '../run/schemas.ts';
import { complain } from './output.ts';
import { machineOptions, readRecording } from './run-options.ts';
import type { DeviceFlags } from './options.ts';

export interface Surveyed extends Survey {
  /** Why the subjects have no indices. */
  unnumbered?: string;
  /** What went wrong, besides the shortfalls of the selection. */
  problems: string[];
  recording?: Report;
  schemas: Report['schemas'];
}

/** Opens the selected devices, uses them, and closes them. */
export async function withSurvey(
  flags: DeviceFlags,
  { listOnly }: { listOnly: boolean },
  use: (survey: Survey) => Promise<unknown>,
): Promise<Surveyed> {
  const recording = await readRecording(flags);
  const schemas = await useSchemas({ schemaFiles: flags.schema, recording });
  const machine = new Machine({ ...machineOptions(flags, recording), listOnly });
  let survey: Survey;
  try {
    survey = await machine.survey();
    await use(survey);
  } finally {
    await machine.close();
  }
  const problems = [
    ...(survey.hasDevice ? [] : survey.startFailures),
    ...machine.problems,
    ...(recording && !recording.complete ? recording.problems : []),
  ];
  return { ...survey, unnumbered: machine.unnumbered, problems, recording, schemas };
}

/** The selected devices. With `withValues`, they have been asked everything. */
export function surveyOf(flags: DeviceFlags, { withValues }: { withValues: boolean }): Promise<Surveyed> {
  return withSurvey(flags, { listOnly: !withValues }, async ({ subjects }) => {
    if (withValues) await Promise.all(subjects.map((subject) => subject.takeInventory(new Set())));
  });
}

/** Tells the problems, and gives the exit status. */
export function endWith(problems: string[]): number {
  complain(...problems);
  return problems.length > 0 ? EXIT.cannotTest : EXIT.clean;
}
