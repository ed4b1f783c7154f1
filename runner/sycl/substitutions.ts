/** What `%{build}`, `%{run}` and `%{run-unfiltered-devices}` stand for, as in DPC++'s end-to-end tests. */
import { join as shellWords } from 'shlex';
import type { Toolchain } from './toolchain.ts';

type Settings = Record<string, string>;

/** A piece of a command, in which `%` is no substitution. */
function piece(words: string[]): string {
  return shellWords(words).replaceAll('%', '%%');
}

function assignments(settings: Settings): string {
  return piece(Object.entries(settings).map(([name, value]) => `${name}=${value}`));
}

/** `selector` is such as `opencl:0`. */
export function runSubstitution(settings: Settings, selector: string): Settings {
  return { '%{run}': `env ${assignments({ ...settings, ONEAPI_DEVICE_SELECTOR: selector })}` };
}

/** Those that are the same for all devices. `settings` show a program all the drivers of the run. */
export function sharedSubstitutions(
  { compile, link, isSyclCompiler }: Toolchain,
  settings: Settings,
): Settings {
  // A test's own sources and objects come after our libraries.
  const libraries = isSyclCompiler ? link : ['-Wl,--no-as-needed', ...link];
  return {
    '%{build}': `build-once %T ${piece(compile)} %s ${piece(libraries)}`,
    '%{run-unfiltered-devices}': `env -u ONEAPI_DEVICE_SELECTOR ${assignments(settings)}`,
  };
}
