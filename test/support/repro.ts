import { join } from 'node:path';
import { expect } from 'chai';
import type { Report, Result } from '../../runner/report/model.ts';
import { reproducer } from '../../runner/opencl/repro/program.ts';
import { run } from './cli.ts';
import { registered, type Driver } from './drivers.ts';
import { folderOf } from './files.ts';

/** Compiles a reproducer as its reader would, and gives a function that runs it on a driver. */
export async function compiled(source: string) {
  const cwd = folderOf({ 'repro.c': source });
  const { status, stderr } = await run('cc', ['repro.c', '-lOpenCL'], { cwd });
  expect({ status, stderr }).to.eql({ status: 0, stderr: '' });
  return (driver: Driver) => run(join(cwd, 'a.out'), [], { env: registered(driver) });
}

export function reproducerOf(report: Report, result: Result) {
  const record = report.devices.find(({ id }) => id === result.device)!;
  return compiled(
    reproducer(result, record, report.devices.find(({ id }) => id === record.platform) ?? record),
  );
}
