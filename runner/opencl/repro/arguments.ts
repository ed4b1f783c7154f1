/** A recipe's arguments as C expressions. Those that need a variable get one. */
import { answerType } from '../catalogue/c-types.ts';
import { queries } from '../catalogue/queries.ts';
import { signatureOf } from '../functions.ts';
import { isReference, isRoot, type Argument, type Evidence, type Reference } from '../recipe.ts';
import { UserError } from '../../errors.ts';
import { cString } from './c-text.ts';
import { constantsText, declarator, integerLiteral } from './declarations.ts';
import { isCharArray, isPointer } from './forms.ts';
import { neededSource, textOf } from './kernels.ts';
import type { Listing } from './listing.ts';
import type { Reading } from './reading.ts';
import { constantFor, findStruct, outputName } from './names.ts';

const LARGEST_ON_STACK = 65536;
const MANY_LINES = 30;

export interface Output {
  name: string;
  type: string;
  isArray: boolean;
  length: number;
}

type Indirect = Exclude<Argument, string | number | null | Reference>;

/** Each line of a source gets a line of its own; in a long one, each short `#if` block does. */
function sourceLiteral(source: string): string {
  const isLong = source.split('\n').length > MANY_LINES;
  const lines = source.match(isLong ? /#if.*\n.*\n#endif\n|.*\n|.+/g : /[^\n]*\n|[^\n]+/g) ?? [];
  const isWhole = lines.join('') === source;
  return lines.length > 1 && isWhole
    ? lines.map((line) => `\n    ${cString(line)}`).join('')
    : cString(source);
}

export class ArgumentWriter {
  /** The variable that holds what each step returned. */
  readonly results = new Map<string, string>();
  readonly outputs = new Map<string, Output[]>();
  /** The limit that a step tries, by the step's key. */
  readonly limits = new Map<string, Reading>();

  /** `steps` are all that the program makes. */
  constructor(
    private readonly listing: Listing,
    private readonly steps: Evidence[],
  ) {}

  of(key: string, step: Evidence, args: Argument[]): string[] {
    const { parameters } = signatureOf(step.call, step.prototype);
    const written = args.map((argument, index) => {
      const constant = constantFor(step.call, index, argument);
      if (constant) return constant;
      const query = index === parameters.length - 4 ? this.queryName(step.call, argument) : undefined;
      return query ?? this.expression(argument, parameters[index] === 'ptr', key, step);
    });
    const isHandle = step.call === 'clSetKernelArg' && args[2] === this.listing.abi.pointerBytes;
    if (isHandle && written[3]?.startsWith('&') && JSON.stringify(args[3]).includes('"ref"'))
      written[2] = `sizeof ${written[3].slice(1)}`;
    return written;
  }

  reference({ ref, output, element, offset }: Reference): string {
    const buffer = output === undefined ? undefined : this.outputs.get(ref)?.[output];
    let base = this.results.get(ref) ?? (isRoot(ref) && ref.replace(/^device-(\d+)$/, 'devices[$1]'));
    if (buffer?.isArray) base = element === undefined ? buffer.name : `${buffer.name}[${Number(element)}]`;
    else if (buffer) base = element === undefined ? `&${buffer.name}` : buffer.name;
    if (!base) throw new UserError(`the report's evidence names ${ref}, which gives no object`);
    if (!offset) return base;
    return `${this.isNumber({ ref, output, element }) ? '' : '(char *)'}${base} + ${Number(offset)}`;
  }

  private expression(argument: Argument, asPointer: boolean, key: string, step: Evidence): string {
    if (argument === null || argument === 0) return asPointer ? 'NULL' : '0';
    if (typeof argument === 'object') {
      const address = 'ref' in argument ? this.reference(argument) : this.indirect(argument, key, step);
      if (isReference(argument) && this.isNumber(argument))
        return asPointer ? `(void *)(intptr_t)(${address})` : address;
      return asPointer ? address : `(intptr_t)${address.includes(' ') ? `(${address})` : address}`;
    }
    const limit = this.limits.get(key);
    if (limit && Number(argument) === limit.recorded) return limit.expression;
    if (limit && Number(argument) === Number(limit.recorded) + 1) return `${limit.expression} + 1`;
    const value = typeof argument === 'number' ? integerLiteral(BigInt(argument)) : constantsText(argument);
    return asPointer ? `(void *)(intptr_t)(${value})` : value;
  }

  private isNumber({ ref, output, element }: Reference): boolean {
    const type = element === undefined ? undefined : this.outputs.get(ref)?.[output ?? -1]?.type;
    return type !== undefined && !this.typeOf(type).isPointer;
  }

  /** An info function that is called like any other has its query as a number. */
  private queryName(call: string, value: Argument): string | undefined {
    const query = queries.find((one) => one.entryPoint === call && one.value === value);
    if (query) this.listing.declarations.constants.set(query.name, BigInt(query.value));
    return query?.name;
  }

  private indirect(argument: Indirect, key: string, step: Evidence): string {
    if ('text' in argument) return cString(argument.text);
    if ('hex' in argument) return this.bytes(Buffer.from(argument.hex, 'hex'));
    if ('out' in argument) return this.output(argument.out, key, step);
    if ('of' in argument) return this.array(argument.array, argument.of, key, step);
    return this.struct(argument.struct, key, step);
  }

  private field(type: string, value: Argument, key: string, step: Evidence): string {
    return this.expression(value, this.typeOf(type).isPointer, key, step);
  }

  private typeOf(spelling: string): { name: string; isPointer: boolean } {
    const type = this.listing.typeNamed(spelling);
    return { name: this.listing.declarations.typeName(type), isPointer: isPointer(type) };
  }

  private bytes(bytes: Buffer): string {
    const used = bytes.subarray(0, bytes.findLastIndex(Boolean) + 1);
    const type = bytes.length > LARGEST_ON_STACK ? 'static unsigned char' : 'unsigned char';
    return this.listing.declare(type, 'bytes', `{${used.join(', ') || 0}}`, {
      length: `[${bytes.length || 1}]`,
    });
  }

  private output(spelling: string, key: string, { call }: Evidence): string {
    const { element, isArray: isSpelledAsArray, size = 0 } = answerType(spelling, this.listing.abi);
    const isArray = isSpelledAsArray || isCharArray(element) || element.form === 'struct';
    const length = isCharArray(element) ? size : size / element.width;
    const wanted = outputName(call, spelling);
    const type = wanted === 'event' ? 'cl_event' : this.typeOf(spelling).name;
    const name = isArray
      ? this.listing.declare(size > LARGEST_ON_STACK ? `static ${type}` : type, wanted, '{0}', {
          length: `[${length}]`,
        })
      : this.listing.declare(type, wanted, this.typeOf(spelling).isPointer ? 'NULL' : '0');
    this.outputs.set(key, [...(this.outputs.get(key) ?? []), { name, type: spelling, isArray, length }]);
    return isArray ? name : `&${name}`;
  }

  private array(spelling: string, elements: Argument[], key: string, step: Evidence): string {
    const type = this.typeOf(spelling);
    const [first = null] = elements;
    const texts = elements.flatMap((one) => textOf(one) ?? []);
    if (texts.length === 1 && elements.length === 1) {
      const [text = ''] = texts;
      const isWholeSource = step.call === 'clCreateProgramWithSource' && step.args[3] === null;
      const source = isWholeSource ? neededSource(text, key, this.steps) : text;
      if (source !== text) this.listing.add("// The check's program has more kernels, which are left out.");
      return `&${this.listing.declare('const char *', 'source', sourceLiteral(source))}`;
    }
    const values = elements.map((one) => this.field(spelling, one, key, step));
    const isVariable = isReference(first) && /^\w+(\[\d+\])?$/.test(values[0] ?? '');
    if (type.isPointer && elements.length === 1 && isVariable) return `&${values[0]}`;
    const list = `{${values.join(', ') || 0}}`;
    // The driver copies sizes and handles at once. Other data may have to outlive the statement.
    if (spelling === 'size_t' || (type.isPointer && texts.length === 0)) return `(${type.name}[])${list}`;
    const name = texts.length > 0 ? 'sources' : spelling.includes('propert') ? 'properties' : 'data';
    return this.listing.declare(texts.length > 0 ? 'const char *' : type.name, name, list, {
      length: `[${elements.length || 1}]`,
    });
  }

  private struct(members: [string, Argument][], key: string, step: Evidence): string {
    const known = findStruct(step.call, members.length);
    const fields = members.map(([type, value], index) => ({
      name: known?.fields[index] ?? `field${index}`,
      type: this.typeOf(type).name,
      value: this.field(type, value, key, step),
    }));
    const plain = (type: string): string =>
      this.listing.declarations.types.get(type) ?? (/^cl_/.test(type) ? 'void *' : type);
    const layout = `struct { ${fields.map(({ type, name }) => `${declarator(plain(type), name)};`).join(' ')} }`;
    const type = known?.type ?? `cl_${this.listing.unusedName('fields')}`;
    this.listing.declarations.types.set(type, layout);
    const given = fields.filter(({ value }) => value !== '0' && value !== 'NULL');
    const values =
      fields.length > 2
        ? given.map(({ name, value }) => `.${name} = ${value}`)
        : fields.map(({ value }) => value);
    return `&${this.listing.declare(type, known?.name ?? 'value', `{${values.join(', ') || 0}}`)}`;
  }
}
