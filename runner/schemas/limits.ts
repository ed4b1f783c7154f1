/** Checks the limits of a user's schema, for every backend. */
import { messageOf } from '../errors.ts';
import { suggestion } from '../suggest.ts';
import { allowedBy } from './allowed.ts';
import { partsOf, withoutAnnotations, type Path, type Schema, type SchemaFile } from './schema.ts';

/** What a query's decoded value is. */
export interface Shape {
  element: 'number' | 'boolean' | 'text' | 'struct' | 'other';
  isList: boolean;
  members?: string[];
}

/** JSON Schema passes a value of another kind, so such a limit could never fail. */
const KEYWORDS: Record<string, RegExp> = {
  number: /^(m(in|ax)imum|exclusiveM(in|ax)imum|multipleOf)$/,
  text: /^(pattern|m(in|ax)Length)$/,
  list: /^(items|prefixItems|contains|uniqueItems|m(in|ax)Items)$/,
  struct: /^(properties|required)$/,
};

/** The keywords of a query's own entry that give its type, and are no limit. */
const TYPE_KEYWORDS = ['$ref', 'type'];

function checkKeywords(file: SchemaFile, limit: Schema, path: Path, shape: Shape): void {
  const kind = shape.isList ? 'list' : shape.element;
  for (const [keyword, operand] of Object.entries(limit)) {
    const wanted = Object.keys(KEYWORDS).find((one) => KEYWORDS[one]?.test(keyword));
    if (wanted && wanted !== kind && (kind !== 'other' || wanted === 'list')) {
      const hint = shape.isList ? '; put it under "items" or "contains"' : '';
      file.refuse([...path, keyword], `it limits a ${wanted}, and this value is none${hint}`);
    }
    const isInner = /^(items|prefixItems|contains)$/.test(keyword);
    if (isInner || /^(not|if|then|else|(all|any|one)Of)$/.test(keyword)) {
      for (const [at, inner] of [operand].flat().entries()) {
        const place = [...path, keyword, ...(Array.isArray(operand) ? [at] : [])];
        checkKeywords(file, inner, place, { ...shape, isList: shape.isList && !isInner });
      }
    }
    const names: unknown[] = keyword === 'const' || keyword === 'enum' ? [operand].flat(2) : [];
    const stranger = names.find(
      (name) => typeof name === 'string' && shape.members?.includes(name) === false && !/^0x/.test(name),
    );
    if (typeof stranger === 'string')
      file.refuse(
        [...path, keyword],
        `its type has no member ${stranger}${suggestion(stranger, shape.members ?? [])}`,
      );
  }
}

/** An integer above 2^53 - 1 is a string, which `maximum` alone would pass. */
function withNumericMaximums(limit: Schema): Schema {
  const copy = structuredClone(limit);
  for (const [part] of partsOf(copy)) {
    if (typeof (part.maximum ?? part.exclusiveMaximum) === 'number') part.type ??= 'number';
  }
  return copy;
}

/** The keywords that stand in a query's entry beside its type, and limit its value. */
function directLimit(entry: Schema): Schema {
  const isTyped = Boolean(entry.items?.$ref);
  const keywords = Object.entries(withoutAnnotations(entry)).filter(([key]) => !TYPE_KEYWORDS.includes(key));
  const limit: Schema = Object.fromEntries(keywords);
  if (isTyped) limit.items = directLimit(entry.items);
  if (isTyped && Object.keys(limit.items).length === 0) delete limit.items;
  if (isTyped && limit.minItems === limit.maxItems)
    for (const key of ['minItems', 'maxItems']) delete limit[key];
  return limit;
}

/** The type of a query's entry, and no more. An array has a fixed length where both of its bounds agree. */
export function typeIn({ $ref, items, minItems, maxItems }: Schema): Schema | undefined {
  if (!items?.$ref) return $ref && { $ref };
  return {
    type: 'array',
    items: { $ref: items.$ref },
    ...(minItems > 0 && minItems === maxItems && { minItems, maxItems }),
  };
}

/** All the limits in the entry of the query `name`, checked against its type. */
export function limitsIn(file: SchemaFile, name: string, entry: Schema, shape: Shape): Schema[] {
  const path = ['properties', name];
  const direct = directLimit(entry);
  const listed = ((entry['x-limits'] ?? []) as Schema[]).map((limit, at): [Schema, Path] => [
    limit,
    [...path, 'x-limits', at],
  ]);
  if (Object.keys(direct).length > 0) listed.unshift([direct, path]);
  return listed.map(([limit, place]) => {
    if (Object.keys(withoutAnnotations(limit)).length === 0) file.refuse(place, 'it limits nothing');
    checkKeywords(file, limit, place, shape);
    try {
      return { ...withNumericMaximums(limit), description: allowedBy(limit) };
    } catch (error) {
      return file.refuse(place, messageOf(error));
    }
  });
}
