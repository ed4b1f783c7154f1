/** Writes runner/generated: the catalogue's tables and types, compiled validators, and C and C++ sources as data. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateAgent } from './generate/agent.ts';
import { generateCatalogueValidator } from './generate/catalogue-validator.ts';
import { generateLitConfigValidator } from './generate/lit-config-validator.ts';
import { generateOpenclCatalogue } from './generate/opencl-catalogue.ts';
import { generateReportValidator } from './generate/report-validator.ts';
import { generateSyclCatalogue } from './generate/sycl-catalogue.ts';
import { generateSyclProbe } from './generate/sycl-probe.ts';

export function generate(): void {
  const files = {
    ...generateOpenclCatalogue(),
    ...generateSyclCatalogue(),
    ...generateReportValidator(),
    ...generateCatalogueValidator(),
    ...generateLitConfigValidator(),
    ...generateAgent(),
    ...generateSyclProbe(),
  };
  const folder = join(import.meta.dirname, '../runner/generated');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
