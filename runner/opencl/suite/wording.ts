/** Helpers for the words of messages and rules. */
import { Verdict } from '../../core/suite/verdict.ts';
import type { Citation } from '../../report/model.ts';

export { allOf } from '../../report/wording/conditions.ts';

export const inBytes = (count: number | string): string => (count === 1 ? '1 byte' : `${count} bytes`);

/** Throws an error again. If it tells of a fault, it gets another message, and its citations name `object`. */
export function reword(error: unknown, change: (message: string) => string, object?: string): never {
  if (!(error instanceof Verdict) || error.status === 'UNSUPPORTED') throw error;
  const placed = ([first, ...rest]: Citation[]): Citation[] => (first ? [{ object, ...first }, ...rest] : []);
  const [citations = [], ...further] = [error.citations, ...error.further].map((cited) =>
    object ? placed(cited) : cited,
  );
  throw new Verdict(error.status, change(error.message), citations, further);
}

/** Runs a judgement whose message then starts with the object in plain words, such as "on a sub-device: ". */
export async function about<T>(object: string | undefined, judge: () => T): Promise<Awaited<T>> {
  try {
    return await judge();
  } catch (error) {
    return reword(error, (message) => (object ? `on ${object}: ${message}` : message), object);
  }
}
