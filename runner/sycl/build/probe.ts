/** Gives a compiled probe, from the cache while nothing that it was made from has changed. */
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import sources from '../../generated/sycl-probe.ts';
import { probeParts } from '../cpp/parts.ts';
import { compileProbe, probeCommand, type Compiled } from './compile.ts';
import { runCompiler } from './compiler.ts';
import type { Toolchain } from './toolchain.ts';

/** The variables that a preprocessor or linker reads, and that the compiler's own commands do not show. */
const SEARCH_VARIABLES = ['CPATH', 'CPLUS_INCLUDE_PATH', 'LIBRARY_PATH', 'LD_RUN_PATH'];

export interface BuiltProbe extends Compiled {
  program: string;
}

function digest(data: unknown): string {
  return createHash('sha1').update(JSON.stringify(data)).digest('hex');
}

function stamp(path: string): unknown {
  const { size, mtimeMs, ctimeMs, ino } = statSync(path, { throwIfNoEntry: false }) ?? {};
  return [path, size, mtimeMs, ctimeMs, ino];
}

/**
 * Tells one way of building from another. `-###` prints the commands that the compiler would run, and so shows what a
 * wrapper, a configuration file or a variable adds. The folders that they search count, since a new file there may win.
 */
async function commandKey(folder: string, toolchain: Toolchain, signal: AbortSignal): Promise<string> {
  const command = probeCommand(toolchain);
  writeFileSync(join(folder, 'main.cpp'), '');
  const { messages } = await runCompiler([...command, '-###'], folder, signal);
  const commands = messages.replaceAll(folder, '\0').replace(/\0[^\s"']*|uid=?[\da-f]{8,}/g, '');
  const searched = commands.match(/(?<=-(?:I|L|isystem)["' ]*)\/[^\s"']+/g) ?? [];
  const programs = commands.match(/(?<=^ "?)\/[^\s"]+/gm) ?? [];
  const stamps = [...new Set([command[0] as string, ...programs, ...searched])].map(stamp);
  const variables = SEARCH_VARIABLES.map((name) => process.env[name]);
  return digest([command, commands, stamps, variables, sources, probeParts(() => [])]);
}

function workFolderIn(cache: string): string | undefined {
  try {
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    return mkdtempSync(join(cache, 'building-'));
  } catch {
    return undefined;
  }
}

function readManifest(path: string): BuiltProbe | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Without a cache that can be written, as in a package build, the program is in `scratch`. */
export async function buildProbe(
  toolchain: Toolchain,
  scratch: string,
  signal: AbortSignal,
): Promise<BuiltProbe> {
  const cache = resolve(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'infocheck');
  const folder = workFolderIn(cache) ?? mkdtempSync(join(scratch, 'building-'));
  try {
    const key = await commandKey(folder, toolchain, signal);
    const manifest = join(folder, '..', `sycl-probe-${key}.json`);
    const programFor = ({ inputs }: Compiled): string =>
      join(folder, '..', `sycl-probe-${digest([key, inputs.map(stamp)])}`);
    const kept = readManifest(manifest);
    if (kept && kept.program === programFor(kept) && existsSync(kept.program)) return kept;

    const started = statSync(folder).ctimeMs;
    const compiled = await compileProbe(folder, toolchain, signal);
    const built = { ...compiled, program: programFor(compiled) };
    writeFileSync(join(folder, 'manifest'), JSON.stringify(built));
    // A rename is atomic, so another run finds a whole file or none.
    renameSync(join(folder, 'probe'), built.program);
    // If an input changed during the build, the compiler may have read either version, so the probe is not reused.
    if (compiled.inputs.every((file) => statSync(file).ctimeMs <= started))
      renameSync(join(folder, 'manifest'), manifest);
    return built;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
