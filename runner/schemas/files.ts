/** Reads a user's schema, from a file or a report, and checks its form. Both are untrusted. */
import { basename } from 'node:path';
import type { ErrorObject } from 'ajv';
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';
import { messageOf, UserError } from '../errors.ts';
import { validate } from '../generated/catalogue-validator.cjs';
import form from '../../schemas/catalogue.json' with { type: 'json' };
import { inputName, readWrittenFile } from '../report/input-file.ts';
import type { UserSchema } from '../report/model.ts';
import { suggestion } from '../suggest.ts';
import { featuresIn } from '../lit/expression.ts';
import { eachCondition } from './mistakes.ts';
import { partsOf, referencedName, type Path, type Schema, type SchemaFile } from './schema.ts';

const MOST_MIB = 2;
const DEEPEST = 30;

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function causeOf(error: ErrorObject): [Path, string] {
  const { keyword, params, data, message, parentSchema, propertyName } = error;
  const unknown: string | undefined = params.unevaluatedProperty ?? params.additionalProperty;
  if (unknown !== undefined) {
    const keywords = partsOf(form).flatMap(([part]) => Object.keys(part.properties ?? {}));
    if (keywords.includes(`x-${unknown}`)) return [[unknown], `unknown keyword; did you mean x-${unknown}?`];
    if (keywords.includes(unknown)) return [[unknown], 'this keyword does not belong here'];
    return [[unknown], `unknown keyword${suggestion(unknown, keywords)}`];
  }
  if (keyword === 'required') return [[], `it needs "${params.missingProperty}"`];
  if (keyword === 'enum') {
    const allowed: string[] = params.allowedValues.map(String);
    return [[], `it must be one of ${allowed.join(', ')}${suggestion(String(data), allowed)}`];
  }
  const path = propertyName === undefined ? [] : [propertyName];
  return [
    path,
    parentSchema?.title
      ? `it must be ${parentSchema.title}`
      : `it ${message?.replace(/be (?=[aio])/, 'be an ').replace(/be (?=[bns])/, 'be a ')}`,
  ];
}

function checked(file: SchemaFile): SchemaFile {
  if (!validate(file.schema)) {
    const error = validate.errors![0]!;
    const steps = error.instancePath.split('/').slice(1);
    const [more, cause] = causeOf(error);
    file.refuse([...steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step)), ...more], cause);
  }
  for (const [{ pattern }, path] of partsOf(file.schema)) {
    try {
      if (typeof pattern === 'string') new RegExp(pattern, 'u');
    } catch (error) {
      file.refuse([...path, 'pattern'], messageOf(error));
    }
  }
  eachCondition(file, featuresIn);
  return file;
}

/** `placeAt` words the file and a line of it. */
function parsed(
  text: string,
  name: string,
  placeAt: (line: number) => string,
  isCarried = false,
): SchemaFile {
  const refuseAt = (offset: number, cause: string): never => {
    throw new UserError(`${placeAt(lineAt(text, offset))}: ${cause}`);
  };
  if (text.length > MOST_MIB * 2 ** 20) refuseAt(0, `it is larger than the limit of ${MOST_MIB} MiB`);
  const open: Set<string>[] = [];
  const enter = (offset: number): void => {
    if (open.push(new Set()) > DEEPEST) refuseAt(offset, `it is nested deeper than the limit of ${DEEPEST}`);
  };
  visit(text, {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: () => open.pop(),
    onArrayEnd: () => open.pop(),
    // JSON would keep the second in silence, and lose a query.
    onObjectProperty: (key, offset) =>
      open.at(-1)?.has(key) ? refuseAt(offset, `"${key}" is given twice`) : open.at(-1)?.add(key),
  });
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true }) as Node;
  if (errors[0]) refuseAt(errors[0].offset, `not valid JSON (${printParseErrorCode(errors[0].error)})`);
  const nodeAt = (path: Path): Node => findNodeAtLocation(tree, path) ?? nodeAt(path.slice(0, -1));
  return checked({
    name,
    isCarried,
    schema: structuredClone(getNodeValue(tree)) as Schema,
    refuse: (path, cause) =>
      refuseAt(nodeAt(path).offset, path.length > 0 ? `${path.join('/')}: ${cause}` : cause),
  });
}

/** JSON, perhaps with comments. */
export function readSchemaFile(path: string): SchemaFile {
  const text = readWrittenFile(path);
  return parsed(text, basename(inputName(path)), (line) => `${inputName(path)}:${line}`);
}

export function carriedSchemaFile({ name, schema }: UserSchema): SchemaFile {
  return parsed(JSON.stringify(schema), name, () => `the report's copy of ${name}`, true);
}

/** Types are known by name alone, whichever file defines them. */
export function withPlainReferences(file: SchemaFile): SchemaFile {
  const schema = structuredClone(file.schema);
  for (const [part] of partsOf(schema))
    if (typeof part.$ref === 'string') part.$ref = `types.json#/$defs/${referencedName(part)}`;
  return { ...file, schema };
}
