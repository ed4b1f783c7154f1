import { runInNewContext } from 'node:vm';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { UserError } from '../errors.ts';
import { partsOf, withoutAnnotations, type Schema } from './schema.ts';

export type Validators = Record<string, (value: unknown) => boolean>;

const PATTERN_MILLISECONDS = 2000;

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

/** Ajv makes an error for each alternative that fails, so the constants among them are tried as one `enum`. */
function withEnums(schema: Schema): Schema {
  const isConstant = (one: Schema): boolean => String(Object.keys(withoutAnnotations(one))) === 'const';
  const copy = structuredClone(schema);
  for (const [part] of partsOf(copy)) {
    const constants = Array.isArray(part.anyOf) ? part.anyOf.filter(isConstant) : [];
    if (constants.length < 2) continue;
    const values = [...new Set(constants.map((one: Schema) => one.const))];
    part.anyOf = [{ enum: values }, ...part.anyOf.filter((one: Schema) => !isConstant(one))];
  }
  return copy;
}

/** Gives each distinct schema a number, from `first` on. The build and `--schema` share it. */
export class SchemaCompiler {
  protected readonly ajv: Ajv2020;
  protected readonly indices = new Map<string, number>();

  constructor(
    referenced: Schema[],
    private readonly first = 0,
  ) {
    this.ajv = new Ajv2020({
      schemas: referenced.map(withEnums),
      strict: false,
      messages: false,
      inlineRefs: false,
      meta: false,
      validateSchema: false,
      code:
        first < FIRST_USER_VALIDATOR
          ? { source: true }
          : { regExp: Object.assign(timedPattern, { code: '' }) },
    });
  }

  readonly add = (schema: Schema): number => {
    const keywords = withoutAnnotations(schema);
    const content = JSON.stringify(keywords);
    if (!this.indices.has(content)) {
      this.indices.set(content, this.first + this.indices.size);
      this.ajv.addSchema(withEnums(keywords), `v${this.indices.get(content)}`);
    }
    return this.indices.get(content) as number;
  };

  /** By the names that the generated validators have. Each is compiled when it is first used. */
  validators(): Validators {
    const keys = [...this.indices.values()].map((index) => `v${index}`);
    return Object.fromEntries(keys.map((key) => [key, (value) => this.ajv.validate(key, value)]));
  }
}

/** Above the number of every validator that the build makes. */
export const FIRST_USER_VALIDATOR = 100_000;
