/** Other machines, on this one: the command that starts an agent in front of each one's real driver. */
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { join as shellJoin } from 'shlex';
import { agentSource } from '../../runner/opencl/agent/source.ts';
import { mustRun, run, scratchDir } from '../support/cli.ts';
import { driver } from '../support/drivers.ts';
import { CACHE } from '../support/paths.ts';
import type { Prerequisite } from '../support/prerequisites.ts';
import { startSshd } from './sshd.ts';

export const WARNINGS = ['-Wall', '-Wextra', '-Werror'];
const ROOTS = resolve(process.env.INFOCHECK_TEST_ROOTS || join(CACHE, 'foreign'));

export interface ForeignTarget {
  /** Builds an agent, or a reproducer, for it. */
  compile(source: string, ...flags: string[]): Promise<string>;
  /** The shell command that runs a program there. */
  command(program: string): string;
  /** What a reproducer is built with. */
  opencl: string[];
  close?(): Promise<unknown>;
}

export function compiler(command: string, libraries = ['-ldl', '-lpthread'], name = 'program') {
  return async (source: string, ...flags: string[]) => {
    const program = join(scratchDir(), name);
    writeFileSync(`${program}.c`, source);
    await mustRun(command, [`${program}.c`, '-o', program, ...flags, ...libraries]);
    return program;
  };
}

let built: Promise<string> | undefined;

/** An agent for this machine. */
export function localAgent(): Promise<string> {
  return (built ??= compiler('cc')(agentSource(), ...WARNINGS));
}

export async function agentCommand(target: ForeignTarget): Promise<string> {
  return target.command(await target.compile(agentSource(), ...WARNINGS));
}

/** Unpacks Debian's packages of another architecture, once, with an apt state of their own. */
async function debianRoot(architecture: string, driverPackage: string): Promise<string> {
  const [root, state, unpacked] = ['root', 'apt', 'unpacked'].map((name) =>
    join(ROOTS, architecture, name),
  ) as [string, string, string];
  if (existsSync(root)) return root;
  for (const part of ['lists/partial', 'archives/partial']) mkdirSync(join(state, part), { recursive: true });
  writeFileSync(join(state, 'status'), '');
  const options = Object.entries({
    'APT::Architecture': architecture,
    'APT::Architectures::': architecture,
    'APT::Sandbox::User': 'root',
    'Dir::State': state,
    'Dir::State::status': join(state, 'status'),
    'Dir::Cache': state,
    'Debug::NoLocking': 1,
  }).flatMap(([name, value]) => ['-o', `${name}=${value}`]);
  await mustRun('apt-get', [...options, 'update']);
  await mustRun('apt-get', [
    ...options,
    'install',
    '--yes',
    '--download-only',
    '--no-install-recommends',
    driverPackage,
    'ocl-icd-libopencl1',
  ]);
  rmSync(unpacked, { recursive: true, force: true });
  for (const file of readdirSync(join(state, 'archives')).filter((name) => name.endsWith('.deb')))
    await mustRun('dpkg-deb', ['--extract', join(state, 'archives', file), unpacked]);
  // An absolute link would lead out to this machine's own files.
  for (const link of (await mustRun('find', [unpacked, '-lname', '/*'])).split('\n').filter(Boolean)) {
    const destination = relative(join(link, '..'), join(unpacked, readlinkSync(link)));
    rmSync(link);
    symlinkSync(destination, link);
  }
  renameSync(unpacked, root);
  return root;
}

function withSettings(settings: Record<string, string>, ...words: string[]): string {
  return shellJoin(['env', ...Object.entries(settings).map(([name, value]) => `${name}=${value}`), ...words]);
}

/** Without an emulator, the root's own dynamic linker runs the program. */
async function onDebian(
  architecture: string,
  triplet: string,
  driverPackage: string,
  settings: Record<string, string>,
  emulator?: string,
): Promise<ForeignTarget> {
  const root = await debianRoot(architecture, driverPackage);
  const folders = ['usr/lib', 'lib'].map((folder) => join(root, folder, triplet.replace('i686', 'i386')));
  const runner = emulator ? [emulator, '-L', root] : [join(root, 'lib/ld-linux.so.2')];
  // PoCL runs `ld`, which must be emulated too if it is to find the root's libraries.
  const tools = scratchDir();
  const linker = `#!/bin/sh\nexec ${shellJoin([...runner, join(root, 'usr/bin/ld')])} "$@"\n`;
  if (emulator) writeFileSync(join(tools, 'ld'), linker, { mode: 0o755 });
  const all = {
    ...settings,
    COMPILER_PATH: tools,
    LD_LIBRARY_PATH: folders.join(':'),
    XDG_CACHE_HOME: join(root, '../cache'),
  };
  return {
    compile: compiler(`${triplet}-gcc`),
    command: (program) => withSettings(all, ...runner, program),
    opencl: ['-idirafter', '/usr/include', join(folders[0]!, 'libOpenCL.so.1')],
  };
}

async function ssh(): Promise<ForeignTarget> {
  const { login, close } = await startSshd();
  const settings = { OCL_ICD_VENDORS: driver('pocl-3.1').icd };
  return {
    compile: compiler('cc'),
    command: (program) => shellJoin([...login, withSettings(settings, program)]),
    opencl: ['-lOpenCL'],
    close,
  };
}

async function windows(): Promise<ForeignTarget> {
  const prefix = join(ROOTS, 'wine');
  const env = { WINEPREFIX: prefix, WINEDEBUG: '-all', OCL_ICD_VENDORS: driver('pocl-3.1').icd };
  mkdirSync(prefix, { recursive: true });
  // Started apart, Wine's services serve every program, and hold none of their pipes.
  await mustRun('sh', ['-c', '{ wineserver -p60; wine wineboot; } >/dev/null 2>&1'], { env });
  return {
    compile: compiler('x86_64-w64-mingw32-gcc', [], 'program.exe'),
    command: (program) => withSettings(env, 'wine', program),
    opencl: ['-idirafter', '/usr/include', join(prefix, 'drive_c/windows/system32/opencl.dll')],
    close: () => run('wineserver', ['-k'], { env }),
  };
}

const POCL = { OCL_ICD_VENDORS: 'libpocl.so.2' };

export const FOREIGN_TARGETS = {
  'ssh-pocl-3.1': ssh,
  'i386-pocl-3.1': () => onDebian('i386', 'i686-linux-gnu', 'pocl-opencl-icd', POCL),
  'arm64-pocl-3.1': () => onDebian('arm64', 'aarch64-linux-gnu', 'pocl-opencl-icd', POCL, 'qemu-aarch64'),
  's390x-clover': () =>
    onDebian(
      's390x',
      's390x-linux-gnu',
      'mesa-opencl-icd',
      { OCL_ICD_VENDORS: 'libMesaOpenCL.so.1', LP_CL: '1' },
      'qemu-s390x',
    ),
  'windows-pocl-3.1': windows,
} satisfies Record<string, () => Promise<ForeignTarget>>;

export type ForeignName = keyof typeof FOREIGN_TARGETS;

export const FOREIGN_NEEDS: Record<ForeignName, Prerequisite[]> = {
  'ssh-pocl-3.1': ['ssh', 'sshd', 'cc', 'pocl-3.1'],
  'i386-pocl-3.1': ['i686-gcc', 'i686-libc'],
  'arm64-pocl-3.1': ['qemu', 'arm64-gcc', 'arm64-libc'],
  's390x-clover': ['qemu', 's390x-gcc', 's390x-libc'],
  'windows-pocl-3.1': ['mingw', 'wine', 'wine64', 'pocl-3.1'],
};

/** The recording of the same driver on x86-64 Linux. */
export function nativeOf(name: string): string {
  return name.endsWith('clover') ? 'clover-llvmpipe' : 'pocl-3.1';
}

/** An emulated compiler needs minutes for what a real one does in a second. */
export const EMULATED_DEADLINE = ['--timeout', '900'];

/** The command that reaches an agent over a link with a delay or a mishap. */
export function throughRelay(agent: string, link: object): string {
  return shellJoin([process.execPath, join(import.meta.dirname, 'relay.js'), JSON.stringify(link), agent]);
}
