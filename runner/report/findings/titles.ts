/** The title of a finding, which could head a bug report. It holds no measured value where that can be helped. */
import { NULL_HANDLE } from '../failure.ts';
import { counted, ownStatus } from '../results.ts';
import { blamedIn, FIXED } from './causes.ts';
import {
  dueError,
  isUnexplained,
  isAboutAnswer,
  isBlocked,
  isDeath,
  isInvalidCall,
  shapeInWords,
  type Symptom,
} from './symptoms.ts';

const LONGEST_TITLE = 120;

function distinct(symptoms: Symptom[], read: (symptom: Symptom) => string | undefined): string[] {
  return [...new Set(symptoms.flatMap((symptom) => read(symptom) ?? []))];
}

const checksIn = (symptoms: Symptom[]): number => distinct(symptoms, ({ result }) => result.id).length;

function firstStatement(message = ''): string {
  const [statement = ''] = message.split(/\n| \(from |\. (?=[A-Z])/);
  return statement.length > LONGEST_TITLE
    ? `${statement.slice(0, LONGEST_TITLE).replace(/,?\s\S*$/, '')} ...`
    : statement;
}

function fromMessage({ result: { message, id }, call }: Symptom): string {
  const statement = firstStatement(message);
  // Without a call, the message is a test's own, and may not say what it is about.
  if (!call || !statement) return `${id}: ${statement || 'fails'}`;
  return statement.replace(/^(the|an?|no) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

function wrongAnswer({ call, query, answer, citation, result, suspects }: Symptom): string {
  const { expected } = citation ?? {};
  if (expected && 'other' in expected && /[<>]/.test(expected.relation)) {
    const other = /\/(CL_\w+)/.exec(expected.other.step)?.[1] ?? query;
    if (other !== query)
      return `${answer} is ${expected.relation.startsWith('<') ? 'larger' : 'smaller'} than ${other}`;
  }
  if (expected && 'atLeast' in expected)
    return `${answer} is ${expected.atMost === undefined ? 'too small' : 'out of range'}`;
  if (expected && 'atMost' in expected) return `${answer} is too large`;
  const [other, ...more] = suspects.filter((name) => name !== answer);
  if (query && other && more.length === 0) return `${answer} does not agree with ${other}`;
  const adjective = ownStatus(result) === 'WARN' ? 'questionable' : 'wrong';
  return query ? `${call} gives a ${adjective} ${query}` : `info::${answer} has a ${adjective} value`;
}

/** What the function does wrong. `situation` is what is special about the call. */
function faultInWords(alike: Symptom[], situation: string | undefined): string {
  const [lead] = alike as [Symptom];
  const { fault, cause = fault, error = 'NULL', death } = lead;
  const due = distinct(alike, dueError).length === 1 ? dueError(lead) : undefined;
  const [on, about] = situation ? [` on ${situation}`, ` for ${situation}`] : ['', ''];
  switch (cause) {
    case 'crash':
      return `${death?.detail.startsWith('exit') ? 'ends the process' : 'crashes'}${on}`;
    case 'hang':
      return `hangs${on}`;
    case 'overrun':
      return `writes outside ${situation?.startsWith('a buffer') ? situation : `the buffer${on}`}`;
    case 'missing':
      return 'is missing';
    case 'accepted':
      return situation ? `accepts ${situation}` : `succeeds where it must ${due ? `give ${due}` : 'fail'}`;
    case 'wrong-error':
      return `gives ${error}${due ? ` in place of ${due}` : ''}${about}`;
    case 'wrong-size':
      return `reports the wrong size${about}`;
    case 'unwritten':
      return `leaves part of its answer unwritten${about}`;
    case 'unterminated':
      return `gives a string whose NUL is missing or not last${about}`;
    case 'unsteady':
      return `gives different answers to the same question${about}`;
    case 'wrong-value':
      return `gives a wrong answer${about}`;
    default:
      if (situation && !lead.situation && lead.trigger !== undefined) return `fails with ${error}${about}`;
      return situation
        ? `refuses ${situation}`
        : `${error.includes('::') ? 'throws' : 'fails with'} ${error}`;
  }
}

/** What is special about all of these calls. */
function situationOf(alike: Symptom[]): string | undefined {
  const isAll = (shape: string): boolean => alike.every((one) => one.shape === shape);
  if (isAll('empty')) return 'a buffer of size 0';
  const situations = distinct(alike, (one) => shapeInWords(one) ?? one.situation ?? '');
  if (situations.length !== 1 || !situations[0]) return undefined;
  const isSizeOnly = isAll('size-only') && !alike.some(isDeath) && situations[0] !== NULL_HANDLE;
  return `${situations[0]}${isSizeOnly ? ' when only the size is asked for' : ''}`;
}

/** The one object on which all of these show, or the simplest of those that a sweep made. */
function objectOf(alike: Symptom[]): string | undefined {
  const swept = alike.filter(({ trigger }) => trigger !== undefined);
  if (swept.length > 0) return (swept.find(({ trigger }) => !trigger) ?? swept[0])?.object;
  const [object, other] = distinct(alike, (one) => one.object ?? '');
  return other === undefined && object ? object : undefined;
}

/** The title of symptoms that have one kind of fault, from the calls that show it. */
function fromCalls(alike: Symptom[]): string {
  const [lead] = alike as [Symptom];
  const { fault, call, query, answer, result } = lead;
  const situation = situationOf(alike) ?? (answer && !lead.trigger ? undefined : objectOf(alike));
  const [calls, answers] = [distinct(alike, (one) => one.call), distinct(alike, (one) => one.answer)];
  if (fault === 'missing' && answer) return `The implementation lacks info::${answer}`;
  if (fault === 'missing' && calls.length > 1) return `${call} and other functions are missing`;
  const namesQuery = (one: Symptom): boolean =>
    one.result.id.includes(answer ?? '') || (isAboutAnswer(one) && !one.shape && !isInvalidCall(one));
  const isOfOneQuery = answers.length === 1 && alike.some(namesQuery);
  const several = calls.every((name) => /^clGet\w*Info/.test(name)) ? 'clGet*Info' : `${call}, like others,`;
  const callee =
    calls.length > 1
      ? several
      : query && isOfOneQuery && !situation?.includes(query)
        ? `${call}(${query})`
        : call;
  if (fault === 'refused' && answers.length > 1 && !situation) {
    const [extension, other] = distinct(alike, (one) => one.extension ?? '');
    return `${callee} refuses queries ${extension && other === undefined ? `of ${extension}` : 'that it must answer'}`;
  }
  // With nothing else to tell it from other bugs of the function, the check's id has to.
  const isSpecific = situation || isOfOneQuery || call?.endsWith(')');
  const isVague = !isSpecific && answers.length <= 1 && fault !== 'missing' && !isBlocked(lead);
  const place = alike.length > 1 ? lead.family : result.id;
  const hasOnePlace = distinct(alike, (one) => one.family).length === 1;
  return `${callee} ${faultInWords(alike, situation)}${isVague && hasOnePlace ? `, in ${place}` : ''}`;
}

function statement(group: Symptom[], cause: string): string {
  const [lead] = group as [Symptom];
  const { fault, call, answer, title, feature, result } = lead;
  const blamed = blamedIn(cause, 'answer');
  const isOwnCheck = title
    ? group.every((one) => one.answer === blamed)
    : blamed === answer && lead.suspects.length <= 1;
  if (blamed && !isOwnCheck && distinct(group, (one) => one.title ?? one.family + one.answer).length > 1)
    return `${blamed} contradicts what the driver says or does elsewhere`;
  if (blamedIn(cause, 'feature') && group.length > 1) {
    const names = distinct(group, (one) => one.feature && one.result.id.split('/').at(-1));
    if (group.some((one) => one.fault === 'missing')) return `${names[0]} is listed, but not implemented`;
    return `The driver contradicts itself about whether it has ${names.length > 1 ? `${blamedIn(cause, 'feature')}_*` : names[0]}`;
  }
  if (cause.startsWith('object|') && distinct(group, (one) => one.call + one.fault).length > 1)
    return `Several queries go wrong for ${cause.split('|')[1]}`;
  if (title) return title;
  if (!call || (feature && !isDeath(lead) && fault !== 'missing')) return fromMessage(lead);
  const alike = group.filter((one) => one.fault === fault);
  if (fault !== 'wrong-value' || lead.shape || (!answer && call.endsWith('()'))) return fromCalls(alike);
  if (!answer || (lead.isList && !result.message?.startsWith(call))) return fromMessage(lead);
  const object = objectOf(alike);
  if (object && !blamed && distinct(alike, (one) => one.answer).length > 1)
    return `${call} gives wrong answers for ${object}`;
  const place = object ?? situationOf(alike);
  return `${wrongAnswer(lead)}${place ? ` for ${place}` : ''}`;
}

/** How far the bug reaches, such as `5 queries`. */
function extentOf(group: Symptom[], cause: string): string | undefined {
  const isOfCalls = group.every(
    ({ title, suspects, fault }) => !title && !suspects[0] && fault === group[0]?.fault,
  );
  const [calls, answers] = [distinct(group, (one) => one.call), distinct(group, (one) => one.answer)];
  const checks = checksIn(group) > 1 ? counted(checksIn(group), 'check') : undefined;
  const isOfOneThing = blamedIn(cause, 'answer') ?? blamedIn(cause, 'feature');
  if (isOfOneThing) return checks;
  if (isOfCalls && calls.length > 1)
    return counted(calls.length, calls[0]?.includes('::') ? 'descriptor' : 'function');
  const isOfQueries = group.every(({ result, query }) => query && result.id.includes(query));
  if (isOfQueries && answers.length > 1) return counted(answers.length, 'query', 'queries');
  return checks;
}

/** The first of `group` shows the bug best. */
export function titleOf(group: Symptom[], cause: string): string {
  const [lead] = group as [Symptom];
  const which = checksIn(group) > 1 ? counted(checksIn(group), 'check') : lead.result.id;
  if (cause === FIXED) return `${which} no longer ${checksIn(group) > 1 ? 'fail' : 'fails'}`;
  if (isUnexplained(lead))
    return `${which} could not be carried out: ${firstStatement(lead.result.message) || 'no reason was given'}`;
  const failed = group.filter((one) => !isBlocked(one));
  const blocked = checksIn(group) - checksIn(failed);
  const extent = [extentOf(failed, cause), blocked > 0 && `blocks ${counted(blocked, 'check')}`]
    .filter(Boolean)
    .join('; ');
  return `${statement(failed.length > 0 ? failed : [lead], cause)}${extent && ` (${extent})`}`;
}
