import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** A JSON Schema with the catalogue's annotations. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- checked by the catalogue's tests
export type Schema = Record<string, any>;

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

export function referencedName(schema: Schema): string {
  return schema.$ref.split('/').at(-1);
}

/** A module whose default export is `data`. V8 parses JSON faster than the same object literal. */
export function dataModule(data: unknown, type: string, imports: string): string {
  return `${imports}\nexport default JSON.parse(${JSON.stringify(JSON.stringify(data))}) as ${type};\n`;
}
