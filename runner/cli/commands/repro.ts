import { EXIT, UserError } from '../../errors.ts';
import type { Report, Result } from '../../report/model.ts';
import { reproducer } from '../../opencl/repro/program.ts';
import { runTests } from '../../run/run.ts';
import { readRecording } from '../machine-options.ts';
import type { DeviceFlags } from '../options.ts';
import { writeOutput } from '../output.ts';
import { runOptions } from '../run-options.ts';

const FAULTS = ['FAIL', 'CRASH', 'TIMEOUT', 'WARN'];

function faultIn({ results, problems }: Report, id: string): Result {
  const own = results.filter((result) => result.id === id);
  const fault = FAULTS.flatMap((status) =>
    own.filter((result) => (result.actual ?? result.status) === status),
  )[0];
  if (fault?.citations) return fault;
  if (fault) throw new UserError(`${id} cites no evidence; pass answers to expect(), not their values`);
  if (own.length === 0) throw new UserError(problems.join('\n') || `no result has the id ${id}`);
  const statuses = new Set(own.map(({ status }) => status));
  throw new UserError(
    `${id} is ${[...statuses].join(' or ')} on the selected devices, so there is no fault to show`,
  );
}

export async function runRepro(
  id: string,
  paths: string[],
  flags: DeviceFlags & { output: string },
): Promise<number> {
  if (!id.startsWith('opencl/'))
    throw new UserError(`repro takes the whole id of an OpenCL result, which ${id} is not`);
  const options = runOptions(paths, { ...flags, backend: ['opencl'] }, await readRecording(flags));
  const filter = `^${id.replace(/[^\w/-]/g, '\\$&')}$`;
  const { report } = await runTests({ ...options, selection: { params: options.params, filter } });
  const result = faultIn(report, id);
  const record = report.devices.find((one) => one.id === result.device);
  if (!record) throw new UserError(`the report lacks the device ${result.device}`);
  const platform = report.devices.find((one) => one.id === record.platform) ?? record;
  writeOutput(flags.output, reproducer(result, record, platform));
  return EXIT.clean;
}
