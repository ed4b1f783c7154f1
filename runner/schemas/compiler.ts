import { runInNewContext } from 'node:vm';
import { Ajv2020, type CodeOptions } from 'ajv/dist/2020.js';
import { UserError } from '../errors.ts';
import type { Types } from './entries.ts';
import { mapValues, withMembers, type Schema } from './schema.ts';
import { addValidators } from './validators.ts';

const PATTERN_MILLISECONDS = 2000;

/** Above the number of every validator that the build makes. */
let nextValidator = 100_000;

/**
 * `strict.json` has the types as they are written. In `types.json`, those that extensions may add to also take
 * a value with no name, since that is no fault of form.
 */
export function ajvFor(definitions: Types['definitions'], code: CodeOptions): Ajv2020 {
  const lenient = mapValues(definitions, (type) =>
    type['x-extensible'] ? withMembers(type, [{ $ref: '#/$defs/unnamed' }]) : type,
  );
  const schemas: Schema[] = [
    { $id: 'types.json', $defs: lenient },
    { $id: 'strict.json', $defs: { ...definitions } },
  ];
  return new Ajv2020({
    schemas,
    code,
    strict: false,
    messages: false,
    inlineRefs: false,
    meta: false,
    validateSchema: false,
  });
}

/** A user's pattern may backtrack without end. */
function timedPattern(source: string, flags: string): Pick<RegExp, 'test'> & { toString(): string } {
  const pattern = new RegExp(source, flags);
  return {
    toString: () => String(pattern),
    test(text) {
      try {
        return runInNewContext('pattern.test(text)', { pattern, text }, { timeout: PATTERN_MILLISECONDS });
      } catch {
        throw new UserError(`a schema's pattern takes too long: ${source}`);
      }
    },
  };
}

/** For users' files. Each schema is compiled when it is first used. */
export function compiledOnDemand(definitions: Types['definitions']): Types {
  const ajv = ajvFor(definitions, { regExp: Object.assign(timedPattern, { code: '' }) });
  const compile = (schema: Schema): number => {
    addValidators({ [`v${nextValidator}`]: (value) => ajv.validate(schema, value) });
    return nextValidator++;
  };
  return { definitions, compile };
}
