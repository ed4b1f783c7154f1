import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import form from '../../schemas/catalogue.json' with { type: 'json' };
import type { GeneratedFiles } from './schema-files.ts';

/** The validator of a user's schema files. */
export function generateCatalogueValidator(): GeneratedFiles {
  const ajv = new Ajv2020({
    schemas: [form],
    code: { source: true },
    verbose: true,
    strictTypes: false,
    allowUnionTypes: true,
    inlineRefs: false,
  });
  return {
    'catalogue-validator.cjs': standaloneCode(ajv, { validate: form.$id }),
    'catalogue-validator.d.cts': "export const validate: import('ajv').ValidateFunction;\n",
  };
}
