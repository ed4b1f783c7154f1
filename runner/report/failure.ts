/** One failing case of a check. */
import type { Citation } from './citation.ts';
import type { Status } from './status.ts';

export const FAULTS = [
  'crash',
  'hang',
  /** It wrote outside the buffer. */
  'overrun',
  /** The function or descriptor does not exist. */
  'missing',
  /** A valid call got an error. */
  'refused',
  /** An invalid call succeeded. */
  'accepted',
  /** An invalid call got another error than the one that is due. */
  'wrong-error',
  'wrong-size',
  'wrong-value',
  /** It left some of the bytes that it reported unwritten. */
  'unwritten',
  /** A string's NUL is not its last byte. */
  'unterminated',
  /** Two calls that must agree gave different bytes. */
  'unsteady',
  /** The check could not be set up, because this earlier call failed. */
  'blocked',
  /** A check failed, and cited no observation that shows how. */
  'assertion',
] as const;
export type Fault = (typeof FAULTS)[number];

/** The faults that lie in the bytes of an answer. */
export const OF_CONTENT = ['wrong-value', 'wrong-size', 'unwritten', 'unterminated', 'unsteady', 'overrun'];

/** A situation that the evidence shows by itself. */
export const NULL_HANDLE = 'a NULL handle';

/** What the evidence shows to be wrong, apart from wording and from measured values. */
export interface Diagnosis {
  fault: Fault;
  /** The function that was called. */
  call?: string;
  query?: string;
  /** Which of a query's calls, such as `one-short`. Absent for the plain call. */
  shape?: string;
  /** The error that the call gave. */
  error?: string;
  /** Of `blocked`: how the earlier call failed. */
  cause?: Fault;
  /** The extension that brings the query, or the missing function. */
  extension?: string;
  /** What is special about the call, in words, such as `a NULL property list`. */
  situation?: string;
  /** The object that was asked, in words. */
  object?: string;
  /** What the check calls this bug, where the rest would mislead. */
  title?: string;
}

export interface Failure extends Diagnosis {
  /** The values of its dimensions, joined by dots, such as `sub-buffer.one-short`. Absent in a check of one case. */
  case?: string;
  status: Status;
  message?: string;
  citations?: Citation[];
  /** Of a generated case: what sets off its simplest like, such as `place+build`. Empty if the plain case fails so. */
  trigger?: string;
  /** Only the first case with each diagnosis and trigger has them. */
  calls?: Exchange[];
  /** The baseline excuses it. */
  known?: boolean;
}

/** Equal for the cases that show one thing. */
export function diagnosisKey({
  status,
  fault,
  call,
  query,
  shape,
  error,
  situation,
  title,
}: Failure): string {
  return [status, fault, call, query, shape, error, situation, title].join('|');
}

export interface Exchange {
  /** Such as `queue = clCreateCommandQueue(context, device, 0)`. */
  call: string;
  /** The name by which messages know the object that it made. */
  makes?: string;
  answer?: string;
}
