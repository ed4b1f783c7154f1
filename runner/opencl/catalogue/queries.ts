import catalogue from '../../generated/opencl-queries.ts';
import validators from '../../generated/opencl-validators.cjs';
import { addValidators } from '../../schemas/validators.ts';
import { suggestion } from '../../suggest.ts';
import type { Extension, OpenclCatalogue, Query } from './model.ts';

export type { QueryName, QueryValues } from '../../generated/opencl-values.ts';
export { satisfies } from '../../schemas/validators.ts';

export const { features, versions, languageFeatures } = catalogue;

/** The catalogue as it was built, without users' entries. */
export const bundled: Readonly<Pick<OpenclCatalogue, 'queries' | 'extensions'>> = catalogue;

export const queries: Query[] = [];
export const knownExtensions: Extension[] = [];
/** Their names. */
export const extensions: string[] = [];

const byName = new Map<string, Query>();
const byObject = new Map<string, Query[]>();

/** The lists are changed in place, since suites hold them. */
export function setCatalogue(content: typeof bundled): void {
  queries.splice(0, Infinity, ...content.queries);
  knownExtensions.splice(0, Infinity, ...content.extensions);
  extensions.splice(0, Infinity, ...content.extensions.map(({ name }) => name));
  byName.clear();
  byObject.clear();
  for (const query of queries) {
    for (const name of [query.name, ...query.aliases]) if (!byName.has(name)) byName.set(name, query);
    if (!byObject.has(query.object)) byObject.set(query.object, []);
    byObject.get(query.object)?.push(query);
  }
}

addValidators(validators);
setCatalogue(bundled);

/** Finds a query by its name or an alias. */
export function findQuery(name: string): Query | undefined {
  return byName.get(name);
}

export function queryNamed(name: string): Query {
  const query = findQuery(name);
  if (!query)
    throw new TypeError(
      `${name} is not in the catalogue; give its schema with --schema, or ask it by value and type${suggestion(String(name), [...byName.keys()])}`,
    );
  return query;
}

/** The id of the bundled check that judges a query's answer. */
export const valueCheckOf = ({ object, name }: Query): string => `opencl/${object}/value/${name}`;

export function queriesOf(object: string): readonly Query[] {
  return byObject.get(object) ?? [];
}
