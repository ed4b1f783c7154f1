/** Finds what a user's schema cannot have meant. Left alone, it would pass every driver or fail a right one. */
import { isDeepStrictEqual } from 'node:util';
import type { Features } from '../core/subject.ts';
import { refuseUnknownFeatures } from '../core/suite/features.ts';
import { messageOf } from '../errors.ts';
import { featuresIn } from '../lit/expression.ts';
import { suggestion } from '../suggest.ts';
import { fieldOf, typeOf, type Entry, type Types } from './entries.ts';
import {
  membersIn,
  partsOf,
  referencedName,
  textsAt,
  type Path,
  type Schema,
  type SchemaFile,
} from './schema.ts';
import { satisfies } from './validators.ts';

const CONDITION = /\/(when|x-(defined-)?when|x-extension|\w+-advisory|needs\/\d+|x-withdrawn\/[^/]+)$/;

/** What `use` throws is refused at the condition's place. */
export function eachCondition(file: SchemaFile, use: (expression: string) => void): void {
  const keys = partsOf(file.schema)
    .filter(([, path]) => path.at(-1) === 'functions-when')
    .flatMap(([part, path]) => Object.keys(part).map((key): [string, Path] => [key, [...path, key]]));
  for (const [expression, path] of [...textsAt(file.schema, CONDITION), ...keys]) {
    try {
      use(expression);
    } catch (error) {
      file.refuse(path, messageOf(error));
    }
  }
}

/** `isOwn` tells the features that only the file knows. */
export function checkConditions(
  file: SchemaFile,
  features: Features,
  isOwn: (name: string) => boolean = () => false,
): void {
  eachCondition(file, (expression) =>
    refuseUnknownFeatures(expression, [features], featuresIn(expression).filter(isOwn)),
  );
}

export function checkReferences(file: SchemaFile, types: string[]): void {
  for (const [$ref, path] of textsAt(file.schema, /\/\$ref$/)) {
    const name = referencedName({ $ref });
    if (!types.includes(name)) file.refuse(path, `unknown type ${name}${suggestion(name, types)}`);
  }
}

/** For the keywords that the file's backend would not act on. */
export function refuseKeywords(file: SchemaFile, keywords: string[], cause: string): void {
  for (const [part, path] of partsOf(file.schema)) {
    const keyword = keywords.find((one) => Object.hasOwn(part, one));
    if (keyword) file.refuse([...path, keyword], cause);
  }
}

/** JSON Schema passes a value of any other JSON type. */
const KEYWORDS = Object.entries({
  number: /^(m(in|ax)imum|exclusiveM(in|ax)imum|multipleOf)$/,
  string: /^(pattern|m(in|ax)Length)$/,
  array: /^(items|prefixItems|contains|uniqueItems|m(in|ax)Items)$/,
  object: /^(properties|required)$/,
});
const FORMS: Record<string, string> = {
  unsigned: 'number',
  signed: 'number',
  bool: 'boolean',
  struct: 'object',
};
const NOUNS: Record<string, string> = { string: 'text', array: 'list', object: 'struct' };
const UNNAMED = /^0x(0|[1-9A-F][0-9A-F]*)$/;

const widened = (jsonType: string): string => (jsonType === 'integer' ? 'number' : jsonType);

/** Undefined for an entry of a property list, which is a name or a number. */
function jsonTypeOf({ 'x-form': form, items, type, anyOf }: Schema): string | undefined {
  if (items) return 'array';
  if (form) return form === 'property' ? undefined : (FORMS[form] ?? 'string');
  return widened(type ?? anyOf[0].type ?? 'string');
}

/** Holds the keywords and names of limits against the type of the value that they limit. */
export class LimitChecker {
  constructor(
    private readonly file: SchemaFile,
    private readonly types: Types,
  ) {}

  check(limit: Schema, reference: Schema, path: Path): void {
    const type = this.resolved(reference);
    const own = jsonTypeOf(type);
    const noun = `this value is a ${NOUNS[own ?? ''] ?? own ?? 'name or number'}`;
    for (const [keyword, operand] of Object.entries(limit)) {
      const place = [...path, keyword];
      const [wanted] = KEYWORDS.find(([, pattern]) => pattern.test(keyword)) ?? [];
      if (wanted && wanted !== own && (own || wanted === 'array')) {
        const hint = own === 'array' ? '; put it under "items" or "contains"' : '';
        this.file.refuse(place, `it limits a ${NOUNS[wanted] ?? wanted}, and ${noun}${hint}`);
      }
      if (keyword === 'type' && own && ![operand].flat().map(widened).includes(own))
        this.file.refuse(place, noun);
      if (keyword.startsWith('min') && operand > limit[keyword.replace('min', 'max')])
        this.file.refuse(place, 'it is above the maximum, so no value could pass');
      if (/^(if|then|else)$/.test(keyword) && !(limit.if && (limit.then ?? limit.else)))
        this.file.refuse(place, '"if" and "then" need each other');
      this.checkOperand(keyword, operand, type, place);
    }
  }

  private resolved(type: Schema): Schema {
    return type.$ref && !type['x-form'] ? this.resolved(this.types.definitions[referencedName(type)]!) : type;
  }

  private checkOperand(keyword: string, operand: Schema[string], type: Schema, path: Path): void {
    const each = (use: (one: Schema[string], place: Path) => void): void =>
      Array.isArray(operand) ? operand.forEach((one, at) => use(one, [...path, at])) : use(operand, path);
    const field = (name: string, place: Path): Schema =>
      type.properties?.[name] ??
      this.file.refuse(
        place,
        `its type has no field ${name}${suggestion(name, Object.keys(type.properties ?? {}))}`,
      );
    if (/^(items|prefixItems|contains)$/.test(keyword))
      each((one, place) => this.check(one, type.items, place));
    if (/^(not|if|then|else|(all|any|one)Of)$/.test(keyword))
      each((one, place) => this.check(one, type, place));
    if (keyword === 'const') this.checkConstant(operand, type, path);
    if (keyword === 'enum') each((one, place) => this.checkConstant(one, type, place));
    if (keyword === 'required') each(field);
    for (const name of keyword === 'properties' ? Object.keys(operand) : [])
      this.check(operand[name], field(name, [...path, name]), [...path, name]);
    for (const name of keyword === 'x-withdrawn' ? Object.keys(operand) : [])
      this.checkConstant(name, type.items ?? type, [...path, name]);
    // A definition with no form of its own is a limit that has a name.
    const named = keyword === '$ref' && this.resolved({ $ref: operand });
    if (named && !named['x-form'] && !named['x-cpp']) this.check(named, type, path);
  }

  private checkConstant(value: unknown, reference: Schema, path: Path): void {
    const type = this.resolved(reference);
    if (type.items) {
      if (!Array.isArray(value))
        this.file.refuse(path, 'this value is a list; put it under "items" or "contains"');
      return value.forEach((one) => this.checkConstant(one, type.items, path));
    }
    const members = membersIn(type).map((member) => member.const);
    if (members.length > 0 && typeof value === 'string') {
      const isValue = ({ 'x-value': own }: Schema): boolean => Number(own) === Number(value);
      const name: string | undefined = membersIn(type).find(isValue)?.const;
      if (members.includes(value) || (UNNAMED.test(value) && !name)) return;
      const hint = suggestion(name ?? value, members) || `; it has ${members.join(', ')}`;
      this.file.refuse(path, `its type has no member ${value}${hint}`);
    }
    const [element] = Object.entries(this.types.definitions).find(([, one]) => one === type) ?? [];
    if (!satisfies(this.types.compile(element ? typeOf({ element, isArray: false }) : type), value))
      this.file.refuse(
        path,
        `${JSON.stringify(value)} is not a value of its type, as a report would hold it`,
      );
  }
}

/** On a known query these belong to the limits that the file adds. Any other keyword can only restate. */
const OF_ADDED_LIMITS = ['x-limits', 'x-when', 'x-advisory', 'x-covers', 'x-link'];

/** `find` gives an entry of the catalogue, which must already hold those of the file. */
export function checkEntries(
  file: SchemaFile,
  types: Types,
  find: (name: string) => Entry | undefined,
): void {
  const checker = new LimitChecker(file, types);
  for (const [name, stated] of Object.entries<Schema>(file.schema.properties)) {
    const [entry, path] = [find(name) as Entry & Schema, ['properties', name]];
    checker.check(stated, typeOf(entry), path);
    for (const [at, limit] of (stated['x-limits'] ?? []).entries())
      checker.check(limit, typeOf(entry), [...path, 'x-limits', at]);
    for (const [keyword, value] of Object.entries(stated)) {
      if (!keyword.startsWith('x-') || OF_ADDED_LIMITS.includes(keyword)) continue;
      if (!isDeepStrictEqual(entry[fieldOf(keyword)] ?? false, keyword === 'x-value' ? Number(value) : value))
        file.refuse(
          [...path, keyword],
          'the catalogue says otherwise, and a file can only add limits to what is known',
        );
    }
  }
}
