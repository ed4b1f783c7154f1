/** Puts the parts of the agent's source where the bundles can hold them. */
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { GeneratedFiles } from './schema-files.ts';

const FOLDER = join(import.meta.dirname, '../../runner/opencl/agent/c');

export function generateAgent(): GeneratedFiles {
  const names = ['common', 'posix', 'windows', 'thread', 'worker', 'parent'];
  const parts = JSON.stringify(
    Object.fromEntries(names.map((name) => [name, readFileSync(join(FOLDER, `${name}.c`), 'utf8')])),
  );
  return {
    'agent-source.ts': `export const PARTS = ${parts};\n`,
    // An agent serves every release that has the same source, whatever its table of calls.
    'agent-version.ts': `export const VERSION = '${hash('sha1', parts).slice(0, 12)}';\n`,
  };
}
