/** A driver needs room on disk to build programs. Where it has none, its failures are not its own. */
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { win32 } from 'node:path';

/** A whole run writes about a third of this. */
export const TRIAL_BYTES = 2 ** 20;
const SAYS_FULL = /No space left on device|Disk quota exceeded/i;

export type WriteOutcome = 'written' | 'full' | 'no folder' | 'refused';

/** The machine that has the drivers. */
export interface Disks {
  /** Its environment, or at least the variables whose names match. */
  variables(names: RegExp): Promise<NodeJS.ProcessEnv>;
  /** Writes `TRIAL_BYTES` to a new file, and removes it. */
  tryWriting(path: string): Promise<WriteOutcome>;
}

export const LOCAL_DISKS: Disks = {
  variables: async () => process.env,
  async tryWriting(path) {
    try {
      writeFileSync(path, Buffer.alloc(TRIAL_BYTES), { flag: 'wx' });
      return 'written';
    } catch (error) {
      const { errno = 0, code } = error as NodeJS.ErrnoException;
      if ([constants.errno.ENOSPC, constants.errno.EDQUOT].includes(-errno)) return 'full';
      return code === 'ENOENT' || code === 'ENOTDIR' ? 'no folder' : 'refused';
    } finally {
      if (existsSync(path)) rmSync(path);
    }
  },
};

/** What a run saw of the drivers that may have needed a disk. */
export interface DiskUse {
  /** For each build of a program, whether it succeeded. */
  builds: boolean[];
  hasDeath: boolean;
  printed: string;
}

async function foldersOfDrivers(disks: Disks): Promise<string[]> {
  const variables = await disks.variables(/CACHE|^(TMPDIR|TEMP|HOME)$/i);
  const { TMPDIR, TEMP, XDG_CACHE_HOME, HOME } = variables;
  const named = Object.keys(variables).flatMap((name) =>
    /CACHE/i.test(name) ? (variables[name] ?? []) : [],
  );
  const folders = [
    TMPDIR || TEMP || '/tmp',
    ...(XDG_CACHE_HOME || !HOME ? [] : [`${HOME}/.cache`]),
    ...named,
  ];
  return [...new Set(folders)].filter((folder) => /[/\\]/.test(folder));
}

async function tryFolder(folder: string, disks: Disks): Promise<WriteOutcome> {
  const tryIn = (place: string): Promise<WriteOutcome> =>
    disks.tryWriting(`${place}/.infocheck-${randomUUID()}`);
  const outcome = await tryIn(folder);
  // A driver would have had to make it.
  return outcome === 'no folder' ? tryIn(win32.dirname(folder)) : outcome;
}

/** A cache that cannot be written at all is usual in a sandbox, and many drivers do well without one. */
export async function diskProblems(
  { builds, hasDeath, printed }: DiskUse,
  disks = LOCAL_DISKS,
): Promise<string[]> {
  if (builds.length === 0 && !hasDeath) return [];
  const hasNoBuildWorked = builds.length > 0 && !builds.includes(true);
  const problems: string[] = [];
  for (const folder of await foldersOfDrivers(disks)) {
    const outcome = await tryFolder(folder, disks);
    if (outcome === 'full') problems.push(`the disk of ${folder} is full`);
    if (outcome === 'refused' && hasNoBuildWorked)
      problems.push(`no program builds, and ${folder} cannot be written`);
  }
  const [complaint] = SAYS_FULL.exec(printed) ?? [];
  if (complaint && problems.length === 0)
    problems.push(`a disk is full, for the driver printed "${complaint}"`);
  return problems.map((problem) => `could not test a driver: ${problem}; failures may not be the driver's`);
}
