import { bundledDeclarations } from '../../runner/run/declarations.ts';
import { faultsPage } from './faults.ts';
import { queriesPage } from './queries.ts';
import { requirementsPage } from './requirements.ts';

/** The generated pages' texts, by their paths from the project's root. Needs a build. */
export async function generatedPages(): Promise<Record<string, string>> {
  const declarations = await bundledDeclarations();
  return {
    'docs/faults.md': faultsPage(declarations),
    'docs/queries.md': queriesPage(),
    'docs/requirements.md': requirementsPage(declarations),
  };
}
