/** Observes the value that an info query answers. */
import { readAnswer } from '../answers.ts';
import type { CType } from '../catalogue/c-types.ts';
import { findQuery } from '../catalogue/queries.ts';
import { prerequisitesOf } from '../recipe.ts';
import type { DeviceRecord, Value } from '../../report/model.ts';
import { isBytes, isCharArray, isPointer } from './forms.ts';
import type { Question } from './question.ts';
import type { Reading } from './reading.ts';

const OF_WIDTH: Record<number, string> = { 4: 'cl_uint', 8: 'cl_ulong' };

export function isScalar({ type }: Question): boolean {
  return !type.isArray && !isCharArray(type.element) && type.element.form !== 'struct';
}

function variableName({ name }: Question): string {
  return name.startsWith('0x') ? 'value' : name.replace(/^CL_DEVICE_(?=\w+_)/, '');
}

function unlikelyValue(type: CType): string {
  if (isPointer(type)) return '(void *)-1';
  return type.name === 'size_t' ? '-1' : `0x${'A5'.repeat(type.width)}`;
}

/** Gives a variable for the answer, and the call that fills it. */
export function askScalar(
  question: Question,
  { showsUnwritten = false } = {},
): [variable: string, call: string] {
  const { listing, type, step } = question;
  const size = Number(step.calls?.['size-only']?.size ?? type.size);
  // An answer of the wrong size is another fault, which must not get in the way.
  const needsOtherWidth =
    size > type.element.width || (size < type.element.width && listing.abi.byteOrder === 'big');
  const other = needsOtherWidth ? OF_WIDTH[size] : undefined;
  const element = other ? listing.typeNamed(other) : type.element;
  const zero = isPointer(element) ? 'NULL' : '0';
  const initial = showsUnwritten && size === element.width ? unlikelyValue(element) : zero;
  const variable = listing.declare(listing.declarations.typeName(element), variableName(question), initial);
  return [variable, question.call(`sizeof ${variable}`, `&${variable}`, 'NULL')];
}

/** What the check saw, unless it was a machine's identifier or a private path. */
function asRecorded(
  { step, listing }: Question,
  record: DeviceRecord,
): Pick<Reading, 'recorded' | 'recordedBytes'> {
  if (record.digested?.includes(step.query)) return {};
  if (!step.calls) return { recorded: record.values[step.query] };
  const answer = readAnswer(step, step.type, listing.abi);
  if (!('value' in answer) || (typeof answer.value === 'string' && answer.value.includes('***/'))) return {};
  const { bytes = '', symbols } = step.calls.exact ?? {};
  return { recorded: answer.value, recordedBytes: symbols ? undefined : Buffer.from(bytes, 'hex') };
}

/** An object's answer with no name or no sense may come from memory that the driver never set. */
function looksUninitialised({ step, type }: Question, recorded: Value | undefined): boolean {
  const isOfObject = prerequisitesOf(step).length > 0;
  return (
    isOfObject &&
    type.element.form !== 'text' &&
    /0x|unknown-address|\d{8}/.test(JSON.stringify(recorded ?? 0))
  );
}

/** `zeroMayPass` says that an unwritten answer could be taken for the right one. */
export function readValue(question: Question, record: DeviceRecord, zeroMayPass: boolean): Reading {
  const { listing, step } = question;
  const { element, isArray } = question.type;
  const isDigested = record.digested?.includes(step.query);
  const known = { what: question.describe(), type: element, isDigested, ...asRecorded(question, record) };
  if (looksUninitialised(question, known.recorded)) listing.poisonsHeap = true;
  if (isScalar(question)) {
    const [expression, call] = askScalar(question, {
      showsUnwritten: zeroMayPass || known.recordedBytes?.includes(0xa5),
    });
    listing.add(`CHECK(${call});`);
    return { ...known, expression };
  }
  const size = question.size();
  const type = listing.declarations.typeName(element);
  const pointer = type.endsWith('*') ? `${type}*` : `${type} *`;
  const expression = listing.declare(pointer, variableName(question), `filled(${size})`);
  listing.add(`if (${size} > 0) CHECK(${question.call(size, expression, 'NULL')});`);
  if (element.form === 'text' || element.form === 'name')
    return { ...known, expression, gaps: ` \t\n${findQuery(step.query)?.separator?.trim() ?? ''}` };
  // A part of an element counts as one, so that a list of the wrong size never passes.
  const elements = `(${size} + sizeof(${type}) - 1) / sizeof(${type})`;
  const count = isBytes(element) ? size : listing.declare('size_t', 'count', elements);
  return {
    ...known,
    expression,
    count,
    isSingle: !isArray,
    clearPadding: () => question.clearPadding(expression),
  };
}
