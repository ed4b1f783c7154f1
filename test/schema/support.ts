import { join } from 'node:path';
import { useSchemas } from '../../runner/run/schemas.ts';
import { folderOf } from '../support/files.ts';

export const ref = (name: string) => ({ $ref: `types.json#/$defs/${name}` });
export const schemaOf = (properties: object, more = {}) => ({
  'x-entry-point': 'clGetDeviceInfo',
  properties,
  ...more,
});
export const withQuery = (entry: object, more = {}) =>
  schemaOf({ CL_X: { 'x-value': '0x4F00', ...ref('cl_uint'), ...entry } }, more);
export const withType = (type: object) => withQuery({ $ref: '#/$defs/t' }, { $defs: { t: type } });
export const bits = (...anyOf: object[]) => ({ 'x-form': 'flags', 'x-width': 8, items: { anyOf } });

export function use(schema: object | string) {
  const text = typeof schema === 'string' ? schema : JSON.stringify(schema, null, 1);
  return useSchemas({ schemaFiles: [join(folderOf({ 'mine.json': text }), 'mine.json')] });
}
