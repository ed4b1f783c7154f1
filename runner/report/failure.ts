/** A failure as data, apart from its wording and from measured values. */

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

/** A situation that the evidence shows by itself. */
export const NULL_HANDLE = 'a NULL handle';

export interface Failure {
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
  /** The object that was asked, in words, where the check failed on no other. */
  object?: string;
  /** What the check calls this bug, where the rest would mislead. */
  title?: string;
}
