/** The calls of one info query, in each of the shapes in which it can be asked. */
import { answerType, gapsIn, leavesOf, type AnswerType } from '../catalogue/c-types.ts';
import { assumedSize, CALL_SHAPES, type CallName } from '../query-calls.ts';
import { argumentsOf, type Evidence, type QueryStep } from '../recipe.ts';
import type { CallWriter } from './calls.ts';
import { integerLiteral } from './declarations.ts';
import type { Listing } from './listing.ts';

export interface Asked {
  /** The call, which the caller must write. */
  call: string;
  buffer: string;
  /** The variable for the size that the call reports. */
  reported: string;
  /** How many bytes outside of the buffer have changed. */
  overrun?: string;
}

function scaled(size: string, [times, plus]: [number, number]): string {
  if (times === 0) return String(plus);
  const product = times === 1 ? size : `${size} / ${1 / times}`;
  return plus === 0 ? product : `${product} ${plus < 0 ? '-' : '+'} ${Math.abs(plus)}`;
}

export class Question {
  readonly type: AnswerType;
  readonly listing: Listing;
  /** The query's name in C. */
  readonly name: string;
  private readonly leading: string[];
  private sizeVariable?: string;

  constructor(
    key: string,
    readonly step: Evidence & QueryStep,
    private readonly calls: CallWriter,
  ) {
    this.listing = calls.listing;
    this.type = answerType(step.type, this.listing.abi);
    const isNamed = /^[A-Z][A-Z\d]*_\w+$/.test(step.query);
    this.name = isNamed ? step.query : integerLiteral(BigInt(step.paramName), true);
    if (isNamed) this.listing.declarations.constants.set(step.query, BigInt(step.paramName));
    this.leading = calls.args.of(key, step, argumentsOf(step)).with(step.args.length, this.name);
  }

  /** With a shape, it shows the last three arguments too. */
  describe(shape?: CallName): string {
    if (!shape) return `${this.step.call}(${this.leading.join(', ')})`;
    const { size, hasBuffer, hasSizePointer } = CALL_SHAPES[shape];
    const last = [scaled('size', size), hasBuffer ? 'buffer' : 'NULL', hasSizePointer ? '&size' : 'NULL'];
    return `${this.step.call}(${[...this.leading, ...last].join(', ')})`;
  }

  call(size: string, buffer: string, sizePointer: string): string {
    return this.calls.invocation(this.step, [...this.leading, size, buffer, sizePointer]);
  }

  /** Asks for the answer's size, once. With `mayFail` a refusal leaves the size that the check assumed. */
  size(mayFail = false): string {
    if (this.sizeVariable) return this.sizeVariable;
    const { status = 0, size } = this.step.calls?.['size-only'] ?? { size: 0 };
    const unwritten = size === undefined && !status ? assumedSize(this.type.size, false) : 0;
    const variable = (this.sizeVariable = this.listing.declare('size_t', 'size', String(unwritten)));
    const call = this.call('0', 'NULL', `&${variable}`);
    this.listing.add(
      mayFail || status
        ? `if (${call} != CL_SUCCESS) ${variable} = ${assumedSize(this.type.size, true)};`
        : `CHECK(${call});`,
    );
    return variable;
  }

  /** Prepares the buffer and the size of one call. */
  ask(shape: CallName, { mayFail = false, isGuarded = false } = {}): Asked {
    const { size: scale, hasBuffer, hasSizePointer, fill } = CALL_SHAPES[shape];
    const size = hasBuffer || scale[0] !== 0 ? this.size(mayFail) : '0';
    const offered = scaled(size, scale);
    if (hasBuffer && offered !== size && scale[1] <= 0 && !this.type.size)
      this.listing.add(
        `if (${size} == 0) QUIT(2, "Cannot tell: no buffer is too short for an empty answer.\\n");`,
      );
    const room = scale[1] > 0 ? offered : size;
    const byte = integerLiteral(BigInt(fill), true);
    const buffer = !hasBuffer
      ? 'NULL'
      : isGuarded
        ? this.listing.declare('unsigned char *', 'answer', `guarded(${room}, ${byte})`)
        : this.listing.declare('void *', 'answer', `calloc(1, ${room} + 256)`);
    const reported = hasSizePointer ? this.listing.declare('size_t', 'reported_size', '-1') : '';
    return {
      call: this.call(offered, buffer, reported ? `&${reported}` : 'NULL'),
      buffer,
      reported,
      ...(hasBuffer && isGuarded && { overrun: `overrun(${buffer}, ${room}, ${offered}, ${byte})` }),
    };
  }

  /** What lies between fields, or follows the NUL in a name, is unspecified, so it must not count in a comparison of bytes. */
  clearPadding(buffer: string): void {
    const { element } = this.type;
    const { fields, width } = element;
    if (fields.length === 0) return;
    for (const gap of gapsIn(element)) {
      this.listing.add(
        `for (size_t i = ${gap.offset}; i + ${gap.width} <= ${this.size()}; i += ${width}) // Clears a struct's padding.`,
        `  memset((char *)${buffer} + i, 0, ${gap.width});`,
      );
    }
    for (const { offset, type } of leavesOf(element).filter((field) => field.type.form === 'name')) {
      this.listing.add(
        `for (size_t i = ${offset}; i + ${type.width} <= ${this.size()}; i += ${width}) // Clears what follows each name.`,
        `  for (char *c = (char *)${buffer} + i; c < (char *)${buffer} + i + ${type.width - 1}; c++) if (!*c) c[1] = 0;`,
      );
    }
  }
}
