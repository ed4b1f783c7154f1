/** Derives code from schemas/: the catalogue's tables, TypeScript types and compiled validators. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateLitConfigValidator } from './generate/lit-config.ts';
import { generateOpenclCatalogue } from './generate/opencl-catalogue.ts';
import { generateReportValidator } from './generate/report-validator.ts';
import { generateSyclCatalogue } from './generate/sycl-catalogue.ts';
import { generateCatalogueValidator } from './generate/user-schemas.ts';

export function generate(): void {
  const files = {
    ...generateOpenclCatalogue(),
    ...generateSyclCatalogue(),
    ...generateReportValidator(),
    ...generateCatalogueValidator(),
    ...generateLitConfigValidator(),
  };
  const folder = join(import.meta.dirname, '../runner/generated');
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
