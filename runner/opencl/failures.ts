/** Reads, from the evidence that a verdict cites, what kind of fault it is. */
import type { Failure, Fault } from '../report/failure.ts';
import type { Citation } from '../report/model.ts';
import { answeringCall } from './answers.ts';
import { statusName } from './catalogue/c-types.ts';
import type { Evidence } from './recipe.ts';

const BY_FACET: Record<Exclude<Citation['facet'], 'survival' | 'status'>, Fault> = {
  size: 'wrong-size',
  value: 'wrong-value',
  guard: 'overrun',
  written: 'unwritten',
  terminator: 'unterminated',
  bytes: 'unsteady',
};

function statusFault({ expected }: Citation, error: string | undefined): Fault {
  if (!error) return expected ? 'accepted' : 'wrong-value';
  const isInvalidCall = expected && 'oneOf' in expected && !expected.oneOf.includes('CL_SUCCESS');
  return isInvalidCall ? 'wrong-error' : 'refused';
}

/** `listedError` is the record's own word on the query, which is all that a dump has. */
export function failureIn(citation: Citation, evidence: Evidence, listedError?: string): Failure {
  const { facet, call = '' } = citation;
  const isQuery = 'ask' in evidence;
  const isPlainCall = call === 'exact' || call === (facet === 'size' ? 'size-only' : answeringCall(evidence));
  // Which of several threads met the fault is a matter of chance.
  const shape = isPlainCall ? undefined : call.replace(/^thread-\d+$/, 'concurrent');
  const place = { call: evidence.call, ...(isQuery && { query: evidence.query, ...(shape && { shape }) }) };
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
