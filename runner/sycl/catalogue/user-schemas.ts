/** Adds the descriptors and limits of users' schemas to the catalogue, from which the probe is written. */
import typeSchemas from '../../../schemas/sycl/types.json' with { type: 'json' };
import { emptyRecord } from '../../core/records.ts';
import { featuresIn } from '../../lit/expression.ts';
import { compiledOnDemand } from '../../schemas/compiler.ts';
import type { Types } from '../../schemas/entries.ts';
import {
  checkConditions,
  checkEntries,
  checkReferences,
  eachCondition,
  refuseKeywords,
} from '../../schemas/mistakes.ts';
import { partsOf, textsAt, type Schema, type SchemaFile } from '../../schemas/schema.ts';
import { addEntries } from '../../schemas/user-entries.ts';
import { nearMiss, suggestion } from '../../suggest.ts';
import { MACRO } from '../features/index.ts';
import { SyclSubject } from '../subject.ts';
import { openclQueriesOf } from '../suite/names.ts';
import { descriptorsOf, setDescriptors, syclEnums, syclTypes } from './descriptors.ts';
import { descriptorEntry, namespaceOf, typeSpelling } from './entries.ts';
import type { Descriptor } from './model.ts';
import { REVISIONS } from './revisions.ts';
import { descriptors as bundled } from './tables.ts';

const OF_OPENCL = [
  '$defs',
  'x-extensions',
  'x-object',
  'x-prototype',
  'x-value',
  'x-aliases',
  'x-other-size',
  'x-unaskable',
  'x-defined-when',
  'x-covers',
  'x-separator',
  'x-withdrawn',
];
const TRANSLATIONS = ['first-name', 'words', 'semicolons', 'as-is', 'reversed', 'at-least-one'];

const { features } = new SyclSubject(emptyRecord('sycl', 'device'));
const BUNDLED_FEATURES = features.vocabulary();

/** Refuses a value of the keyword that is not one of `known`. */
function checkValues(file: SchemaFile, keyword: string, known: string[], what: string): void {
  for (const [part, path] of partsOf(file.schema).filter(
    ([one]) => keyword in one && typeof one[keyword] !== 'object',
  )) {
    const value = String(part[keyword]);
    const hint = known.length < 8 ? `; choose from ${known.join(', ') || 'none'}` : suggestion(value, known);
    if (!known.includes(value)) file.refuse([...path, keyword], `${value} is not ${what}${hint}`);
  }
}

function addDescriptors(descriptors: Descriptor[], file: SchemaFile, types: Types): void {
  const object = namespaceOf(file.schema);
  const siblings = bundled.filter((one) => one.object === object).map(({ name }) => name);
  const namespaces = bundled.map((one) => one.object);
  if (siblings.length === 0)
    file.refuse(['x-entry-point'], `SYCL has no such namespace${suggestion(object, namespaces)}`);
  checkReferences(file, Object.keys(syclTypes));
  // A report carries its schemas, and these texts would become code in a reproducer.
  checkValues(file, 'code', Object.keys(syclEnums.errc ?? {}), 'an errc');
  const create = (name: string, schema: Schema): Descriptor => {
    const refuse = (cause: string): never => file.refuse(['properties', name], cause);
    if ('x-arguments' in schema) refuse('"x-arguments" is for the bundled descriptors alone');
    const meant = !file.isCarried && !schema['x-cpp'] && nearMiss(name, siblings);
    if (meant) refuse(`it is unknown, and has no "x-cpp"; did you mean ${meant}?`);
    return descriptorEntry(name, schema, file.schema, types);
  };
  const find = (name: string): Descriptor | undefined =>
    descriptors.find((one) => one.object === object && one.name === name);
  addEntries(descriptors, file, {
    types,
    siblings,
    find,
    create,
    spell: (type) => typeSpelling(type, types),
  });
}

function refuseMistakes(file: SchemaFile, types: Types): void {
  const object = namespaceOf(file.schema);
  refuseKeywords(file, OF_OPENCL, 'this keyword is only for OpenCL');
  for (const [text, path] of textsAt(file.schema, /\/x-advisory$/))
    file.refuse(path, `for SYCL it is true or false, without quotes, and not "${text}"`);
  for (const keyword of ['x-revision', 'x-since-revision'])
    checkValues(file, keyword, REVISIONS, 'a known revision');
  checkValues(file, 'reading', TRANSLATIONS, 'a known reading');
  checkValues(
    file,
    'query',
    openclQueriesOf(object),
    `an OpenCL query that can be compared with info::${object}`,
  );
  checkEntries(file, types, (name) => descriptorsOf(object).find((one) => one.name === name));
  // The macro or aspect of an extension may be the user's own.
  eachCondition(file, (expression) => {
    for (const name of featuresIn(expression).filter((one) => MACRO.test(one) || one.startsWith('aspect-'))) {
      const meant = nearMiss(name.replace(MACRO, '$1'), BUNDLED_FEATURES);
      if (meant) throw new Error(`unknown feature ${name}; did you mean ${meant}?`);
    }
  });
  checkConditions(file, features, (name) => MACRO.test(name));
}

/** Replaces whatever users' entries the catalogue held. */
export function useSyclSchemas(files: SchemaFile[]): void {
  const types = compiledOnDemand(typeSchemas.$defs);
  const descriptors = [...bundled];
  for (const file of files) addDescriptors(descriptors, file, types);
  setDescriptors(descriptors);
  for (const file of files) if (!file.isCarried) refuseMistakes(file, types);
}
