import type { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { ajvFor } from '../../runner/schemas/compiler.ts';
import type { Types } from '../../runner/schemas/entries.ts';
import { mapValues, partsOf, withoutAnnotations, type Schema } from '../../runner/schemas/schema.ts';
import type { GeneratedFiles } from './schema-files.ts';

/** All backends share one series of numbers. */
let nextValidator = 0;

/** Ajv makes an error for each alternative that fails, so the constants among them are tried as one `enum`. */
function withEnums(schema: Schema): Schema {
  const copy = structuredClone(schema);
  for (const [part] of partsOf(copy)) {
    const constants = part.anyOf?.filter((one: Schema) => 'const' in one) ?? [];
    if (constants.length < 2) continue;
    const others = part.anyOf.filter((one: Schema) => !constants.includes(one));
    part.anyOf = [{ enum: constants.map((one: Schema) => one.const) }, ...others];
  }
  return copy;
}

/** A backend's types, with a compiler that makes one validator for each distinct schema at build time. */
export class BuiltTypes implements Types {
  private readonly ajv: Ajv2020;
  private readonly numbers = new Map<string, number>();

  constructor(readonly definitions: Record<string, Schema>) {
    this.ajv = ajvFor(mapValues(definitions, withEnums), { source: true });
  }

  readonly compile = (schema: Schema): number => {
    const keywords = withoutAnnotations(schema);
    const content = JSON.stringify(keywords);
    if (!this.numbers.has(content)) {
      this.ajv.addSchema(keywords, `v${nextValidator}`);
      this.numbers.set(content, nextValidator++);
    }
    return this.numbers.get(content) as number;
  };

  files(name: string): GeneratedFiles {
    const exported = Object.fromEntries([...this.numbers.values()].map((one) => [`v${one}`, `v${one}`]));
    return {
      [`${name}.cjs`]: standaloneCode(this.ajv, exported),
      [`${name}.d.cts`]:
        'declare const validators: Record<string, (value: unknown) => boolean>;\nexport = validators;\n',
    };
  }
}
