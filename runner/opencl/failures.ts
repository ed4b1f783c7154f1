/** Reads, from the evidence that a verdict cites, what kind of fault it is. */
import { NULL_HANDLE, type Diagnosis, type Fault } from '../report/failure.ts';
import type { Citation } from '../report/model.ts';
import { answeringCall } from './answers.ts';
import { statusName } from './catalogue/c-types.ts';
import { findQuery } from './catalogue/queries.ts';
import { queryAskedBy } from './describe.ts';
import type { Evidence } from './recipe.ts';

const BY_FACET: Record<Exclude<Citation['facet'], 'survival' | 'status'>, Fault> = {
  size: 'wrong-size',
  value: 'wrong-value',
  guard: 'overrun',
  written: 'unwritten',
  terminator: 'unterminated',
  bytes: 'unsteady',
};

/** The first extension that a feature expression names. */
export const extensionIn = (when = ''): string | undefined => /\bcl_\w+/.exec(when)?.[0];

function statusFault({ expected }: Citation, error: string | undefined): Fault {
  if (!error) return expected ? 'accepted' : 'wrong-value';
  const isInvalidCall = expected && 'oneOf' in expected && !expected.oneOf.includes('CL_SUCCESS');
  return isInvalidCall ? 'wrong-error' : 'refused';
}

function shapeOf({ facet, call = '' }: Citation, evidence: Evidence): string | undefined {
  if (!('ask' in evidence)) return undefined;
  const isEmpty = evidence.calls?.['size-only']?.status === 0 && evidence.calls['size-only'].size === 0;
  if (call === 'exact') return isEmpty && facet === 'status' ? 'empty-answer' : undefined;
  if (call === (facet === 'size' ? 'size-only' : answeringCall(evidence))) return undefined;
  // Which of several threads met the fault is a matter of chance.
  return call.replace(/^thread-\d+$/, 'concurrent');
}

/** The function, the query, and what the evidence itself shows to be special about the call. */
function placeOf(citation: Citation, evidence: Evidence): Omit<Diagnosis, 'fault'> {
  const asked = queryAskedBy(evidence);
  const query = asked?.name ?? ('ask' in evidence ? evidence.query : undefined);
  const extension = extensionIn(findQuery(query ?? '')?.when);
  const shape = shapeOf(citation, evidence);
  const isUnknown = 'ask' in evidence && evidence.type === 'unspecified' && !asked?.isOwn;
  const situation = isUnknown
    ? 'a name that is not one of its queries'
    : query && evidence.args[0] === null && NULL_HANDLE;
  return {
    call: evidence.call,
    ...(query && { query }),
    ...(shape && { shape }),
    ...(extension && { extension }),
    ...(situation && { situation }),
  };
}

/** `listedError` is the record's own word on the query, which is all that a dump has. */
export function diagnose(citation: Citation, evidence: Evidence, listedError?: string): Diagnosis {
  const { facet, call = '' } = citation;
  const isQuery = 'ask' in evidence;
  const place = placeOf(citation, evidence);
  // The call was never made, so it shows nothing by itself.
  if (evidence.abandoned) return { fault: 'assertion', ...place };
  if (facet === 'survival') {
    return {
      fault: evidence.missing ? 'missing' : evidence.death?.cause === 'timeout' ? 'hang' : 'crash',
      ...place,
    };
  }
  if (facet !== 'status') return { fault: BY_FACET[facet], ...place };
  const status = isQuery ? evidence.calls?.[call]?.status : evidence.status;
  const error = status ? statusName(status) : status === undefined ? listedError : undefined;
  return { fault: statusFault(citation, error), ...place, ...(error && { error }) };
}
