/** Compiles the probe against the user's implementation, once for each toolchain and source. */
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import sources from '../generated/sycl-probe.ts';
import { UserError } from '../errors.ts';
import type { Toolchain } from './toolchain.ts';

const HEADER_FOLDERS = ['sycl', 'AdaptiveCpp', 'hipSYCL'];
const ERROR_LINES_SHOWN = 20;
const MOST_SECONDS = 900;

/** A descriptor that the headers declare and the library lacks then costs its own result, not the build. */
const LATE_BINDING = '-Wl,--unresolved-symbols=ignore-all,--export-dynamic,-z,lazy';

function commandOf({ compile, link, isSyclCompiler }: Toolchain): string[] {
  const kernels = isSyclCompiler ? ['-DINFOCHECK_SYCL_COMPILER'] : [];
  return [...compile, '-w', ...kernels, 'main.cpp', '-o', 'probe', ...link, '-ldl', LATE_BINDING];
}

function filesOf({ compile: [compiler = ''], root }: Toolchain): string[] {
  if (!root) return [compiler];
  const folders = HEADER_FOLDERS.map((name) => join(root, 'include', name)).filter(existsSync);
  const headers = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  return [compiler, join(root, 'lib/libsycl.so'), ...headers.sort()];
}

function fingerprint(toolchain: Toolchain): string {
  const stamps = filesOf(toolchain).map((file) => {
    const { size, mtimeMs, ino } = statSync(file, { throwIfNoEntry: false }) ?? {};
    return [file, size, mtimeMs, ino];
  });
  return createHash('sha1')
    .update(JSON.stringify([commandOf(toolchain), sources, stamps]))
    .digest('hex');
}

async function compileIn(folder: string, toolchain: Toolchain, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(folder, name), text);
  const [compiler = '', ...args] = commandOf(toolchain);
  // In a group of its own, so that an interruption ends the compiler's passes too.
  const child = spawn(compiler, args, { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  let messages = '';
  const stop = (): unknown => child.pid && child.exitCode === null && process.kill(-child.pid);
  signal.addEventListener('abort', stop);
  const deadline = setTimeout(() => {
    messages += `error: it did not end in ${MOST_SECONDS} s`;
    stop();
  }, MOST_SECONDS * 1000);

  child.stderr.setEncoding('utf8').on('data', (text: string) => (messages += text));
  child.on('error', (error) => (messages += error.message));
  const status = await new Promise((resolve) => child.on('close', resolve));
  clearTimeout(deadline);
  signal.removeEventListener('abort', stop);
  if (status === 0 && existsSync(join(folder, 'probe'))) return;
  const lines = messages.trim().split('\n');
  const firstError = Math.max(
    0,
    lines.findIndex((line) => /\berror\b/.test(line)),
  );
  const shown = lines.slice(firstError, firstError + ERROR_LINES_SHOWN);
  throw new UserError([`${compiler} could not build the SYCL probe:`, ...shown].join('\n'));
}

function workFolderIn(cache: string): string | undefined {
  try {
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    return mkdtempSync(join(cache, 'building-'));
  } catch {
    return undefined;
  }
}

/** Gives the program's path. Without a cache that can be written, as in a package build, it is in `scratch`. */
export async function buildProbe(
  toolchain: Toolchain,
  scratch: string,
  signal: AbortSignal,
): Promise<string> {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'infocheck');
  const name = `sycl-probe-${fingerprint(toolchain)}`;
  if (existsSync(join(cache, name))) return join(cache, name);
  const folder = workFolderIn(cache) ?? mkdtempSync(join(scratch, 'building-'));
  try {
    await compileIn(folder, toolchain, signal);
    // A rename is atomic, so another run finds a whole program or none.
    const program = join(folder, '..', name);
    renameSync(join(folder, 'probe'), program);
    return program;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
