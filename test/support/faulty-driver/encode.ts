/** Turns decoded values back into bytes. It reads schemas/ alone, so it shares no mistake with the decoder. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../paths.ts';

export type Decoded =
  null | boolean | number | bigint | string | Uint8Array | Decoded[] | { [field: string]: Decoded };

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  items?: Schema;
  anyOf?: Schema[];
  const?: string;
  properties?: Record<string, Schema>;
  'x-entry-point'?: string;
  'x-value'?: string;
  'x-form'?: string;
  'x-width'?: number | 'pointer';
}

const folder = join(ROOT, 'schemas/opencl');
const files: Schema[] = readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
const types: Record<string, Schema> = Object.assign({}, ...files.map((file) => file.$defs));
const members = Object.values(types).flatMap((type) => (type.items ?? type).anyOf ?? []);

export function findQuery(name: string): { call: string; value: number; schema: Schema } {
  const file = files.find((candidate) => candidate['x-entry-point'] && candidate.properties?.[name]);
  if (!file) throw new Error(`${name} is not a query in schemas/opencl.`);
  const schema = file.properties![name]!;
  return { call: file['x-entry-point']!, value: Number(schema['x-value']), schema };
}

/** A number, or the name of an enum member, a bit or a status. */
export function numberOf(value: Decoded): bigint {
  if (Array.isArray(value)) return value.reduce<bigint>((bits, flag) => bits | numberOf(flag), 0n);
  if (typeof value !== 'string' || /^-?\d/.test(value)) return BigInt((value ?? 0) as number);
  const known = members.find((member) => member.const === value)?.['x-value'];
  return BigInt(known ?? findQuery(value).value);
}

export function littleEndian(value: Decoded, width: number): Buffer {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt.asUintN(64, numberOf(value)));
  return bytes.subarray(0, width);
}

export function layoutOf(schema: Schema): Schema {
  return !schema['x-form'] && schema.$ref ? layoutOf(types[schema.$ref.split('/').at(-1)!]!) : schema;
}

export function encode(schema: Schema, value: Decoded): Buffer {
  if (value instanceof Uint8Array) return Buffer.from(value);
  const layout = layoutOf(schema);
  const width = layout['x-width'] === 'pointer' ? 8 : (layout['x-width'] ?? 0);
  switch (layout['x-form']) {
    case undefined:
      return Buffer.concat((value as Decoded[]).map((item) => encode(layout.items!, item)));
    case 'struct':
      return Buffer.concat(
        Object.entries(layout.properties!).map(([field, type]) =>
          encode(type, (value as Record<string, Decoded>)[field]!),
        ),
      );
    case 'text':
      return Buffer.from(`${value}\0`);
    case 'name':
      return Buffer.concat([Buffer.from(String(value))], width);
    case 'binary':
    case 'bytes':
      return Buffer.from(String(value), 'hex');
    case 'version': {
      if (typeof value !== 'string') return littleEndian(value, width);
      const [major = 0, minor = 0, patch = 0] = value.split('.').map(Number);
      return littleEndian((major << 22) | (minor << 12) | patch, width);
    }
    default:
      return littleEndian(value, width);
  }
}
