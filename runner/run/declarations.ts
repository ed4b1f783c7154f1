/** The bundled checks as they are declared, with no driver. */
import { blankSubjects } from './saved.ts';
import { discoverTests } from '../lit/discovery.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import type { Rule } from '../core/suite/checks.ts';
import { specificationLink } from '../views.ts';
import { loadFactories } from './suite-loader.ts';
import { declareFor } from './suite-tests.ts';

export interface Declaration extends Rule {
  id: string;
  link?: string;
  /** Its file under suites/. */
  file: string;
}

export async function bundledDeclarations(): Promise<Declaration[]> {
  const declarations: Declaration[] = [];
  for (const file of discoverTests([BUNDLED_SUITES], () => true).filter(({ name }) => name.endsWith('.ts'))) {
    const factories = await loadFactories(file);
    for (const subject of blankSubjects()) {
      for (const { id, title, rule: stated } of declareFor(subject, file, factories).flatMap(
        ({ checks }) => checks,
      )) {
        const link = specificationLink(subject.record.backend, stated?.spec);
        declarations.push({ rule: title, ...stated, id, link, file: file.name });
      }
    }
  }
  return declarations;
}
