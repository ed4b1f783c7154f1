/** A failing or warning result, read for what grouping needs. */
import { withOthers } from '../citation.ts';
import { diagnosisKey, type Diagnosis, type Failure } from '../failure.ts';
import { failsTheRun, type Citation, type DeviceRecord, type Report, type Result } from '../model.ts';
import { groupBy, ownStatus } from '../results.ts';
import { ownField } from '../values.ts';
import { deathBehind, type DeathNote } from './death.ts';
import type { Severity } from './model.ts';

export interface Symptom extends Diagnosis {
  result: Result;
  /** Its id without the names of queries and extensions, which the checks of one table share. */
  family: string;
  /** The stem of the extension or feature that its id ends with. */
  feature?: string;
  /** The query or SYCL descriptor that the call asked. */
  answer?: string;
  /** That answer is a list of names, each of which can be wrong by itself. */
  isList: boolean;
  /** The answers that it rests on, lists apart. Any of them may be the wrong one. */
  suspects: string[];
  /** The observation that shows it. */
  citation?: Citation;
  death?: DeathNote;
  /** What sets it off: some dimensions of a sweep, or the line at which the driver said that it died. */
  trigger?: string;
  /** The C type of the answer. */
  type?: string;
}

const NAME = /^(CL_|cl_|__)\w+$/;
const FEATURE = /\/((?:cl_|__opencl_c_)\w+)$/;
const SOURCE_LINE = /[\w-]+\.(?:c|cc|cpp|h|hpp|rs):\d+/;
const WORDS_OF_A_FEATURE = 4;
const LACK_OF_RESOURCES = /OUT_OF_|ALLOCATION_FAILURE|memory_allocation/;

/** The calls that one mistake spoils together have one description. */
const SHAPES: Record<string, string | undefined> = {
  'size-only': undefined,
  'no-size-pointer': 'a NULL size pointer',
  'one-larger': 'a buffer that is larger than the answer',
  'much-larger': 'a buffer that is larger than the answer',
  'size-only-small': 'a NULL buffer with a size other than 0',
  'size-only-large': 'a NULL buffer with a size other than 0',
  'no-outputs': 'a NULL buffer with a NULL size pointer',
  'one-short': 'a buffer that is too short',
  half: 'a buffer that is too short',
  empty: 'a buffer that is too short',
  'empty-answer': 'a buffer of size 0 for an empty answer',
  concurrent: 'calls from several threads at once',
};

export function shapeInWords({ shape, fault }: Diagnosis): string | undefined {
  // Which two calls happen to differ says nothing of the cause.
  if (fault === 'unsteady' && shape !== 'concurrent') return undefined;
  return shape && ownField(SHAPES, shape);
}

export function isSymptom(result: Result): boolean {
  return failsTheRun(result.status) || result.status === 'WARN' || result.status === 'XFAIL';
}

/** The first words of an extension's or feature's name, which its close relatives share. */
export function stemOf(name: string | undefined): string | undefined {
  return name
    ?.match(/_*[^_]+/g)
    ?.slice(0, WORDS_OF_A_FEATURE)
    .join('');
}

/** A name that is called is a function's. */
function descriptorIn(text = ''): string | undefined {
  return /\b\w+::\w+\b(?!(<[\w, ]*>)?\()/.exec(text)?.[0];
}

function aspectIn(step: string): string | undefined {
  const [, aspect] = /^device\/has\((\w+)\)$/.exec(step) ?? [];
  return aspect && `has(aspect::${aspect})`;
}

function isListQuery(name: string | undefined, { queries }: Report): boolean {
  const { separator, better, type } = ownField(queries, name ?? '') ?? {};
  return Boolean(separator) || (better === 'more' && Boolean(type?.endsWith('[]')));
}

function answersCitedBy({ citations = [] }: Result): string[] {
  return citations
    .flatMap(withOthers)
    .filter(({ facet }) => facet === 'value')
    .flatMap(({ step }) => /\/(CL_\w+)/.exec(step)?.[1] ?? aspectIn(step) ?? descriptorIn(step) ?? []);
}

/** A result once for each thing that its cases show, as if the check had shown no other. */
export function partsOf(result: Result): Result[] {
  const { failures = [], status: overall } = result;
  const plain = new Set(failures.filter(({ shape }) => !shape).map(diagnosisKey));
  const thingOf = (failure: Failure): string => {
    // The shape of a call is not to blame where the plain call fails alike.
    const shapeless = diagnosisKey({ ...failure, shape: undefined });
    return `${plain.has(shapeless) ? shapeless : diagnosisKey(failure)} ${failure.trigger}`;
  };
  const groups = [...groupBy(failures, (failure) => `${thingOf(failure)} ${failure.known}`).values()];
  if (groups.length < 2 || overall === 'XPASS' || overall === 'UNSUPPORTED') return [result];
  return groups.map((own) => {
    const [first] = own as [Failure];
    const { status, message = result.message, citations = result.citations } = first;
    const isExpected = status !== 'WARN' && (first.known || overall === 'XFAIL');
    const lead = failures.find((other) => thingOf(other) === thingOf(first));
    return {
      ...result,
      ...(isExpected ? { status: 'XFAIL', actual: status } : { status, actual: undefined }),
      message,
      citations,
      calls: lead === failures[0] ? result.calls : lead?.calls,
      failures: own,
    };
  });
}

export function symptomOf(result: Result, record: DeviceRecord | undefined, report: Report): Symptom {
  const [own = { fault: 'assertion' } as Failure, ...others] = result.failures ?? [];
  // The object is worth naming where it sets the fault off, or where the check failed so on no other.
  const isToBlame = own.trigger || (own.trigger === '' && !own.query);
  const first =
    isToBlame || others.every(({ object }) => object === own.object) ? own : { ...own, object: undefined };
  const death = deathBehind(result, record);
  // A function that is not there is missing whatever it was to be asked.
  const isMissing = (first.cause ?? first.fault) === 'missing';
  const failure = isMissing ? { ...first, query: undefined, shape: undefined, situation: undefined } : first;
  const answer = failure.query ?? descriptorIn(failure.call);
  return {
    ...failure,
    result,
    family: result.id
      .split('/')
      .map((part) => (NAME.test(part) ? '*' : part))
      .join('/'),
    feature: stemOf(FEATURE.exec(result.id)?.[1]),
    answer,
    isList: isListQuery(answer, report),
    suspects: [...new Set(answersCitedBy(result))].filter((name) => !isListQuery(name, report)),
    citation: result.citations?.[0],
    death,
    trigger: SOURCE_LINE.exec(death?.lastWords ?? '')?.[0] ?? (isMissing ? undefined : own.trigger),
    type: ownField(report.queries, answer ?? '')?.type,
  };
}

export const isSourceLine = (trigger: string): boolean => SOURCE_LINE.test(trigger);

export function isBlocked({ result }: Symptom): boolean {
  return ownStatus(result) === 'UNRESOLVED';
}

/** A check that could not be carried out, and has no failed call to show for it. */
export function isUnexplained(symptom: Symptom): boolean {
  return isBlocked(symptom) && (!symptom.call || symptom.cause === 'assertion');
}

/** The one status that the check expected. */
export function dueError({ citation }: Symptom): string | undefined {
  const { expected } = citation ?? {};
  return expected && 'oneOf' in expected && expected.oneOf.length === 1
    ? String(expected.oneOf[0])
    : undefined;
}

export function isInvalidCall({ fault }: Symptom): boolean {
  return fault === 'accepted' || fault === 'wrong-error';
}

/** Whether the query itself is what the check tries, and not only a means to try a function. */
export function isAboutAnswer({ answer, situation, result }: Symptom): boolean {
  return answer !== undefined && (!situation || result.id.includes(answer));
}

/** Whether the driver did not return from the call. */
export function isDeath(symptom: Symptom): boolean {
  const status = ownStatus(symptom.result);
  if (isBlocked(symptom)) return symptom.cause === 'crash' || symptom.cause === 'hang';
  return status === 'CRASH' || status === 'TIMEOUT';
}

export function severityOf(symptom: Symptom): Severity {
  const { result, fault, error = '', title, feature } = symptom;
  if (result.status === 'XPASS' || ownStatus(result) === 'WARN') return 'warning';
  if (isDeath(symptom) || fault === 'overrun') return 'crash';
  if (isBlocked(symptom) && (isUnexplained(symptom) || LACK_OF_RESOURCES.test(error))) return 'warning';
  // A call that only tests a claim is no invalid call, whatever its status.
  return isInvalidCall(symptom) && !title && !feature ? 'wrong-error' : 'wrong-answer';
}
