/** Finds the user's SYCL implementation, and says how to compile against it. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { UserError } from '../errors.ts';
import type { BackendOptions } from '../core/backend.ts';

export interface Toolchain {
  /** The compiler, with the options that come before the sources. */
  compile: string[];
  /** The options that come after them. */
  link: string[];
  /** Otherwise it is the host's compiler, which can build no kernel. */
  isSyclCompiler: boolean;
  /** The prefix that holds the headers and the runtime, where that is known. */
  root?: string;
}

const HOW_TO_GET_ONE = [
  'Name a SYCL compiler with --sycl-cxx, or put icpx, a clang++ that takes -fsycl, or acpp on PATH.',
  'A runtime with its headers is enough, with g++:',
  '  micromamba create -p ./sycl -c conda-forge intel-sycl-rt',
  '  infocheck --backend sycl --sycl-root ./sycl',
].join('\n');

const HOST_COMPILER = /(^|-)[gc]\+\+(-[\d.]+)?$/;
const ADAPTIVE_CPP = /^(acpp|syclcc)/;

function onPath(program: string): string | undefined {
  const found = which.sync(program, { nothrow: true });
  return found ? resolve(found) : undefined;
}

function holdsRuntime(prefix: string): boolean {
  return ['include/sycl/sycl.hpp', 'lib/libsycl.so'].every((file) => existsSync(join(prefix, file)));
}

/** Intel keeps its clang++ in bin/compiler. */
function runtimeBeside(compiler: string): string | undefined {
  return ['../..', '../../..'].map((up) => resolve(realpathSync(compiler), up)).find(holdsRuntime);
}

function libraryOptions(root: string | undefined): string[] {
  // An RPATH, unlike a RUNPATH, wins over another SYCL in LD_LIBRARY_PATH.
  const rpath = (folder: string): string[] => ['-Wl,--disable-new-dtags', '-Xlinker', `-rpath=${folder}`];
  return root ? [`-L${join(root, 'lib')}`, ...rpath(join(root, 'lib'))] : [];
}

function withSyclCompiler(compiler: string, root = runtimeBeside(compiler)): Toolchain {
  if (!ADAPTIVE_CPP.test(basename(compiler)))
    return { compile: [compiler, '-fsycl'], link: libraryOptions(root), isSyclCompiler: true, root };
  return {
    compile: [compiler],
    link: [],
    isSyclCompiler: true,
    root: resolve(realpathSync(compiler), '../..'),
  };
}

function withHostCompiler(root: string, compiler = onPath('g++') ?? onPath('c++')): Toolchain {
  if (!compiler) throw new UserError(`the SYCL runtime in ${root} needs a C++ compiler; install g++`);
  const quiet = ['-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING', '-Wno-deprecated-declarations'];
  return {
    compile: [compiler, '-std=c++17', '-pthread', '-isystem', join(root, 'include'), ...quiet],
    link: [...libraryOptions(root), '-lsycl'],
    isSyclCompiler: false,
    root,
  };
}

function fromPath(): Toolchain {
  const clang = onPath('clang++');
  const compiler = onPath('icpx') ?? (clang && runtimeBeside(clang) ? clang : onPath('acpp'));
  if (compiler) return withSyclCompiler(compiler);
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const root = folders.map((folder) => dirname(resolve(folder))).find(holdsRuntime);
  if (!root) throw new UserError(`found no SYCL implementation.\n${HOW_TO_GET_ONE}`);
  return withHostCompiler(root);
}

export function findToolchain({
  syclCxx,
  syclRoot,
}: Pick<BackendOptions, 'syclCxx' | 'syclRoot'>): Toolchain {
  const root = syclRoot === undefined ? undefined : resolve(syclRoot);
  if (root && !holdsRuntime(root)) {
    throw new UserError(
      `--sycl-root ${syclRoot}: it must hold include/sycl/sycl.hpp and lib/libsycl.so.\n${HOW_TO_GET_ONE}`,
    );
  }
  if (syclCxx === undefined) return root ? withHostCompiler(root) : fromPath();
  const compiler = onPath(syclCxx);
  if (!compiler) throw new UserError(`--sycl-cxx ${syclCxx}: no such program.\n${HOW_TO_GET_ONE}`);
  const name = basename(compiler);
  const isPlainClang = name.startsWith('clang++') && root && !runtimeBeside(compiler);
  if (!HOST_COMPILER.test(name) && !isPlainClang) return withSyclCompiler(compiler, root);
  if (!root)
    throw new UserError(`--sycl-cxx ${syclCxx} is no SYCL compiler; name a runtime with --sycl-root`);
  return withHostCompiler(root, compiler);
}
