/** Asks an info query again, in the shape that a citation names, and reads the cited side of it. */
import type { Body } from '../../core/repro/body.ts';
import { declarator } from '../../core/repro/c-text.ts';
import { watched, RETURNED, type Observation } from '../../core/repro/expectations.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord, Expectation, Value } from '../../report/model.ts';
import { answeringCall, readAnswer } from '../answers.ts';
import { answerType, statusName, type AnswerType } from '../catalogue/c-types.ts';
import { assumedSize, CALL_SHAPES, SHORT_CALLS, type CallName } from '../query-calls.ts';
import { prerequisitesOf, type Evidence, type QueryStep } from '../recipe.ts';
import { callStatement } from '../wine.ts';
import { integerLiteral, isCharArray, isPointer } from './declarations.ts';
import { clearPadding, hasOnlyNamedBits, observationOf, type Scope, type Variable } from './values.ts';

const THREADS = 4;
const REPEATS = 1000;
const OF_WIDTH: Record<number, string> = { 4: 'cl_uint', 8: 'cl_ulong' };

const fillOf = (shape: CallName): string => integerLiteral(BigInt(CALL_SHAPES[shape].fill), true);

/** The size argument of a shape, where `size` is that of the answer. */
function offeredIn(shape: CallName, size: string): string {
  const [times, plus] = CALL_SHAPES[shape].size;
  if (times === 0) return String(plus);
  const product = times === 1 ? size : `${size} / ${1 / times}`;
  return plus === 0 ? product : `${product} ${plus < 0 ? '-' : '+'} ${Math.abs(plus)}`;
}

interface QueryScope extends Scope {
  record: DeviceRecord;
  readsUnsetMemory: boolean;
  functionName(stem: string): string;
  scalar(what: string, name: string, type: string, recorded?: Value): Observation;
}

export class Query {
  private readonly body: Body;
  private readonly type: AnswerType;
  private readonly leading: string[];
  private sizeVariable?: string;

  constructor(
    private readonly replay: QueryScope,
    key: string,
    private readonly step: Evidence & QueryStep,
  ) {
    this.body = replay.body;
    this.type = answerType(step.type, replay.c.abi);
    this.leading = replay.args.of(key, step);
  }

  call(size: string, buffer: string, sizePointer = 'NULL'): string {
    return this.replay.args.call(this.step, [...this.leading, size, buffer, sizePointer]);
  }

  read({ facet, call = answeringCall(this.step), expected }: Citation): Observation {
    if (facet === 'value') return this.value(expected);
    if (this.step.ask === 'concurrently') return this.amongThreads();
    if (!Object.hasOwn(CALL_SHAPES, call)) throw new UserError(`the report cites an unknown call, ${call}`);
    const shape = call as CallName;
    const what = this.describe(shape);
    switch (facet) {
      case 'status':
        return this.status(shape, !expected);
      case 'size':
        return this.reportedSize(shape, Boolean(expected));
      case 'survival':
      case 'guard': {
        const { call: made, overrun } = this.prepare(shape, true);
        this.body.add(...watched(what, this.step.death, [callStatement(made, this.step.death)]));
        // The probe's buffer ends near an inaccessible page, so a crash in its first use may be a long overrun.
        if (facet === 'survival' && shape !== 'exact') return RETURNED;
        const outside = this.body.declare('size_t', 'bytes_outside', overrun);
        return this.counted(`The bytes that ${what} wrote outside its buffer`, outside);
      }
      case 'terminator': {
        const answer = this.answer(shape);
        const length = this.body.declare('size_t', 'length', '0');
        this.body.add(`while (${length} < ${this.size()} && ${answer}[${length}]) ${length}++;`);
        return this.counted(`The characters before the first NUL of ${what}`, length, `${this.size()} - 1`);
      }
      case 'written': {
        const kept = (['exact', 'no-size-pointer'] as const).map(
          (one) => `${this.answer(one)}[i] == ${fillOf(one)}`,
        );
        return this.countBytes(`The bytes that ${what} left unwritten`, 'unwritten', kept.join(' && '));
      }
      case 'bytes': {
        const differs = `${this.answer('exact')}[i] != ${this.answer(shape)}[i]`;
        return this.countBytes(
          `The bytes in which ${what} differs from the usual call`,
          'differing',
          differs,
        );
      }
    }
  }

  private describe(shape?: CallName): string {
    const { hasBuffer, hasSizePointer } = CALL_SHAPES[shape ?? 'exact'];
    const last = shape && [
      offeredIn(shape, 'size'),
      hasBuffer ? 'buffer' : 'NULL',
      hasSizePointer ? '&size' : 'NULL',
    ];
    return `${this.step.call}(${[...this.leading, ...(last || [])].join(', ')})`;
  }

  /** Asks for the answer's size, once. With `mayFail`, a refusal leaves the size that the probe would assume. */
  private size(mayFail = false): string {
    if (this.sizeVariable) return this.sizeVariable;
    const { status, size } = this.step.calls?.['size-only'] ?? { size: 0 };
    const assumed = size === undefined ? assumedSize(this.type.size, false) : 0;
    const variable = (this.sizeVariable = this.body.declare('size_t', 'size', String(assumed)));
    const call = this.call('0', 'NULL', `&${variable}`);
    const onRefusal = `${variable} = ${assumedSize(this.type.size, true)}`;
    this.body.add(mayFail || status ? `if (${call} != CL_SUCCESS) ${onRefusal};` : `CHECK(${call});`);
    return variable;
  }

  /** Declares the buffer and the size of one call, and gives the call for the caller to write. */
  private prepare(
    shape: CallName,
    mayFail = false,
  ): Record<'call' | 'buffer' | 'reported' | 'overrun', string> {
    const { size: scale, hasBuffer, hasSizePointer } = CALL_SHAPES[shape];
    const [times, plus] = scale;
    const size = hasBuffer || times !== 0 ? this.size(mayFail) : '0';
    const offered = offeredIn(shape, size);
    if (SHORT_CALLS.includes(shape)) this.body.add(`REQUIRE(${size} > 0);`);
    const room = plus > 0 ? offered : size;
    const buffer = hasBuffer
      ? this.body.declare('unsigned char *', 'answer', `guarded(${room}, ${fillOf(shape)})`)
      : 'NULL';
    const reported = hasSizePointer ? this.body.declare('size_t', 'reported_size', '-1') : '';
    const overrun = hasBuffer ? `overrun(${buffer}, ${room}, ${offered}, ${fillOf(shape)})` : '0';
    return {
      call: this.call(offered, buffer, reported ? `&${reported}` : 'NULL'),
      buffer,
      reported,
      overrun,
    };
  }

  /** Makes a call that must succeed, and gives its buffer. */
  private answer(shape: CallName): string {
    const { call, buffer } = this.prepare(shape);
    this.body.add(`CHECK(${call});`, ...clearPadding(buffer, this.size(), this.type.element));
    return buffer;
  }

  private counted(what: string, name: string, due = '0'): Observation {
    return { ...this.replay.scalar(what, name, 'size_t'), law: `${name} == ${due}` };
  }

  private countBytes(what: string, name: string, condition: string): Observation {
    const count = this.body.declare('size_t', name, '0');
    this.body.add(`for (size_t i = 0; i < ${this.size()}; i++) ${count} += ${condition};`);
    return this.counted(what, count);
  }

  private status(shape: CallName, needsLaw: boolean): Observation {
    const { step, replay } = this;
    const name = this.body.declare('cl_int', 'status', this.prepare(shape, step.ask === 'value').call);
    const status = step.calls?.[shape]?.status;
    const recorded = status === undefined ? replay.record.errors[step.query] : statusName(status);
    const due = SHORT_CALLS.includes(shape) ? 'CL_INVALID_VALUE' : 'CL_SUCCESS';
    const law = needsLaw && recorded !== due ? `${name} == ${due}` : undefined;
    return { ...replay.scalar(`The status of ${this.describe(shape)}`, name, 'cl_status', recorded), law };
  }

  private reportedSize(shape: CallName, isJudged: boolean): Observation {
    const { call, reported } = this.prepare(shape);
    this.body.add(`CHECK(${call});`);
    const what = `The size from ${this.describe(shape)}`;
    const observation = this.replay.scalar(what, reported, 'size_t', this.step.calls?.[shape]?.size);
    const mustAgree = isJudged && shape !== 'size-only' && this.step.ask === 'protocol';
    return mustAgree ? { ...observation, law: `${reported} == ${this.size()}` } : observation;
  }

  private amongThreads(): Observation {
    const { body, step } = this;
    const size = this.size();
    const usual = body.declare('void *', 'usual_answer', `filled(${size})`);
    body.add(`CHECK(${this.call(size, usual)});`);
    const wrong = body.declare('_Atomic size_t', 'wrong_answers', '0');
    const worker = this.replay.functionName('ask_repeatedly');
    body.addFunction(`static void *${worker}(void *own)`, () =>
      body.add(
        `for (int i = 0; i < ${REPEATS}; i++)`,
        `  ${wrong} += ${this.call(size, `memset(own, 0xA5, ${size})`)} || memcmp(own, ${usual}, ${size});`,
        'return NULL;',
      ),
    );
    const what = `${this.describe()} on ${THREADS} threads`;
    const run = [
      `pthread_t threads[${THREADS}];`,
      `for (int i = 0; i < ${THREADS}; i++) CHECK(pthread_create(&threads[i], NULL, ${worker}, filled(${size})));`,
      `for (int i = 0; i < ${THREADS}; i++) pthread_join(threads[i], NULL);`,
    ];
    body.add(...watched(what, step.death, run));
    return this.counted(`The errors and other answers from ${what}`, wrong);
  }

  /** What the check saw, unless it holds a private path. */
  private recorded(): Pick<Variable, 'recorded' | 'recordedBytes'> {
    const { step, replay } = this;
    if (!step.calls) return { recorded: replay.record.values[step.query] };
    const answer = readAnswer(step, step.type, replay.c.abi);
    if (!('value' in answer) || String(answer.value).includes('***/')) return {};
    const { bytes = '', symbols } = step.calls.exact ?? {};
    return { recorded: answer.value, recordedBytes: symbols ? undefined : Buffer.from(bytes, 'hex') };
  }

  private value(expected?: Expectation): Observation {
    const { step, replay, body } = this;
    const { element, isArray } = this.type;
    const wanted = step.query.startsWith('0x') ? 'value' : step.query.replace(/^CL_DEVICE_(?=\w+_)/, '');
    const known = { what: this.describe(), type: element, ...this.recorded() };
    const isGarbage =
      element.form !== 'text' && /0x|unknown-address|\d{8}/.test(JSON.stringify(known.recorded ?? 0));
    if (isGarbage && !step.volatile && prerequisitesOf(step).length > 0) replay.readsUnsetMemory = true;
    let observation: Observation;
    if (isArray || isCharArray(element) || element.form === 'struct') {
      const size = this.size();
      const name = body.declare(declarator(replay.c.typeName(element), '*'), wanted, `filled(${size})`);
      body.add(`if (${size} > 0) CHECK(${this.call(size, name)});`);
      observation = observationOf(replay, { ...known, name, size });
    } else {
      const variable = { ...known, name: this.askScalar(wanted) };
      const isOfUnnamedBits = expected && 'excludes' in expected && /\b0x/.test(String(expected.excludes));
      observation = {
        ...observationOf(replay, variable),
        law: isOfUnnamedBits ? hasOnlyNamedBits(variable) : undefined,
      };
    }
    // The report holds a digest in place of this answer, and of what was expected of it.
    const { what, print } = observation;
    return replay.record.digested?.includes(step.query) ? { what, print } : observation;
  }

  private askScalar(wanted: string): string {
    const { c } = this.replay;
    const size = Number(this.step.calls?.['size-only']?.size ?? this.type.size);
    // An answer of the wrong size is another fault, which must not get in the way.
    const other = size > this.type.element.width || c.abi.byteOrder === 'big' ? OF_WIDTH[size] : undefined;
    const type = other && size !== this.type.size ? c.element(other) : this.type.element;
    const unwritten = isPointer(type) ? '(void *)-1' : `0x${'A5'.repeat(type.width)}`;
    const name = this.body.declare(c.typeName(type), wanted, size === type.width ? unwritten : '0');
    this.body.add(`CHECK(${this.call(`sizeof ${name}`, `&${name}`)});`);
    return name;
  }
}
