/** The types under `$defs` in users' schemas. They share one namespace with those of types.json. */
import bundledSchemas from '../../../schemas/opencl/types.json' with { type: 'json' };
import type { Types } from '../../schemas/entries.ts';
import { checkReferences, LimitChecker } from '../../schemas/mistakes.ts';
import { mapValues, membersIn, partsOf, referencedName, textsAt, withMembers } from '../../schemas/schema.ts';
import type { Schema, SchemaFile } from '../../schemas/schema.ts';
import { suggestion } from '../../suggest.ts';
import { typeEntry } from './entries.ts';
import type { TypeEntry } from './model.ts';

interface UserTypes {
  /** The schemas of all types, ours included. */
  definitions: Record<string, Schema>;
  /** The entries of the new types, and of ours that gained members. */
  changed: Record<string, TypeEntry>;
}

const OURS: Record<string, Schema> = bundledSchemas.$defs;
const INTEGER_WIDTHS = [1, 2, 4, 8, 'pointer'];
/** Keeps a type's layout and its validator small, however its definitions nest. */
const MOST_REFERENCES = 1000;
const WIDEST = 65536;

/** To refer to `unnamed` is an older spelling of `x-extensible`, which saved reports carry. */
function respelt(given: Schema): Schema {
  const type = structuredClone(given);
  const alternatives: Schema[] = (type.items ?? type).anyOf ?? [];
  const at = alternatives.findIndex((one) => one.$ref && referencedName(one) === 'unnamed');
  if (at < 0 || !type['x-form']) return given;
  alternatives.splice(at, 1);
  return { ...type, 'x-extensible': true };
}

/** Why a new type cannot be laid out, if it cannot. */
function flawIn(name: string, type: Schema): string | undefined {
  const { 'x-form': form, 'x-width': width, properties = {} } = type;
  if (type['x-extensible'] && form !== 'enum' && form !== 'flags')
    return 'only an enum or a bit field is extensible';
  if (!form && partsOf(type).some(([part]) => 'x-value' in part))
    return `a new type needs "x-form"${suggestion(name, Object.keys(OURS))}`;
  if (!form) return undefined;
  if (form === 'struct') {
    const fields = Object.values<Schema>(properties);
    const isWhole = fields.length > 0 && fields.every(({ $ref }) => $ref) && width === undefined;
    return isWhole ? undefined : 'a struct needs "properties", each with a "$ref", and no "x-width"';
  }
  if (type.properties) return 'only a struct has "properties"';
  if (form === 'flags' && !type.items?.anyOf) return 'its bits must stand in "items", under "anyOf"';
  if (form === 'enum' && !type.anyOf) return 'its members must stand under "anyOf"';
  if (form === 'name' || form === 'bytes') return width > 0 ? undefined : 'it needs "x-width", in bytes';
  if (form === 'text' || form === 'binary') return width === 1 ? undefined : 'its "x-width" must be 1';
  if (form === 'handle' || form === 'string-pointer')
    return width === 'pointer' ? undefined : 'its "x-width" must be "pointer"';
  return INTEGER_WIDTHS.includes(width)
    ? undefined
    : `its "x-width" must be one of ${INTEGER_WIDTHS.join(', ')}`;
}

function define(file: SchemaFile, name: string, definitions: Record<string, Schema>): void {
  const type = respelt(file.schema.$defs[name]);
  const path = ['$defs', name];
  const known = definitions[name];
  const flaw = known ? undefined : flawIn(name, type);
  if (flaw) file.refuse(path, flaw);
  const constants = new Map(
    Object.values(definitions)
      .flatMap(membersIn)
      .map((one) => [one.const, one['x-value']]),
  );
  for (const { const: member, 'x-value': value } of (known ?? type)['x-form'] ? membersIn(type) : []) {
    if (!/^[A-Z]\w*$/.test(member) || value === undefined)
      file.refuse(path, 'each member needs a "const" that is a C name in capitals, and an "x-value"');
    if (BigInt(constants.get(member) ?? value) !== BigInt(value))
      file.refuse(path, `${member} already has the value ${constants.get(member)}`);
    if ((known ?? type)['x-form'] === 'flags' && BigInt(value).toString(2).replaceAll('0', '') !== '1')
      file.refuse(path, `${member} must be a single bit`);
    constants.set(member, value);
  }
  if (!known) definitions[name] = type;
  else if (['x-form', 'x-width'].some((key) => key in type && type[key] !== known[key]))
    file.refuse(path, 'a type of this name is already defined in another way');
  else if (membersIn(known).length > 0 && membersIn(type).length > 0)
    definitions[name] = withMembers(known, membersIn(type));
  else if (JSON.stringify(type) !== JSON.stringify(known))
    file.refuse(path, 'a type of this name is already defined, and this adds no members to it');
}

function checkLayouts(file: SchemaFile, definitions: Record<string, Schema>): void {
  for (const name of Object.keys(file.schema.$defs ?? {})) {
    const reached = [name];
    let width = 0;
    for (const one of reached) {
      const type = definitions[one] ?? {};
      reached.push(...textsAt(type, /\/\$ref$/).map(([$ref]) => referencedName({ $ref })));
      width += Number(type['x-width']) || 0;
      if (reached.length > MOST_REFERENCES || width > WIDEST)
        file.refuse(
          ['$defs', name],
          `it holds itself, or more than ${MOST_REFERENCES} parts or ${WIDEST} bytes`,
        );
    }
    for (const [field, part] of Object.entries<Schema>(definitions[name]?.properties ?? {})) {
      const form = part.$ref && definitions[referencedName(part)]?.['x-form'];
      if (definitions[name]?.['x-form'] === 'struct' && (!form || form === 'text' || form === 'binary'))
        file.refuse(['$defs', name, 'properties', field], 'a field needs a type of a fixed width');
    }
  }
}

/** Every `$ref` of the files must already point into types.json. */
export function typesIn(files: SchemaFile[]): UserTypes {
  const definitions: Record<string, Schema> = Object.assign(Object.create(null), OURS);
  for (const file of files)
    for (const name of Object.keys(file.schema.$defs ?? {})) define(file, name, definitions);
  for (const file of files) checkReferences(file, Object.keys(definitions));
  for (const file of files) checkLayouts(file, definitions);
  const changed = Object.entries(definitions).filter(([name, type]) => type !== OURS[name] && type['x-form']);
  return { definitions, changed: mapValues(Object.fromEntries(changed), typeEntry) };
}

/** What a type says of its JSON form must be what its `x-form` decodes to. */
export function checkTypes(file: SchemaFile, types: Types): void {
  for (const [name, stated] of Object.entries<Schema>(file.schema.$defs ?? {})) {
    const [type, path] = [types.definitions[name]!, ['$defs', name]];
    const claims = Object.entries(stated).filter(([keyword]) => keyword === 'type' || keyword === 'required');
    if (type['x-form']) new LimitChecker(file, types).check(Object.fromEntries(claims), type, path);
    for (const [part, place] of partsOf(stated, path))
      if ('x-value' in part && !('const' in part)) file.refuse(place, 'a member needs its name in "const"');
  }
}
