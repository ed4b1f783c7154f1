/** Gives the new lines of a foreign target's baseline the reasons that are already known. */
import { readFileSync, writeFileSync } from 'node:fs';
import { loadRecording } from '../../runner/cli/recording.ts';
import { recordedDrivers } from '../../scripts/docs/known-faults.ts';
import { nativeOf } from './targets.ts';

/** Faults of a target that many results show, by their messages. */
const WIDESPREAD: [target: string, message: RegExp, reason: string][] = [
  [
    's390x-clover',
    /nepOs\.LC/,
    'No source builds: the compiler reads the strings of its own SPIR-V in the wrong byte order.',
  ],
  ['windows-pocl-3.1', /has no cl\w+KHR/, "Wine's OpenCL.dll gives out no function of an extension."],
  [
    'windows-pocl-3.1',
    /has no cl/,
    "Wine's OpenCL.dll exports nothing newer than OpenCL 1.2, yet passes on PoCL's version.",
  ],
  [
    'windows-pocl-3.1',
    /clCompileProgram.*CL_INVALID_OPERATION/s,
    'Through Wine, a valid clCompileProgram gets CL_INVALID_OPERATION.',
  ],
];

export async function addKnownReasons(name: string): Promise<void> {
  const [own, native] = [name, nativeOf(name)].map((one) =>
    recordedDrivers().find((driver) => driver.name === one),
  );
  const { results } = await loadRecording(own!.recording);
  let text = readFileSync(own!.baseline, 'utf8');
  for (const { id, listing, mark } of own!.faults.filter(({ reason }) => !reason)) {
    const message = results.find((result) => result.id === id)?.message ?? '';
    const reason =
      WIDESPREAD.find(([target, pattern]) => target === name && pattern.test(message))?.[2] ??
      native?.faults.find(
        (fault) => fault.id === id && fault.listing === listing && (fault.mark ?? mark) === mark,
      )?.reason;
    if (reason) text = text.replace(`\n${id},`, () => `\n# ${reason}\n${id},`);
  }
  writeFileSync(own!.baseline, text);
}
