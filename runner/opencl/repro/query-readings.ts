/** Observes how an info query answers: its status, its size, and what it does to the buffer. */
import { answeringCall } from '../answers.ts';
import { statusName } from '../catalogue/c-types.ts';
import { findQuery } from '../catalogue/queries.ts';
import { OpenclFeatures } from '../features.ts';
import { CALL_SHAPES, SHORT_CALLS, type CallName } from '../query-calls.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord } from '../../report/model.ts';
import { readConcurrently } from './concurrent.ts';
import { plainType } from './declarations.ts';
import type { Question } from './question.ts';
import { joined, words, type Condition, type Reading } from './reading.ts';
import { askScalar, isScalar } from './value-readings.ts';
import { watch } from './watch.ts';

const dueStatus = (shape: CallName): string =>
  SHORT_CALLS.includes(shape) ? 'CL_INVALID_VALUE' : 'CL_SUCCESS';

function equalTo(actual: string, size: string): Condition {
  return {
    holds: `${actual} == ${size}`,
    words: /^\d+$/.test(size) ? words(size) : { format: '%zu', args: [size] },
  };
}

function counted(question: Question, what: string, expression: string, due = '0'): Reading {
  return { what, expression, type: question.listing.typeNamed('size_t'), due: equalTo(expression, due) };
}

function readStatus(
  question: Question,
  shape: CallName,
  { expected }: Citation,
  record: DeviceRecord,
): Reading {
  const { step, listing, type } = question;
  const isPlain = step.ask === 'value';
  const size = step.calls?.['size-only']?.size ?? type.size;
  const call =
    isPlain && shape === 'exact' && isScalar(question) && size === type.size
      ? askScalar(question)[1]
      : question.ask(shape, { mayFail: isPlain }).call;
  const expression = listing.declare('cl_int', 'status', call);
  const status = step.calls?.[shape]?.status;
  const due = dueStatus(shape);
  return {
    what: `The status of ${question.describe(isPlain ? undefined : shape)}`,
    expression,
    type: listing.typeNamed('cl_status'),
    recorded: status === undefined ? record.errors[step.query] : statusName(status),
    ...(!isPlain && !expected && status && { due: { holds: `${expression} == ${due}`, words: words(due) } }),
  };
}

function readSize(question: Question, shape: CallName, { expected }: Citation): Reading {
  const { step, listing, type } = question;
  const recorded = step.calls?.[shape]?.size;
  const [wanted] = expected && 'oneOf' in expected && expected.oneOf.length === 1 ? expected.oneOf : [];
  let expression: string;
  if (shape === 'size-only' && recorded !== undefined) expression = question.size();
  else {
    const asked = question.ask(shape);
    listing.add(`CHECK(${asked.call});`);
    expression = asked.reported;
  }
  const what =
    shape === 'size-only' ? `The size of ${question.name}` : `The size from ${question.describe(shape)}`;
  const reading = { what, expression, type: listing.typeNamed('size_t'), recorded };
  if (wanted === undefined) return reading;
  if (shape !== 'size-only' && step.ask === 'protocol')
    return { ...reading, due: equalTo(expression, question.size()) };
  const followsAbi = ['size_t', 'intptr_t', 'void *'].includes(plainType(type.element));
  if (wanted !== type.size || !isScalar(question) || !followsAbi) return reading;
  return { ...reading, due: equalTo(expression, `sizeof(${listing.declarations.typeName(type.element)})`) };
}

/** Whether the query is sure to be a valid one, so that a refusal is no right answer. */
function mustBeAnswered({ step }: Question, key: string, record: DeviceRecord): boolean {
  if (step.ask !== 'value') return true;
  const query = key === `${record.kind}/${step.query}` && findQuery(step.query);
  return Boolean(query && new OpenclFeatures(record).holds(query.when));
}

function readSurvival(question: Question, shape: CallName, isValid: boolean): Reading {
  const { listing, step } = question;
  // The check's buffer ends near a fence, where a long overrun crashes. The first call with a buffer meets that.
  const { call, overrun } = question.ask(shape, { mayFail: !isValid, isGuarded: shape === 'exact' });
  const what = question.describe(shape);
  watch(listing, what, step.death);
  const expression = listing.declare('cl_int', 'status', call);
  return {
    what,
    expression,
    type: listing.typeNamed('cl_status'),
    isPrinted: true,
    due: { holds: overrun ? `!${overrun}` : '1', words: joined([]) },
    proviso: isValid ? `${expression} == ${dueStatus(shape)}` : undefined,
  };
}

/** Makes a call that must succeed, and gives its buffer, with the padding cleared. */
function answerOf(question: Question, shape: CallName): string {
  const { call, buffer } = question.ask(shape, { isGuarded: true });
  question.listing.add(`CHECK(${call});`);
  question.clearPadding(buffer);
  return buffer;
}

function countBytes(question: Question, name: string, condition: string): string {
  const count = question.listing.declare('size_t', name, '0');
  question.listing.add(`for (size_t i = 0; i < ${question.size()}; i++) ${count} += ${condition};`);
  return count;
}

export function readQuery(question: Question, citation: Citation, record: DeviceRecord): Reading {
  const { listing, step } = question;
  const name = citation.call ?? answeringCall(step);
  const isConcurrent =
    name.startsWith('thread-') || (step.ask === 'concurrently' && citation.facet === 'survival');
  if (isConcurrent) return readConcurrently(question);
  if (!Object.hasOwn(CALL_SHAPES, name)) throw new UserError(`the report cites an unknown call, ${name}`);
  const shape = name as CallName;
  const call = question.describe(shape);
  switch (citation.facet) {
    case 'survival':
      return readSurvival(question, shape, mustBeAnswered(question, citation.step, record));
    case 'size':
      return readSize(question, shape, citation);
    case 'guard': {
      const asked = question.ask(shape, { isGuarded: true });
      const status = listing.declare('cl_int', 'status', asked.call);
      const outside = listing.declare('size_t', 'outside', asked.overrun);
      const proviso = `${status} == ${dueStatus(shape)}`;
      return { ...counted(question, `Bytes outside the buffer that ${call} wrote`, outside), proviso };
    }
    case 'written': {
      const kept = (['exact', 'no-size-pointer'] as const).map(
        (one) => `${answerOf(question, one)}[i] == 0x${CALL_SHAPES[one].fill.toString(16).toUpperCase()}`,
      );
      return counted(
        question,
        `Bytes that ${call} left unwritten`,
        countBytes(question, 'unwritten', kept.join(' && ')),
      );
    }
    case 'terminator': {
      const [answer, size] = [answerOf(question, shape), question.size()];
      const length = listing.declare('size_t', 'length', '0');
      listing.add(`while (${length} < ${size} && ${answer}[${length}]) ${length}++;`);
      return counted(question, `Characters before the first NUL of ${question.name}`, length, `${size} - 1`);
    }
    case 'bytes': {
      const answers = [answerOf(question, 'exact'), answerOf(question, shape)];
      const differing = countBytes(
        question,
        'differing',
        answers.map((answer) => `${answer}[i]`).join(' != '),
      );
      return counted(question, `Bytes in which ${call} differs from the usual call`, differing);
    }
    default:
      return readStatus(question, shape, citation, record);
  }
}
