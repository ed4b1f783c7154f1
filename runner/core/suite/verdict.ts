/** How a check ends, other than by passing. */
import { messageOf } from '../../errors.ts';
import type { Citation, Result, Status } from '../../report/model.ts';
import { isFault } from '../../report/results.ts';
import { placeOf } from './place.ts';

export interface Conclusion extends Pick<
  Result,
  'status' | 'message' | 'citations' | 'output' | 'actual' | 'link' | 'needs' | 'untested'
> {
  /** The citations of the check's other failures, which its message does not tell of. */
  further?: Citation[][];
  /** The check met evidence that a replay lacks. */
  isNotCaptured?: boolean;
}

/** Something that a verdict can rest on. */
export interface Citable {
  readonly citations: Citation[];
}

export class Verdict extends Error {
  constructor(
    readonly status: Status,
    message: string,
    readonly citations: Citation[] = [],
    readonly further: Citation[][] = [],
  ) {
    // Nothing shows a verdict's stack, and a run has hundreds of them.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

class Untested extends Verdict {
  constructor(reason: string) {
    super('UNSUPPORTED', reason);
  }
}

/** Ends the check: this run does not try it, as for want of a parameter. That says nothing of the driver. */
export function untested(reason: string): never {
  throw new Untested(reason);
}

export class NotCaptured extends Untested {
  constructor(what = 'its evidence') {
    super(`${what} was not captured`);
  }
}

export function notCaptured(what: string): never {
  throw new NotCaptured(what);
}

export function citationsOf(sources: Citable[]): Citation[] {
  return sources.flatMap(({ citations }) => citations);
}

/** Ends the check: the specification says *must*. */
export function fail(message: string, ...evidence: Citable[]): never {
  throw new Verdict('FAIL', message, citationsOf(evidence));
}

/** Ends the check: what was seen is disputed, only advised against, or merely odd. */
export function warn(message: string, ...evidence: Citable[]): never {
  throw new Verdict('WARN', message, citationsOf(evidence));
}

/** Ends the check: it does not apply. */
export function unsupported(reason: string): never {
  throw new Verdict('UNSUPPORTED', reason);
}

/** Ends the check: it applies, and could not be carried out. */
export function unresolved(reason: string, ...evidence: Citable[]): never {
  throw new Verdict('UNRESOLVED', reason, citationsOf(evidence));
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
export function conclusionOf(error: unknown, declaration?: Error): Conclusion {
  const message = messageOf(error);
  if (error instanceof Verdict) {
    return {
      status: error.status,
      message,
      ...(error.citations.length > 0 && { citations: error.citations }),
      ...(error.further.length > 0 && { further: error.further }),
      ...(error instanceof Untested && { untested: true }),
      ...(error instanceof NotCaptured && { isNotCaptured: true }),
    };
  }
  if (!isMistake(error)) return { status: 'FAIL', message };
  const place = placeOf(error) ?? placeOf(declaration);
  return { status: 'UNRESOLVED', message: place ? `${place}: ${message}` : message };
}

/** A function that compares and does not assert could never fail. */
export function refuseFalse(result: unknown): void {
  if (result === false)
    throw new TypeError('the function returned false; to fail, it must call expect() or fail()');
}

/** Gives `recover` what ends a judgement. Most have nothing to wait for, and then this makes no promise either. */
export function catching(judge: () => unknown, recover: (error: unknown) => void): Promise<unknown> | void {
  try {
    const ending = judge() as Partial<PromiseLike<unknown>> | undefined;
    return ending?.then ? Promise.resolve(ending).then(refuseFalse).catch(recover) : refuseFalse(ending);
  } catch (error) {
    return recover(error);
  }
}

/** Runs a judgement whose failure is only a warning, unless `isAdvice` is false. */
export async function advise(judge: () => unknown, isAdvice = true): Promise<void> {
  await catching(judge, (error) => {
    const { status, message = '', citations, further } = conclusionOf(error);
    throw isAdvice && status === 'FAIL' ? new Verdict('WARN', message, citations, further) : error;
  });
}

const WORST_FIRST: Status[] = ['CRASH', 'TIMEOUT', 'FAIL', 'UNRESOLVED', 'WARN', 'PASS', 'UNSUPPORTED'];

/**
 * Judges every item at once, and ends with the worst verdict: UNSUPPORTED only if no item could be judged.
 * If the evidence of one was not captured, the others are not judged without it.
 */
export async function forEvery<T>(items: Iterable<T>, judge: (item: T) => unknown): Promise<void> {
  const errorsByItem: Record<number, unknown> = {};
  const endings = [...items].map((item, at) =>
    catching(
      () => judge(item),
      (error) => (errorsByItem[at] = error),
    ),
  );
  if (endings.length === 0) unsupported('there is nothing to check');
  for (const ending of endings) if (ending) await ending;
  const errors = Object.values(errorsByItem);
  if (errors.length === 0) return;
  const decisive = errors.find(isMistake) ?? errors.find((error) => error instanceof NotCaptured);
  if (decisive) throw decisive;
  const rank = ({ status }: Conclusion): number => WORST_FIRST.indexOf(status);
  const [worst, ...others] = errors.map((error) => conclusionOf(error)).sort((a, b) => rank(a) - rank(b));
  if (!worst || (worst.status === 'UNSUPPORTED' && errors.length < endings.length)) return;
  if (worst.untested) untested(worst.message ?? '');
  const further = [
    ...(worst.further ?? []),
    ...others
      .filter(({ status }) => status === worst.status || isFault(status))
      .flatMap(({ citations = [], further = [] }) => [citations, ...further]),
  ];
  throw new Verdict(worst.status, worst.message ?? '', worst.citations, further);
}
