/** How a case ends, other than by passing. */
import { messageOf, UserError } from '../errors.ts';
import { MalformedTest } from '../lit/malformed.ts';
import type { Citation, Result, Status } from '../report/model.ts';

export type Finding = Pick<Result, 'status' | 'message' | 'citations' | 'output' | 'actual'>;

/** Something that a verdict can rest on. */
export interface Citable {
  readonly citations: Citation[];
}

export class Verdict extends Error {
  constructor(
    readonly status: Status,
    message: string,
    readonly citations: Citation[] = [],
  ) {
    super(message);
  }
}

export function citationsOf(sources: Citable[]): Citation[] {
  return sources.flatMap(({ citations }) => citations);
}

/** Ends the case: the specification says *must*. */
export function fail(message: string, ...evidence: Citable[]): never {
  throw new Verdict('FAIL', message, citationsOf(evidence));
}

/** Ends the case: what was seen is disputed, only advised against, or merely odd. */
export function warn(message: string, ...evidence: Citable[]): never {
  throw new Verdict('WARN', message, citationsOf(evidence));
}

/** Ends the case: it does not apply, or its evidence was not recorded. */
export function unsupported(reason: string): never {
  throw new Verdict('UNSUPPORTED', reason);
}

/** Ends the case: it applies, and could not be carried out. */
export function unresolved(reason: string): never {
  throw new Verdict('UNRESOLVED', reason);
}

const MISTAKES_IN_A_TEST = [TypeError, ReferenceError, RangeError, SyntaxError, UserError, MalformedTest];

export function findingOf(error: unknown): Finding {
  const message = messageOf(error);
  if (error instanceof Verdict) {
    return {
      status: error.status,
      message,
      ...(error.citations.length > 0 && { citations: error.citations }),
    };
  }
  return {
    status: MISTAKES_IN_A_TEST.some((type) => error instanceof type) ? 'UNRESOLVED' : 'FAIL',
    message,
  };
}

/** Runs a judgement whose failure is only a warning. */
export async function advise(judge: () => unknown): Promise<void> {
  try {
    await judge();
  } catch (error) {
    const { status, message = '', citations } = findingOf(error);
    throw status === 'FAIL' ? new Verdict('WARN', message, citations) : error;
  }
}

const WORST_FIRST: Status[] = ['CRASH', 'TIMEOUT', 'FAIL', 'UNRESOLVED', 'WARN', 'PASS', 'UNSUPPORTED'];

/** Judges every item at once, and ends with the worst verdict: UNSUPPORTED only if no item could be judged. */
export async function forEvery<T>(items: Iterable<T>, judge: (item: T) => unknown): Promise<void> {
  const endings = await Promise.allSettled([...items].map(async (item) => judge(item)));
  const rank = (ending: PromiseSettledResult<unknown>): number =>
    WORST_FIRST.indexOf(ending.status === 'fulfilled' ? 'PASS' : findingOf(ending.reason).status);
  const [worst] = endings.sort((a, b) => rank(a) - rank(b));
  if (!worst) unsupported('there is nothing to check');
  if (worst.status === 'rejected') throw worst.reason;
}
