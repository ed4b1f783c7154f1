import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { messageOf, UserError } from '../errors.ts';
import { noteInput } from '../file-uses.ts';
import { decodeText } from '../text.ts';
import { CONFIG_FILE, configOf, configWithin, type SuiteConfig } from './config.ts';

const MOST_FILE_BYTES = 16 * 1024 * 1024;

export interface TestFile {
  path: string;
  /** Its path within the suite. */
  name: string;
  config: SuiteConfig;
  text: string;
}

function testFile(path: string, config: SuiteConfig): TestFile {
  noteInput(path, 'the test file');
  if (statSync(path).size > MOST_FILE_BYTES)
    throw new UserError(`${path}: a test file may have at most 16 MiB`);
  return {
    path,
    name: relative(config.root, path),
    config,
    text: decodeText(readFileSync(path)),
  };
}

/** Finds the tests in files and folders. `isWanted` can rule out a folder by its config. */
export function discoverTests(paths: string[], isWanted: (config: SuiteConfig) => boolean): TestFile[] {
  const found = new Map<string, TestFile>();
  const visited = new Set<string>();

  const search = (folder: string, config: SuiteConfig): void => {
    // Links can lead back to a folder above.
    if (visited.has(realpathSync(folder)) || !isWanted(config)) return;
    visited.add(realpathSync(folder));
    for (const name of readdirSync(folder).sort()) {
      if (name.startsWith('.') || name === CONFIG_FILE || config.excludes.includes(name)) continue;
      const path = join(folder, name);
      const isTest = config.suffixes.some((suffix) => name.endsWith(suffix)) && !name.endsWith('.d.ts');
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) search(path, configWithin(path, config));
      else if (isTest) found.set(path, testFile(path, config));
    }
  };

  for (const path of paths.map((given) => resolve(given))) {
    try {
      const isFolder = statSync(path).isDirectory();
      const config = configOf(isFolder ? path : dirname(path));
      if (isFolder) search(path, config);
      else if (isWanted(config)) found.set(path, testFile(path, config));
    } catch (error) {
      throw error instanceof UserError ? error : new UserError(`cannot read tests: ${messageOf(error)}`);
    }
  }
  return [...found.values()];
}
