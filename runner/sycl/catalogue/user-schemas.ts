/** Adds the descriptors and limits of users' schemas to the catalogue, from which the probe is written. */
import typeSchemas from '../../../schemas/sycl/types.json' with { type: 'json' };
import { emptyRecord } from '../../core/records.ts';
import { messageOf } from '../../errors.ts';
import { featuresIn } from '../../lit/expression.ts';
import { FIRST_USER_VALIDATOR, SchemaCompiler } from '../../schemas/compiler.ts';
import { limitsIn, typeIn, type Shape } from '../../schemas/limits.ts';
import { partsOf, referencedName, type Schema, type SchemaFile } from '../../schemas/schema.ts';
import { suggestion } from '../../suggest.ts';
import { MACRO } from '../features/index.ts';
import { SyclSubject } from '../subject.ts';
import { setSyclCatalogue, syclEnums, syclTypes } from './descriptors.ts';
import { descriptorEntry, limitEntry, namespaceOf, type DescriptorFile } from './entries.ts';
import type { Descriptor } from './model.ts';
import { readingShape } from './reading.ts';
import { descriptors as bundled, validators } from './tables.ts';

function shapeOf(descriptor: Descriptor): Shape {
  const { kind, isList = false, members } = readingShape(descriptor);
  return { element: kind === 'number' || kind === 'boolean' ? kind : 'text', isList, members };
}

function refuseUnknownFeatures(file: SchemaFile): void {
  const { features } = new SyclSubject(emptyRecord('sycl', 'device'));
  for (const [part, path] of partsOf(file.schema)) {
    for (const keyword of ['x-when', 'x-extension', 'when'].filter((one) => typeof part[one] === 'string')) {
      try {
        // Any macro may be named, since the extension is the user's own.
        const unknown = featuresIn(part[keyword]).find((name) => !MACRO.test(name) && !features.knows(name));
        if (unknown)
          throw new Error(`unknown feature ${unknown}${suggestion(unknown, features.vocabulary())}`);
      } catch (error) {
        file.refuse([...path, keyword], messageOf(error));
      }
    }
  }
}

function newDescriptor(
  file: SchemaFile,
  name: string,
  context: DescriptorFile,
  siblings: string[],
): Descriptor {
  const entry: Schema = file.schema.properties[name];
  const refuse = (cause: string): never => file.refuse(['properties', name], cause);
  if (!/^[A-Za-z_]\w*(<\w+>)?$/.test(name)) refuse('its name must be a name of C++');
  const given =
    typeIn(entry) ??
    refuse(`a new descriptor needs a type: "$ref", or "items" with a "$ref"${suggestion(name, siblings)}`);
  const element = referencedName(given.items ?? given);
  if (!Object.hasOwn(syclTypes, element))
    refuse(`SYCL has no type ${element}${suggestion(element, Object.keys(syclTypes))}`);
  // A report carries its schemas, and this text would become code in a reproducer.
  if ('x-arguments' in entry) refuse('"x-arguments" is for the bundled descriptors alone');
  const code = entry['x-throws']?.code;
  if (code !== undefined && !Object.hasOwn(syclEnums.errc ?? {}, code)) refuse(`SYCL has no errc::${code}`);
  const reference = { $ref: `types.json#/$defs/${element}` };
  const annotations = Object.entries(entry).filter(([key]) => key.startsWith('x-') && key !== 'x-limits');
  const descriptor = descriptorEntry(
    name,
    { ...Object.fromEntries(annotations), ...(given.items ? { ...given, items: reference } : reference) },
    context,
  );
  return {
    ...descriptor,
    link: entry['x-link'] ?? file.schema['x-link'],
    limits: limitsIn(file, name, entry, shapeOf(descriptor)).map((limit) =>
      limitEntry(limit, context.compile),
    ),
  };
}

/** An entry for a descriptor that is already known adds limits. */
function tightened(file: SchemaFile, known: Descriptor, { compile }: DescriptorFile): Descriptor {
  const entry: Schema = file.schema.properties[known.name];
  const type = typeIn(entry);
  if (
    type &&
    (referencedName(type.items ?? type) !== known.element ||
      Boolean(type.items) !== known.type.startsWith('std::vector'))
  )
    file.refuse(['properties', known.name], `it already has the type ${known.type}`);
  const added = limitsIn(file, known.name, entry, shapeOf(known)).map((schema) => {
    const limit = limitEntry({ 'x-advisory': entry['x-advisory'], ...schema }, compile);
    const conditions = [entry['x-when'], limit.when].filter(Boolean);
    const when = conditions.length > 1 ? `(${conditions.join(') && (')})` : conditions[0];
    // A reader must not take it for the specification's.
    return { ...limit, when, allowed: `${limit.allowed}, according to ${file.name}` };
  });
  return { ...known, limits: [...known.limits, ...added] };
}

/** Replaces whatever users' entries the catalogue held. */
export function useSyclSchemas(files: SchemaFile[]): void {
  const compiler = new SchemaCompiler([typeSchemas], FIRST_USER_VALIDATOR);
  const descriptors = [...bundled];
  for (const file of files) {
    const object = namespaceOf(file.schema);
    const siblings = bundled.filter((one) => one.object === object).map(({ name }) => name);
    if (siblings.length === 0)
      file.refuse(
        ['x-entry-point'],
        `SYCL has no such namespace${suggestion(
          object,
          bundled.map((one) => one.object),
        )}`,
      );
    for (const [part, path] of partsOf(file.schema).filter(([one]) => typeof one['x-advisory'] === 'string'))
      file.refuse([...path, 'x-advisory'], `for SYCL it is true or false, and not ${part['x-advisory']}`);
    const context = { file: file.schema, types: syclTypes, compile: compiler.add };
    for (const name of Object.keys(file.schema.properties)) {
      const at = descriptors.findIndex((one) => one.object === object && one.name === name);
      if (at < 0) descriptors.push(newDescriptor(file, name, context, siblings));
      else descriptors[at] = tightened(file, descriptors[at]!, context);
    }
  }
  setSyclCatalogue({ descriptors, validators: { ...validators, ...compiler.validators() } });
  files.forEach(refuseUnknownFeatures);
}
