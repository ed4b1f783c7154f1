import { Ajv2020 } from 'ajv/dist/2020.js';
import standaloneCode from 'ajv/dist/standalone/index.js';
import schema from '../../schemas/report.json' with { type: 'json' };
import type { GeneratedFiles } from './schema-files.ts';

const DECLARATION = `import type { ValidateFunction } from 'ajv';
import type { Report } from '../report/model.ts';

export const validate: ValidateFunction<Report>;
`;

/** The report's validator. It also fills in the schema's defaults. */
export function generateReportValidator(): GeneratedFiles {
  const ajv = new Ajv2020({ code: { source: true, esm: true }, useDefaults: true, allowUnionTypes: true });
  return {
    'report-validator.js': standaloneCode(ajv, ajv.compile(schema)),
    'report-validator.d.ts': DECLARATION,
  };
}
