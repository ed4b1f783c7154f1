/** Puts the probe's sources where the bundles can hold them. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataModule, type GeneratedFiles } from './schema-files.ts';

const SOURCES = join(import.meta.dirname, '../../runner/sycl/probe');

export function generateSyclProbe(): GeneratedFiles {
  const sources = readdirSync(SOURCES).map((name) => [name, readFileSync(join(SOURCES, name), 'utf8')]);
  return { 'sycl-probe.ts': dataModule(Object.fromEntries(sources), 'Record<string, string>') };
}
