/** What `%{build}`, `%{run}` and the other substitutions of DPC++'s end-to-end tests stand for. */
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import dpcppConfig from '../../configs/dpcpp/lit.cfg.json' with { type: 'json' };
import { libraryOptions, type Toolchain } from './build/toolchain.ts';

type Settings = Record<string, string>;

const TRIPLES: Record<string, string> = {
  cuda: 'nvptx64-nvidia-cuda',
  hip: 'amdgcn-amd-amdhsa',
  native_cpu: 'native_cpu',
};

/** How a program is shown one device. */
export interface ShownDevice {
  backend: string;
  /** Counts the devices of the backend, across its platforms. */
  number: number;
  /** They show it the device's driver alone. */
  settings: Settings;
}

/** A piece of a command, in which `%` is no substitution. */
function piece(words: string[]): string {
  return shellWords(words).replaceAll('%', '%%');
}

/** The implementation's own tools, such as sycl-ls, can be run too. */
function withSettings(settings: Settings, { root }: Toolchain): string {
  const assignments = piece(Object.entries(settings).map(([name, value]) => `${name}=${value}`));
  return `env ${root ? `PATH="$PATH":${piece([join(root, 'bin')])} ` : ''}${assignments}`;
}

function pathsOf(root: string): Settings {
  const [include, lib] = [join(root, 'include'), join(root, 'lib')];
  return {
    '%sycl_libs_dir': piece([lib]),
    '%sycl_static_libs_dir': piece([lib]),
    '%sycl_include': piece(['-isystem', include]),
    '%opencl_include_dir': piece([include]),
    '%sycl_options': piece([
      '-Wl,--no-as-needed',
      '-lsycl',
      '-isystem',
      include,
      '-isystem',
      join(include, 'sycl'),
      ...libraryOptions(root),
    ]),
  };
}

/** `allDrivers` are the settings that show a program every driver of the run. */
export function substitutionsFor(
  toolchain: Toolchain,
  { backend, number, settings }: ShownDevice,
  allDrivers: Settings,
): Settings {
  const { compile, link, root, isSyclCompiler } = toolchain;
  // A test's own sources and objects come after our libraries.
  const libraries = isSyclCompiler ? link : ['-Wl,--no-as-needed', ...link];
  const targets = compile.includes('-fsycl') && TRIPLES[backend] ? `-fsycl-targets=${TRIPLES[backend]}` : '';
  const selector = {
    ONEAPI_DEVICE_SELECTOR: `${backend}:${number}`,
    ACPP_VISIBILITY_MASK: backend === 'opencl' ? 'ocl' : backend,
  };
  return {
    ...dpcppConfig.substitutions,
    ...(root && pathsOf(root)),
    '%{sycl_triple}': TRIPLES[backend] ?? 'spir64',
    '%{sycl_target_opts}': targets,
    '%{build}': `build-once %T ${piece(compile)} ${targets} %s ${piece(libraries)}`,
    '%clangxx': `build-once %T ${piece([...compile.filter((word) => word !== '-fsycl'), ...libraryOptions(root)])}`,
    '%{run}': withSettings({ ...settings, ...selector }, toolchain),
    '%{run-unfiltered-devices}': withSettings(allDrivers, toolchain),
  };
}
