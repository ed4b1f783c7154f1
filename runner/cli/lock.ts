import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { messageOf, UserError } from '../errors.ts';

/** A lock that a killed process left is taken over after `stale` ms, well before the retries run out. */
const PATIENCE = {
  stale: 20_000,
  retries: { retries: 600, minTimeout: 20, maxTimeout: 200, randomize: true },
};

/** Runs `work` while no other infocheck holds the file, which need not exist yet. */
export async function withLock<T>(path: string, work: () => T): Promise<T> {
  let release: () => Promise<void>;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const target = existsSync(path) ? realpathSync(path) : path;
    // The first try has no retries, which the library would wait out in a folder that cannot be written.
    release = await lock(target, { realpath: false, stale: PATIENCE.stale }).catch((error) => {
      if (error.code !== 'ELOCKED') throw error;
      return lock(target, { realpath: false, ...PATIENCE });
    });
  } catch (error) {
    throw new UserError(`cannot write ${path}: ${messageOf(error)}`);
  }
  try {
    return work();
  } finally {
    await release();
  }
}
