import standaloneCode from 'ajv/dist/standalone/index.js';
import { SchemaCompiler } from '../../runner/schemas/compiler.ts';
import type { GeneratedFiles } from './schema-files.ts';

/** Compiles schemas at build time. */
export class ValidatorSet extends SchemaCompiler {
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
