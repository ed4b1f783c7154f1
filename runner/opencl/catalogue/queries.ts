import catalogue from '../../generated/opencl-queries.ts';
import validators from '../../generated/opencl-validators.cjs';
import type { Query } from './model.ts';

export type { QueryName, QueryValues } from '../../generated/opencl-values.ts';

export const { queries, features, versions, extensions, languageFeatures } = catalogue;

const byName = new Map<string, Query>();
const byObject = new Map<string, Query[]>();
for (const query of queries) {
  for (const name of [query.name, ...query.aliases]) if (!byName.has(name)) byName.set(name, query);
  if (!byObject.has(query.object)) byObject.set(query.object, []);
  byObject.get(query.object)?.push(query);
}

/** Finds a query by its name or an alias. */
export function findQuery(name: string): Query | undefined {
  return byName.get(name);
}

export function queryNamed(name: string): Query {
  const query = findQuery(name);
  if (!query) throw new TypeError(`${name} is not in the catalogue; ask it by value and type`);
  return query;
}

export function queriesOf(object: string): readonly Query[] {
  return byObject.get(object) ?? [];
}

export function satisfies(validator: number, value: unknown): boolean {
  return validators[`v${validator}`]?.(value) ?? false;
}
