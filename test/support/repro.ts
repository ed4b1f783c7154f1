import { join } from 'node:path';
import { expect } from 'chai';
import { reproduce } from '../../runner/opencl/repro/program.ts';
import type { Report, Result } from '../../runner/report/model.ts';
import { run } from './cli.ts';
import { registered, type Driver } from './drivers.ts';
import { folderOf } from './files.ts';

export const STRICT = ['-Wall', '-Wextra'];

/** Compiles a reproducer as its reader would, and gives a function that runs it on a driver, or on those installed. */
export async function compiled(source: string, ...flags: string[]) {
  const cwd = folderOf({ 'repro.c': source });
  const { status, stderr } = await run('cc', [...STRICT, ...flags, 'repro.c', '-lOpenCL', '-pthread'], {
    cwd,
  });
  expect({ status, stderr }, source).to.eql({ status: 0, stderr: '' });
  return (driver?: Driver, args: string[] = []) =>
    run(join(cwd, 'a.out'), args, { env: driver && registered(driver) });
}

/** The results must be of one device. */
export function sourceFor(report: Report, results: Result[], title = results[0]!.id) {
  const record = report.devices.find(({ id }) => id === results[0]!.device)!;
  const platform = report.devices.find(({ id }) => id === record.platform) ?? record;
  return reproduce({ title, results, record, platform }).source;
}

export function reproducerOf(report: Report, result: Result) {
  return compiled(sourceFor(report, [result]));
}
