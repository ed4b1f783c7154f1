/** The parameter that holds an implementation to one revision of SYCL 2020. */
import { UserError } from '../../errors.ts';

export const REVISION_PARAM = 'sycl-revision';
export const REVISIONS = ['11', '12'];

/** The revision of SYCL 2020 that the parameter names. Undefined stands for any of them. */
export function revisionOf(text = 'any'): number | undefined {
  if (text === 'any') return undefined;
  if (REVISIONS.includes(text)) return Number(text);
  throw new UserError(`--param ${REVISION_PARAM}=${text}: choose from any, ${REVISIONS.join(', ')}`);
}
