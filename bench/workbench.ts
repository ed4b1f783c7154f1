/** What the benchmark's cases share: scratch folders, environments, and the printing of a row. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import type { Contender, Invocation } from './timing.ts';

const scratch = mkdtempSync(join(tmpdir(), 'infocheck-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function newFolder(): string {
  return mkdtempSync(join(scratch, 'folder-'));
}

export function fileOf(text: string): string {
  const path = join(newFolder(), 'input');
  writeFileSync(path, text);
  return path;
}

export function recording(name: string): string {
  return join(PACKAGE_ROOT, `fixtures/recordings/${name}.json.gz`);
}

export function infocheck(...args: string[]): Invocation {
  return [process.execPath, join(PACKAGE_ROOT, 'bin/infocheck.js'), ...args];
}

/** An environment in which only these libraries are registered, with one kernel cache for all rounds. */
export function withDrivers(...libraries: string[]): NodeJS.ProcessEnv {
  const vendors = newFolder();
  libraries.forEach((library, index) => writeFileSync(join(vendors, `${index}.icd`), library));
  return { OCL_ICD_VENDORS: vendors, POCL_CACHE_DIR: newFolder(), RUSTICL_ENABLE: 'llvmpipe' };
}

export function contender(environment: NodeJS.ProcessEnv, ...invocations: Invocation[]): Contender {
  return { invocations, environment: () => environment };
}

export function printRow(work: string, ours: string, against = '', result = '', isMet?: boolean): void {
  const verdict = isMet === undefined ? '' : isMet ? 'met' : 'MISSED';
  console.log(
    `${work.padEnd(44)}${ours.padStart(9)}  ${against.padEnd(28)}${result.padEnd(34)}${verdict}`.trimEnd(),
  );
}

export function printLimit(work: string, time: number, most: number): void {
  printRow(work, seconds(time), '', `(target ${most} s)`, time <= most);
}

export function seconds(time: number): string {
  return `${time.toFixed(3)} s`;
}
