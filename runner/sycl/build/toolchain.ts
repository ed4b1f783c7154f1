/** Finds the user's SYCL implementation, and says how to compile against it. */
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { split } from 'shlex';
import which from 'which';
import { messageOf, UserError } from '../../errors.ts';
import type { BackendOptions } from '../../core/backend.ts';

export interface Toolchain {
  /** The compiler, with the options that come before the sources. */
  compile: string[];
  /** The options that come after them. */
  link: string[];
  /** Otherwise it is the host's compiler, which builds kernels only for an implementation that is a plain library. */
  isSyclCompiler: boolean;
  /** The prefix that holds the headers and the runtime, where that is known. */
  root?: string;
}

const HOW_TO_GET_ONE = [
  'Name a SYCL compiler with --sycl-cxx, or put icpx, a clang++ that takes -fsycl, or acpp on PATH.',
  'A runtime with its headers is enough, with g++:',
  '  micromamba create -p ./sycl -c conda-forge intel-sycl-rt',
  '  infocheck --backend sycl --sycl-root ./sycl',
  'For an implementation that is a plain library, give its compiler and linker flags with --sycl-flags.',
].join('\n');

type ToolchainOptions = Pick<BackendOptions, 'syclCxx' | 'syclRoot' | 'syclFlags'>;

const HEADER = 'include/sycl/sycl.hpp';
const HOST_COMPILER = /(^|-)[gc]\+\+(-[\d.]+)?$/;
const ADAPTIVE_CPP = /^(acpp|syclcc)/;

export function onPath(program: string): string | undefined {
  const found = which.sync(program, { nothrow: true });
  return found ? resolve(found) : undefined;
}

function holdsRuntime(prefix: string): boolean {
  return [HEADER, 'lib/libsycl.so'].every((file) => existsSync(join(prefix, file)));
}

/** Intel keeps its clang++ in bin/compiler. */
function runtimeBeside(compiler: string): string | undefined {
  return ['../..', '../../..'].map((up) => resolve(realpathSync(compiler), up)).find(holdsRuntime);
}

export function libraryOptions(root: string | undefined): string[] {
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

function withHostCompiler(root?: string, compiler = onPath('g++') ?? onPath('c++')): Toolchain {
  if (!compiler) throw new UserError('the SYCL implementation needs a C++ compiler; install g++');
  const quiet = ['-DSYCL_DISABLE_FSYCL_SYCLHPP_WARNING', '-Wno-deprecated-declarations'];
  return {
    compile: [
      compiler,
      '-std=c++17',
      '-pthread',
      ...(root ? ['-isystem', join(root, 'include')] : []),
      ...quiet,
    ],
    link: [...libraryOptions(root), ...(root && holdsRuntime(root) ? ['-lsycl'] : [])],
    isSyclCompiler: false,
    root,
  };
}

function fromPath(hasFlags: boolean): Toolchain {
  const clang = onPath('clang++');
  const compiler = onPath('icpx') ?? (clang && runtimeBeside(clang) ? clang : onPath('acpp'));
  if (compiler) return withSyclCompiler(compiler);
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const root = folders.map((folder) => dirname(resolve(folder))).find(holdsRuntime);
  if (!root && !hasFlags) throw new UserError(`found no SYCL implementation.\n${HOW_TO_GET_ONE}`);
  return withHostCompiler(root);
}

function withoutFlags({ syclCxx, syclRoot }: ToolchainOptions, hasFlags: boolean): Toolchain {
  const root = syclRoot === undefined ? undefined : resolve(syclRoot);
  const acpp = root && onPath(join(root, 'bin/acpp'));
  if (root && !acpp && !(hasFlags ? existsSync(join(root, HEADER)) : holdsRuntime(root)))
    throw new UserError(
      `--sycl-root ${syclRoot}: it must hold bin/acpp, or ${HEADER} and lib/libsycl.so.\n${HOW_TO_GET_ONE}`,
    );
  if (syclCxx === undefined && acpp) return withSyclCompiler(acpp);
  if (syclCxx === undefined) return root ? withHostCompiler(root) : fromPath(hasFlags);
  const compiler = onPath(syclCxx);
  if (!compiler) throw new UserError(`--sycl-cxx ${syclCxx}: no such program.\n${HOW_TO_GET_ONE}`);
  const name = basename(compiler);
  const isPlainClang = name.startsWith('clang++') && (root || hasFlags) && !runtimeBeside(compiler);
  if (!HOST_COMPILER.test(name) && !isPlainClang) return withSyclCompiler(compiler, root);
  if (!root && !hasFlags)
    throw new UserError(
      `--sycl-cxx ${syclCxx} is no SYCL compiler; name an implementation with --sycl-root or --sycl-flags`,
    );
  return withHostCompiler(root, compiler);
}

/** Compilers run in other folders than ours, so the paths among the flags are made absolute. */
function flagsIn(text: string): string[] {
  try {
    return split(text).map((word) =>
      word.replace(/^(-[ILB]|-isystem|-Wl,-rpath[,=]|@|)([^-].*)/, (_, option, path) =>
        existsSync(path) ? option + resolve(path) : word,
      ),
    );
  } catch (error) {
    throw new UserError(`--sycl-flags: ${messageOf(error)}`);
  }
}

export function findToolchain(options: ToolchainOptions): Toolchain {
  const flags = flagsIn(options.syclFlags ?? '');
  const toolchain = withoutFlags(options, flags.length > 0);
  // After the sources, where libraries must be, and where they win over our own flags.
  return { ...toolchain, link: [...toolchain.link, ...flags] };
}
