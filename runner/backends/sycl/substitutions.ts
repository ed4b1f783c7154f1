/** What `%{build}`, `%{run}` and `%{run-unfiltered-devices}` stand for, as in DPC++'s end-to-end tests. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import buildOnce from '../../catalogue/generated/sycl-build-once.ts';
import type { Toolchain } from './toolchain.ts';

/** A piece of a command, in which `%` is no substitution. */
function piece(words: string[]): string {
  return shellWords(words).replaceAll('%', '%%');
}

export function buildSubstitutions(toolchain: Toolchain, scratch: string): Record<string, string> {
  const script = join(scratch, 'build-once.sh');
  writeFileSync(script, buildOnce);
  const { compile, link, isSyclCompiler } = toolchain;
  // A test's own sources and objects come after our libraries.
  const libraries = isSyclCompiler ? link : ['-Wl,--no-as-needed', ...link];
  return { '%{build}': `${piece(['bash', script, scratch, ...compile])} %s ${piece(libraries)}` };
}

/** `selector` is such as `opencl:0`. */
export function runSubstitutions(settings: Record<string, string>, selector: string): Record<string, string> {
  const assignments = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
  return {
    '%{run}': piece(['env', ...assignments, `ONEAPI_DEVICE_SELECTOR=${selector}`]),
    '%{run-unfiltered-devices}': piece(['env', '-u', 'ONEAPI_DEVICE_SELECTOR', ...assignments]),
  };
}
