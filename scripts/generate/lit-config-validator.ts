import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import schema from '../../schemas/lit-config.json' with { type: 'json' };
import type { GeneratedFiles, Schema } from './schema-files.ts';

const DECLARATION = `export const validate: import('ajv').ValidateFunction<object>;
export const SETTING_TYPES: Record<string, string>;
`;

function inWords({ type, items, additionalProperties: entries }: Schema): string {
  if (items) return `a list of ${items.type}s`;
  return entries ? `an object of ${entries.type}s` : `a ${type}`;
}

/** The validator of lit.cfg.json, and each setting's type in words. */
export function generateLitConfigValidator(): GeneratedFiles {
  const ajv = new Ajv2020({ code: { source: true, esm: true }, messages: false });
  const types = Object.entries(schema.properties).map(([name, setting]) => [name, inWords(setting)]);
  return {
    'lit-config-validator.js': `${standaloneCode(ajv, ajv.compile(schema))}\nexport const SETTING_TYPES = ${JSON.stringify(Object.fromEntries(types))};`,
    'lit-config-validator.d.ts': DECLARATION,
  };
}
