/** The bundled checks as they are declared, with no driver. */
import { blankSubjects } from '../backends/saved.ts';
import { discoverTests } from '../lit/discovery.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import type { Rule } from '../suite/cases.ts';
import { specificationLink } from '../suite/views.ts';
import { declareFor, loadFactories } from './suite-tests.ts';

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
      for (const { id, check, test } of declareFor(subject, file, factories).flatMap(({ cases }) => cases)) {
        const { rule = test?.title ?? '', spec, when, advisory, covers } = check?.rule ?? {};
        const link = specificationLink(subject.record.backend, spec);
        declarations.push({ id, rule, when, advisory, covers, link, file: file.name });
      }
    }
  }
  return declarations;
}
