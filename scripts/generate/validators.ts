import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import type { GeneratedFiles, Schema } from './schema-files.ts';

function withoutAnnotations(schema: Schema): Schema {
  const keywords = Object.entries(schema).filter(([key]) => !key.startsWith('x-') && key !== 'description');
  return Object.fromEntries(keywords);
}

/** Compiles schemas at build time, each distinct one once. */
export class ValidatorSet {
  private readonly ajv: Ajv2020;
  private readonly indices = new Map<string, number>();

  constructor(referenced: Schema[]) {
    this.ajv = new Ajv2020({
      schemas: referenced,
      strict: false,
      messages: false,
      inlineRefs: false,
      validateSchema: false,
      code: { source: true },
    });
  }

  add(schema: Schema): number {
    const keywords = withoutAnnotations(schema);
    const content = JSON.stringify(keywords);
    const index = this.indices.get(content) ?? this.indices.size;
    if (index === this.indices.size) {
      this.indices.set(content, index);
      this.ajv.addSchema(keywords, `v${index}`);
    }
    return index;
  }

  files(name: string): GeneratedFiles {
    const exported = Object.fromEntries(
      [...this.indices.values()].map((index) => [`v${index}`, `v${index}`]),
    );
    return {
      [`${name}.cjs`]: standaloneCode(this.ajv, exported),
      [`${name}.d.cts`]:
        'declare const validators: Record<string, (value: unknown) => boolean>;\nexport = validators;\n',
    };
  }
}
