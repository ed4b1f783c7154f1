/** How a check, or one of its cases, ends other than by passing. */
import { messageOf } from '../../errors.ts';
import type { Citation, Reason, Status } from '../../report/model.ts';
import { WORST_FIRST } from '../../report/status.ts';
import { placeOf } from './place.ts';

/** How one case ended. */
export interface Ending {
  /** The values of its dimensions, such as `sub-buffer` and `one-short`. None where the check has one case. */
  case: string[];
  status: Status;
  message?: string;
  citations?: Citation[];
  /** Of UNSUPPORTED. */
  reason?: Reason;
  /** Of a case that is not claimed: the feature expression that does not hold. */
  needs?: string;
  /** Of a blocked case: the ids of the checks that report the failure which it waits on. */
  blockers?: string[];
  /** It met evidence that a replay lacks. */
  isNotCaptured?: boolean;
  departure?: Departure;
  /** The features that its object needs, beside those of the check's rule. */
  when?: string;
}

/** How a generated case differs from the plain one. */
export interface Departure {
  /** Its rows that are not plain, and its operations. */
  rows: string[];
  /** The dimensions of those rows, and the kind of its last operation. */
  trigger: string[];
}

/** Something that a verdict can rest on. */
export interface Citable {
  readonly citations: Citation[];
}

const REASONS: (Reason | undefined)[] = ['impossible', 'blocked', 'left-out', 'unclaimed'];

/** The first of the worst endings. It gives the check its status and its message. */
export function worstOf(endings: Ending[]): Ending {
  const rank = ({ status, reason }: Ending): number =>
    WORST_FIRST.indexOf(status) + REASONS.indexOf(reason) / 8;
  return endings.reduce((worst, one) => (rank(one) < rank(worst) ? one : worst));
}

export class Verdict extends Error {
  readonly status: Status;
  readonly citations: Citation[];

  /** Of all the cases that it speaks for, those that passed included. */
  constructor(readonly endings: Ending[]) {
    // Nothing shows a verdict's stack, and a run has hundreds of them.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(worstOf(endings).message);
    Error.stackTraceLimit = stackTraceLimit;
    ({ status: this.status, citations: this.citations = [] } = worstOf(endings));
  }
}

export function end(ending: Omit<Ending, 'case'>): never {
  throw new Verdict([{ case: [], ...ending }]);
}

export function citationsOf(sources: Citable[]): Citation[] {
  return sources.flatMap(({ citations }) => citations);
}

/** Ends the case: the specification says *must*. */
export function fail(message: string, ...evidence: Citable[]): never {
  end({ status: 'FAIL', message, citations: citationsOf(evidence) });
}

/** Ends the case: what was seen is disputed, only advised against, or merely odd. */
export function warn(message: string, ...evidence: Citable[]): never {
  end({ status: 'WARN', message, citations: citationsOf(evidence) });
}

/** Ends the case: it applies, and could not be carried out. */
export function unresolved(message: string, ...evidence: Citable[]): never {
  end({ status: 'UNRESOLVED', message, citations: citationsOf(evidence) });
}

/** Ends the case: the device does not claim what it is about. */
export function unsupported(message: string): never {
  end({ status: 'UNSUPPORTED', reason: 'unclaimed', message });
}

/** Ends the case: the user left it out, or this host is too small or too busy for it. */
export function untested(message: string): never {
  end({ status: 'UNSUPPORTED', reason: 'left-out', message });
}

/** Ends the case: it needs a call whose failure the checks with these ids report. They are run whatever the filter. */
export function blocked(message: string, ...blockers: [string, ...string[]]): never {
  if (blockers.length === 0)
    throw new TypeError('blocked() needs the id of the check that reports the failure');
  end({ status: 'UNSUPPORTED', reason: 'blocked', message, blockers });
}

export function uncaptured(what: string): Omit<Ending, 'case'> {
  return {
    status: 'UNSUPPORTED',
    reason: 'left-out',
    message: `${what} was not captured`,
    isNotCaptured: true,
  };
}

export function notCaptured(what = 'its evidence'): never {
  end(uncaptured(what));
}

/** Whatever is no verdict and no failed assertion is a mistake in the test, and says nothing of the driver. */
export function isMistake(error: unknown): boolean {
  return !(error instanceof Verdict) && (error as Error | undefined)?.name !== 'AssertionError';
}

/** For `catch`, where another check reports the verdict. */
export function ignoreVerdict(error: unknown): undefined {
  if (isMistake(error)) throw error;
}

/** `declaration` places a mistake whose own stack does not reach the suite file. */
export function endingsOf(error: unknown, declaration?: Error): Ending[] {
  if (error instanceof Verdict) return error.endings;
  const message = messageOf(error);
  if (!isMistake(error)) return [{ case: [], status: 'FAIL', message }];
  const place = placeOf(error) ?? placeOf(declaration);
  return [{ case: [], status: 'UNRESOLVED', message: place ? `${place}: ${message}` : message }];
}
