import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Schema } from '../../runner/schemas/schema.ts';

export type { Schema } from '../../runner/schemas/schema.ts';

/** File names with their contents. */
export type GeneratedFiles = Record<string, string>;

/** The schemas of one backend, by file name without its suffix. */
export function readSchemas(backend: string): Record<string, Schema> {
  const folder = join(import.meta.dirname, '../../schemas', backend);
  const entries = readdirSync(folder)
    .filter((file) => file.endsWith('.json'))
    .sort()
    .map((file) => [basename(file, '.json'), JSON.parse(readFileSync(join(folder, file), 'utf8'))]);
  return Object.fromEntries(entries);
}

/** A module whose default export is `data`. V8 parses JSON faster than the same object literal. */
export function dataModule(data: unknown, type: string, imports = ''): string {
  return `${imports}\nexport default JSON.parse(${JSON.stringify(JSON.stringify(data))}) as ${type};\n`;
}
