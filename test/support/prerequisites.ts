/** What the tests need beyond npm's packages. `npm run test:all` installs from these tables. */
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import { CACHE } from './paths.ts';

/** `program` is sought on PATH, and `file` under /usr, /usr/lib and its architecture folders. */
type DebianPackage = { apt: string } & ({ program: string } | { file: string });

export const DEBIAN = {
  'pocl-3.1': { apt: 'pocl-opencl-icd', file: 'libpocl.so.2.10.0' },
  rusticl: { apt: 'mesa-opencl-icd', file: 'libRusticlOpenCL.so.1' },
  clover: { apt: 'mesa-opencl-icd', file: 'libMesaOpenCL.so.1' },
  'clover-llvmpipe': { apt: 'mesa-opencl-icd', file: 'libMesaOpenCL.so.1' },
  oclgrind: { apt: 'oclgrind', file: 'oclgrind/liboclgrind-rt-icd.so' },
  loader: { apt: 'ocl-icd-opencl-dev', file: 'libOpenCL.so' },
  headers: { apt: 'opencl-headers', file: 'include/CL/cl_icd.h' },
  cc: { apt: 'gcc', program: 'cc' },
  'g++': { apt: 'g++', program: 'g++' },
  git: { apt: 'git', program: 'git' },
  clinfo: { apt: 'clinfo', program: 'clinfo' },
  chromium: { apt: 'chromium', program: 'chromium' },
  xmllint: { apt: 'libxml2-utils', program: 'xmllint' },
  prove: { apt: 'perl', program: 'prove' },
  valgrind: { apt: 'valgrind', program: 'valgrind' },
  autopkgtest: { apt: 'autopkgtest', program: 'autopkgtest' },
  debhelper: { apt: 'debhelper', program: 'dh' },
  'build-essential': { apt: 'build-essential', file: 'share/build-essential/list' },
  sshd: { apt: 'openssh-server', file: 'sbin/sshd' },
  ssh: { apt: 'openssh-client', program: 'ssh' },
  'i686-gcc': { apt: 'gcc-i686-linux-gnu', program: 'i686-linux-gnu-gcc' },
  'i686-libc': { apt: 'libc6-dev-i386-cross', file: 'i686-linux-gnu/include/stdio.h' },
  mingw: { apt: 'gcc-mingw-w64-x86-64-win32', program: 'x86_64-w64-mingw32-gcc' },
  wine: { apt: 'wine', program: 'wine' },
  wine64: { apt: 'wine64', file: 'wine/wine64' },
  man: { apt: 'man-db', program: 'man' },
  qemu: { apt: 'qemu-user', program: 'qemu-s390x' },
  'arm64-gcc': { apt: 'gcc-aarch64-linux-gnu', program: 'aarch64-linux-gnu-gcc' },
  'arm64-libc': { apt: 'libc6-dev-arm64-cross', file: 'aarch64-linux-gnu/include/stdio.h' },
  's390x-gcc': { apt: 'gcc-s390x-linux-gnu', program: 's390x-linux-gnu-gcc' },
  's390x-libc': { apt: 'libc6-dev-s390x-cross', file: 's390x-linux-gnu/include/stdio.h' },
} as const satisfies Record<string, DebianPackage>;

/** Whole runs under an emulator take minutes, so they are made only on request. */
export const RUNS_EMULATED = Boolean(process.env.INFOCHECK_TEST_EMULATED);

/** The reproducers are always tried on s390x, so its tools are not among these. */
export const ONLY_FOR_EMULATED_RUNS: DebianName[] = ['arm64-gcc', 'arm64-libc'];

/** Each has a prefix of its own, named `folder`, which is whole once `file` is in it. */
export const CONDA = {
  'pocl-5.0': { spec: 'pocl-cpu=5.0', folder: 'pocl-5.0', file: 'etc/OpenCL/vendors/pocl.icd' },
  'pocl-6.0': { spec: 'pocl-cpu=6.0', folder: 'pocl-6.0', file: 'etc/OpenCL/vendors/pocl.icd' },
  'pocl-7.1': { spec: 'pocl-cpu=7.1', folder: 'pocl-7.1', file: 'etc/OpenCL/vendors/pocl.icd' },
  'intel-2025': intelRuntime('2025.3.2'),
  'intel-2026': intelRuntime('2026.2.0'),
  'sycl-2025.1.0': syclRuntime('2025.1.0'),
  'sycl-2025.3.2': syclRuntime('2025.3.2'),
  'node-18': { spec: 'nodejs=18', folder: 'node-18', file: 'bin/node' },
  'node-20.19': { spec: 'nodejs=20.19', folder: 'node-20.19', file: 'bin/node' },
  'node-newest': { spec: 'nodejs', folder: 'node-newest', file: 'bin/node' },
  lit: { spec: 'lit', folder: 'lit', file: 'bin/lit' },
} as const satisfies Record<string, CondaPackage>;

interface CondaPackage {
  spec: string;
  folder: string;
  file: string;
}

function intelRuntime(version: string): CondaPackage {
  const file = 'etc/OpenCL/vendors/intel-ocl-cpu.icd';
  return { spec: `intel-opencl-rt=${version}`, folder: `intel-${version}`, file };
}

function syclRuntime(version: string): CondaPackage {
  return { spec: `intel-sycl-rt=${version}`, folder: `sycl-${version}`, file: 'lib/libsycl.so' };
}

export type DebianName = keyof typeof DEBIAN;
export type CondaName = keyof typeof CONDA;
export type Prerequisite = DebianName | CondaName;

export function isFromConda(name: string): name is CondaName {
  return name in CONDA;
}

export function condaPrefix(name: CondaName): string {
  return resolve(process.env.INFOCHECK_TEST_PREFIXES || join(CACHE, 'conda'), CONDA[name].folder);
}

/** The path of a program, library or `.icd` file, if it is installed. */
export function locate(name: Prerequisite): string | undefined {
  if (isFromConda(name)) return [join(condaPrefix(name), CONDA[name].file)].find(existsSync);
  const entry: DebianPackage = DEBIAN[name];
  if ('program' in entry) return which.sync(entry.program, { nothrow: true }) ?? undefined;
  const architectures = readdirSync('/usr/lib').filter((folder) => folder.includes('-linux-'));
  return ['/usr', '/usr/lib', ...architectures.map((folder) => join('/usr/lib', folder))]
    .map((folder) => join(folder, entry.file))
    .find(existsSync);
}
