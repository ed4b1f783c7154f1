import { EXIT } from '../errors.ts';
import { Machine, type Survey } from '../run/machine.ts';
import { complain } from './complain.ts';
import { machineOptions, readRecording } from './machine-options.ts';
import type { DeviceFlags } from './options.ts';

/** For commands that run no test: opens the selected devices, uses them, and gives the exit status. */
export async function withSurvey(
  flags: DeviceFlags,
  { listOnly }: { listOnly: boolean },
  use: (survey: Survey, machine: Machine) => void | Promise<void>,
): Promise<number> {
  const recording = await readRecording(flags);
  const machine = new Machine({ ...machineOptions(flags, recording), listOnly });
  let survey: Survey;
  try {
    survey = await machine.survey();
    await use(survey, machine);
  } finally {
    await machine.close();
  }
  const problems = [...(survey.hasDevice ? [] : survey.troubles), ...survey.shortfalls, ...machine.problems];
  if (recording && !recording.complete) problems.push(...recording.problems);
  complain(...problems);
  return problems.length > 0 ? EXIT.trouble : EXIT.clean;
}
