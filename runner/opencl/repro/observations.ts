/** Writes, for one citation, the C that makes the call, shows expected and actual, and tells whether it holds. */
import { answeringCall, offeredSize, readAnswer } from '../answers.ts';
import { describeStep } from '../describe.ts';
import { CALL_SHAPES, type CallName } from '../query-calls.ts';
import type { CallStep, Evidence, QueryStep } from '../recipe.ts';
import { answerType, findConstant, statusName, type AnswerType } from '../catalogue/c-types.ts';
import { decode } from '../catalogue/decode.ts';
import { UserError } from '../../errors.ts';
import type { Citation, Expectation, Value } from '../../report/model.ts';
import { cString } from './c-text.ts';
import type { CallWriter } from './calls.ts';
import { canonicalText, layoutOf } from './canonical.ts';

/** A facet of a call, as C expressions. */
interface Observed {
  what: string;
  number: string;
  /** For a value: its text, and the text of a decoded value that it may be compared with. */
  text?: { actual: string; of(value: Value): string };
  recorded: Value;
  /** Where the facet itself says what is right. */
  right?: Expectation;
}

const NONE: Expectation = { oneOf: [0] };

function valueAt(what: string, bytes: string, size: string, type: AnswerType, recorded: Value): Observed {
  const actual = `render((void *)${bytes}, ${size}, "${layoutOf(type.element)}")`;
  const number = `${type.element.form === 'signed' ? '(int32_t)' : ''}integer((void *)${bytes}, ${size})`;
  return { what, number, recorded, text: { actual, of: (value) => canonicalText(value, type) } };
}

function observeQuery(
  { step: key, call, facet }: Citation,
  step: Evidence & QueryStep,
  writer: CallWriter,
): Observed {
  const name = (call ?? answeringCall(step)) as CallName;
  if (!Object.hasOwn(CALL_SHAPES, name))
    throw new UserError('a fault that needs several threads has no reproducer');
  const ask = (which: CallName): string => writer.ask(key, step, which);
  const dataSize = `${writer.variableOf(key)}_size`;
  const recorded = step.calls?.[name];
  const what = describeStep(step, name, offeredSize(step, writer.abi));
  const type = answerType(step.type, writer.abi);
  const text = (answer: string): string =>
    `render(${answer}.bytes, ${dataSize}, "${layoutOf(type.element)}")`;
  switch (facet) {
    case 'size':
      return {
        what: `the size from ${what} (-1: not written)`,
        number: `${ask(name)}.size`,
        recorded: recorded?.size ?? -1,
      };
    case 'guard':
      return {
        what: `bytes outside the buffer that ${what} wrote`,
        number: `overrun(${ask(name)})`,
        recorded: 1,
        right: NONE,
      };
    case 'written': {
      const number = `unwritten(${ask('exact')}, ${ask('no-size-pointer')})`;
      return { what: `bytes that ${what} left unwritten`, number, recorded: 1, right: NONE };
    }
    case 'terminator': {
      const number = `${dataSize} - strnlen((char *)${ask(name)}.bytes, ${dataSize})`;
      return {
        what: `bytes from the first NUL to the end of ${what}`,
        number,
        recorded: 0,
        right: { oneOf: [1] },
      };
    }
    case 'bytes': {
      const number = `strcmp(${text(ask('exact'))}, ${text(ask(name))}) != 0`;
      return {
        what: `whether ${what} gives other bytes than the usual call`,
        number,
        recorded: 1,
        right: NONE,
      };
    }
    case 'value': {
      const answer = readAnswer(step, step.type, writer.abi);
      return valueAt(
        describeStep(step),
        `${ask('exact')}.bytes`,
        dataSize,
        type,
        'value' in answer ? answer.value : null,
      );
    }
    default:
      return {
        what: `the status of ${what}`,
        number: `${ask(name)}.status`,
        recorded: statusName(recorded?.status ?? 0),
      };
  }
}

function observeCall(
  { step: key, call = '', facet }: Citation,
  step: Evidence & CallStep,
  writer: CallWriter,
): Observed {
  writer.call(key, step);
  const variable = writer.variableOf(key);
  const what = describeStep(step);
  if (facet !== 'value')
    return {
      what: `the status of ${what}`,
      number: `${variable}_status`,
      recorded: statusName(step.status ?? 0),
    };
  if (call === 'returned') {
    return valueAt(
      `the result of ${what}`,
      `&${variable}`,
      'sizeof(void *)',
      answerType('pointer', writer.abi),
      step.returned ?? null,
    );
  }
  const index = Number(call.replace('output-', ''));
  const types = step.args.flatMap((argument) =>
    typeof argument === 'object' && argument && 'out' in argument ? argument.out : [],
  );
  const type = answerType(types[index] ?? 'cl_uint', writer.abi);
  const { bytes = '', symbols } = step.outputs?.[index] ?? {};
  return valueAt(
    `the output of ${what}`,
    `${variable}_output${index}`,
    String(type.size),
    type,
    decode(bytes, type, symbols),
  );
}

export class ObservationWriter {
  private values = 0;

  constructor(
    private readonly writer: CallWriter,
    private readonly stepAt: (key: string) => Evidence,
    private readonly cited: ReadonlySet<string>,
  ) {}

  write(citation: Citation): void {
    const { statements } = this.writer;
    if (citation.facet === 'survival') {
      const step = this.stepAt(citation.step);
      this.writer.setUp(citation.step, this.cited);
      statements.push(`watch(${cString(describeStep(step, step.death?.call, step.death?.dataSize))});`);
      this.observe({ ...citation, facet: 'status' });
      statements.push('faulty &= survived();');
      return;
    }
    const observed = this.observe(citation);
    const [expected, isFaulty] = this.condition(observed, citation.expected ?? observed.right);
    const show = observed.text ? `see_text(@, ${observed.text.actual}` : `see_number(@, ${observed.number}`;
    statements.push(
      `faulty &= ${show.replace('@', () => `${cString(observed.what)},\n      ${cString(expected)}`)},\n      ${isFaulty});`,
    );
  }

  private observe(citation: Citation): Observed {
    this.writer.setUp(citation.step, this.cited);
    const step = this.stepAt(citation.step);
    const observed =
      'ask' in step ? observeQuery(citation, step, this.writer) : observeCall(citation, step, this.writer);
    if (!observed.text) return observed;
    const actual = `value${++this.values}`;
    this.writer.statements.push(`const char *${actual} = ${observed.text.actual};`);
    return { ...observed, text: { ...observed.text, actual } };
  }

  /** What is expected, in words, and the C condition under which the citation holds. */
  private condition(
    observed: Observed,
    expected: Expectation | undefined,
  ): [words: string, isFaulty: string] {
    const { number, text, recorded } = observed;
    const words = (values: Value[]): string =>
      values.map((value) => this.words(observed, value)).join(' or ');
    const isAmong = (values: Value[]): string =>
      values
        .map((value) =>
          text
            ? `!strcmp(${text.actual}, ${cString(text.of(value))})`
            : `(long long)(${number}) == ${this.integer(value)}`,
        )
        .join(' || ');
    if (!expected) return [`with the other observations, not ${words([recorded])}`, isAmong([recorded])];
    if ('oneOf' in expected) return [words(expected.oneOf), `!(${isAmong(expected.oneOf)})`];
    if ('noneOf' in expected) return [`not ${words(expected.noneOf)}`, isAmong(expected.noneOf)];
    if ('atLeast' in expected)
      return [`at least ${expected.atLeast}`, `(long double)${number} < ${expected.atLeast}`];
    if ('atMost' in expected)
      return [`at most ${expected.atMost}`, `(long double)${number} > ${expected.atMost}`];
    if ('multipleOf' in expected)
      return [`a multiple of ${expected.multipleOf}`, `${number} % ${expected.multipleOf} != 0`];
    const other = this.observe(expected.other);
    const isText = text && other.text && ['==', '!='].includes(expected.relation);
    const [left, right] = isText
      ? [`strcmp(${text.actual}, ${other.text?.actual})`, '0']
      : [number, other.number];
    this.writer.statements.push(`see_number(${cString(other.what)}, "see below", ${other.number}, 0);`);
    return [`${expected.relation} ${other.what}`, `!(${left} ${expected.relation} ${right})`];
  }

  private words({ text }: Observed, value: Value): string {
    const constant = typeof value === 'string' ? findConstant(value) : undefined;
    if (text) return constant === undefined ? text.of(value) || 'nothing' : `${text.of(value)} (${value})`;
    return constant === undefined ? String(value) : `${constant} (${value})`;
  }

  private integer(value: Value): string {
    const text = String(value).replace(/^error /, '');
    return /^-?\d+$/.test(text) ? text : this.writer.constant(text);
  }
}
