import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import schema from '../../schemas/lit-config.json' with { type: 'json' };
import type { GeneratedFiles } from './schema-files.ts';

export function generateLitConfigValidator(): GeneratedFiles {
  const ajv = new Ajv2020({ code: { source: true, esm: true }, messages: false });
  return {
    'lit-config-validator.js': standaloneCode(ajv, ajv.compile(schema)),
    'lit-config-validator.d.ts': "export const validate: import('ajv').ValidateFunction<object>;\n",
  };
}
