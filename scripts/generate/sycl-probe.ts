/** The probe's sources and DPC++'s lit configuration, as data that the runner carries. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import dpcppConfig from '../../configs/dpcpp/lit.cfg.json' with { type: 'json' };
import { dataModule, type GeneratedFiles } from './schema-files.ts';

const SOURCES = join(import.meta.dirname, '../../runner/sycl/probe');

export function generateSyclProbe(): GeneratedFiles {
  const sources = readdirSync(SOURCES).map((name) => [name, readFileSync(join(SOURCES, name), 'utf8')]);
  return {
    'sycl-probe.ts': dataModule(Object.fromEntries(sources), 'Record<string, string>', ''),
    'sycl-lit-config.ts': dataModule(
      dpcppConfig,
      '{ features: Record<string, boolean>; substitutions: Record<string, string> }',
      '',
    ),
  };
}
