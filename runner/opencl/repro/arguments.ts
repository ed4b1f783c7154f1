/** Writes a step's call, and its arguments, as C expressions. An argument that needs a variable gets one. */
import type { Body } from '../../core/repro/body.ts';
import { cString, declarator } from '../../core/repro/c-text.ts';
import { UserError } from '../../errors.ts';
import { answerType, constantValue, findConstant } from '../catalogue/c-types.ts';
import { queries } from '../catalogue/queries.ts';
import { signatureOf } from '../functions.ts';
import { argumentsOf, isReference, isRoot, type Argument, type Reference, type Step } from '../recipe.ts';
import { integerLiteral, isCharArray, isPointer, plainType, type Declarations } from './declarations.ts';

const LARGEST_ON_STACK = 65536;

/** A recipe gives a struct's fields no names, so it is known by its call and their number. */
const STRUCTS: [call: RegExp, type: string, fields: string][] = [
  [/Image/, 'cl_image_format', 'image_channel_order image_channel_data_type'],
  [/SubBuffer/, 'cl_buffer_region', 'origin size'],
  [
    /Image/,
    'cl_image_desc',
    'image_type image_width image_height image_depth image_array_size image_row_pitch image_slice_pitch ' +
      'num_mip_levels num_samples mem_object',
  ],
];

/** The few constants that a recipe gives as numbers, by function, position and value. */
const CONSTANTS: [RegExp, name: string][] = [
  [/^clEnqueue((Read|Write|Map)\w+ 2|SVM(Map|Memcpy) 1) 0$/, 'CL_FALSE'],
  [/^clEnqueue((Read|Write|Map)\w+ 2|SVM(Map|Memcpy) 1) 1$/, 'CL_TRUE'],
  [/^(clGetDeviceIDs|clCreateContextFromType) 1 4294967295$/, 'CL_DEVICE_TYPE_ALL'],
  [/^clSet(UserEventStatus|EventCallback) 1 0$/, 'CL_COMPLETE'],
];

export interface Output {
  name: string;
  type: string;
  /** Absent if it is no array. */
  length?: number;
}

/** Such as `CL_MEM_READ_ONLY | 64`. */
export function constantsText(text: string): string {
  const spell = (part: string): string =>
    findConstant(part) === undefined ? integerLiteral(constantValue(part), /^0x/.test(part)) : part;
  return text
    .split('|')
    .map((part) => spell(part.trim()))
    .join(' | ');
}

/** Each line of a source gets a line of its own. */
function sourceLiteral(text: string): string {
  const lines = text.split(/(?<=\n)/);
  return lines.length > 1 ? lines.map((line) => `\n    ${cString(line)}`).join('') : cString(text);
}

export class Arguments {
  /** The variable that holds what each step returned. */
  readonly results = new Map<string, string>();
  readonly outputs = new Map<string, Output[]>();
  private readonly lookedUp = new Map<string, string>();

  /** `nameOf` gives the name by which messages know an object. */
  constructor(
    readonly body: Body,
    readonly c: Declarations,
    readonly nameOf: (symbol: string) => string,
  ) {}

  /** The address of a function that the program does not link against. */
  addressOf({ call, prototype, direct }: Step): string | undefined {
    const { origin, dispatchSlot } = signatureOf(call, prototype);
    if (origin === 'extension') return `clGetExtensionFunctionAddressForPlatform(platform, "${call}")`;
    return direct && origin === 'core' ? `driver_function(platform, ${dispatchSlot}, "${call}")` : undefined;
  }

  call(step: Step, args: string[]): string {
    if (this.c.isWindows && step.call === 'aligned_alloc')
      return `_aligned_malloc(${args.toReversed().join(', ')})`;
    if (this.c.isWindows && step.call === 'free') return `_aligned_free(${args[0]})`;
    return `${this.lookUp(step)}(${args.join(', ')})`;
  }

  /** Gives the name by which a step's function is called. */
  private lookUp(step: Step): string {
    const address = this.addressOf(step);
    if (!address) return step.call;
    if (!this.lookedUp.has(address)) {
      const pointer = this.c.prototype(signatureOf(step.call, step.prototype), `(${this.c.convention}*NAME)`);
      const [type = '', suffix] = pointer.split('NAME');
      const name = step.direct ? `own_${step.call}` : step.call;
      this.lookedUp.set(address, this.body.declare(type, name, address, suffix));
      this.body.add(`REQUIRE(${this.lookedUp.get(address)} != NULL);`);
    }
    return this.lookedUp.get(address)!;
  }

  /** All of them but, for a query, the last three. */
  of(key: string, step: Step): string[] {
    const { parameters } = signatureOf(step.call, step.prototype);
    return argumentsOf(step).map((argument, index) => {
      if ('ask' in step && index === step.args.length) return this.queryName(step.query, step.paramName);
      // An info function that is called like any other has its query as a number.
      const query = queries.find(({ entryPoint, value }) => entryPoint === step.call && value === argument);
      if (query && index === parameters.length - 4) return query.name;
      const constant = CONSTANTS.find(([pattern]) => pattern.test(`${step.call} ${index} ${argument}`))?.[1];
      return constant ?? this.expression(argument, parameters[index] === 'ptr', key, step);
    });
  }

  reference({ ref, output, element, offset }: Reference): string {
    const buffer = output === undefined ? undefined : this.outputs.get(ref)?.[output];
    let base = this.results.get(ref) ?? (isRoot(ref) && ref.replace(/^device-(\d+)$/, 'devices[$1]'));
    if (buffer?.length) base = element === undefined ? buffer.name : `${buffer.name}[${Number(element)}]`;
    else if (buffer) base = element === undefined ? `&${buffer.name}` : buffer.name;
    if (!base) throw new UserError(`the report's evidence names ${ref}, which gives no object`);
    if (!offset) return base;
    return `(${this.isNumber({ ref, output, element }) ? '' : '(char *)'}${base} + ${Number(offset)})`;
  }

  private queryName(name: string, value: number): string {
    if (!/^[A-Z][A-Z\d]*_\w+$/.test(name)) return integerLiteral(BigInt(value), true);
    this.c.constants.set(name, BigInt(value));
    return name;
  }

  private isNumber({ ref, output = 0, element }: Reference): boolean {
    const type = element === undefined ? undefined : this.outputs.get(ref)?.[output]?.type;
    return type !== undefined && !isPointer(this.c.element(type));
  }

  private expression(argument: Argument, asPointer: boolean, key: string, step: Step): string {
    const number = (value: string): string => (asPointer ? `(void *)(intptr_t)(${value})` : value);

    if (argument === null || argument === 0) return asPointer ? 'NULL' : '0';
    if (typeof argument === 'number') return number(integerLiteral(BigInt(argument)));
    if (typeof argument === 'string') return number(constantsText(argument));
    if (isReference(argument) && this.isNumber(argument)) return number(this.reference(argument));
    return `${asPointer ? '' : '(intptr_t)'}${this.address(argument, key, step)}`;
  }

  private address(argument: Argument & object, key: string, step: Step): string {
    const field = (type: string, value: Argument): string =>
      this.expression(value, isPointer(this.c.element(type)), key, step);
    if ('ref' in argument) return this.reference(argument);
    if ('text' in argument) return sourceLiteral(argument.text);
    if ('hex' in argument) return this.bytes(Buffer.from(argument.hex, 'hex'));
    if ('out' in argument) return this.output(argument.out, key);
    if ('of' in argument)
      return this.array(
        argument.array,
        argument.of.map((one) => field(argument.array, one)),
      );
    const members = argument.struct.map(([type, value]): [string, string] => [type, field(type, value)]);
    return this.struct(members, step);
  }

  private bytes(bytes: Buffer): string {
    const used = bytes.subarray(0, bytes.findLastIndex(Boolean) + 1);
    const type = bytes.length > LARGEST_ON_STACK ? 'static unsigned char' : 'unsigned char';
    return this.body.declare(type, 'bytes', `{${used.join(', ') || 0}}`, `[${bytes.length || 1}]`);
  }

  private output(spelling: string, key: string): string {
    const { element, isArray, size = 0 } = answerType(spelling, this.c.abi);
    const isRun = isCharArray(element);
    const length = isRun ? size : isArray || element.form === 'struct' ? size / element.width : undefined;
    const wanted = isPointer(element) ? this.nameOf(`${key}[0]`).replace('[0]', '') : 'output';
    const type = wanted.startsWith('event')
      ? 'cl_event'
      : `${size > LARGEST_ON_STACK ? 'static ' : ''}${this.c.typeName(element)}`;
    const name = length
      ? this.body.declare(type, wanted, '{0}', `[${length}]`)
      : this.body.declare(type, wanted, isPointer(element) ? 'NULL' : '0');
    this.outputs.set(key, [...(this.outputs.get(key) ?? []), { name, type: spelling, length }]);
    return length ? name : `&${name}`;
  }

  private array(spelling: string, values: string[]): string {
    const element = this.c.element(spelling);
    const list = `{${values.join(', ') || 0}}`;
    const length = `[${values.length || 1}]`;
    if (/^\s*"/.test(values[0] ?? '')) return this.body.declare('const char *', 'source', list, length);
    if (isPointer(element) && /^[a-z]\w*$/.test(values.join())) return `&${values[0]}`;
    // The driver copies sizes and handles at once. Other data may have to outlive the statement.
    if (spelling === 'size_t' || isPointer(element)) return `(${this.c.typeName(element)}[])${list}`;
    const name = spelling.includes('propert') ? 'properties' : 'data';
    return this.body.declare(this.c.typeName(element), name, list, length);
  }

  private struct(members: [type: string, value: string][], { call }: Step): string {
    const known = STRUCTS.find(
      ([pattern, , names]) => pattern.test(call) && names.split(' ').length === members.length,
    );
    const names = known?.[2].split(' ') ?? members.map((_, index) => `field${index}`);
    const fields = members.map(([type], at) => `${declarator(plainType(this.c.element(type)), names[at]!)};`);
    const layout = `struct { ${fields.join(' ')} }`;
    if (known) this.c.types.set(known[1], layout);
    const given = members.flatMap(([, value], at) =>
      /^(0|NULL)$/.test(value) ? [] : `.${names[at]} = ${value}`,
    );
    return `&${this.body.declare(known?.[1] ?? layout, known?.[1] ?? 'fields', `{${given.join(', ') || 0}}`)}`;
  }
}
