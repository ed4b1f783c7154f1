/** Gets a step's evidence, or ends the case with the reason why there is none to judge. */
import { statusName } from '../catalogue/c-types.ts';
import type { OpenclLedger } from '../keys.ts';
import { ANSWER_LIMIT_BYTES } from '../query-calls.ts';
import type { Evidence } from '../recipe.ts';
import type { Citation } from '../../report/model.ts';
import { Fact } from '../../core/suite/fact.ts';
import { died } from '../../core/suite/survival.ts';
import { unresolved, Verdict } from '../../core/suite/verdict.ts';
import { describeStep } from '../describe.ts';
import { fallbacksOf } from './fallbacks.ts';

const LACK_OF_RESOURCES = [
  'CL_OUT_OF_RESOURCES',
  'CL_OUT_OF_HOST_MEMORY',
  'CL_MEM_OBJECT_ALLOCATION_FAILURE',
];

export function statusFact(call: string, status: string, citation: Omit<Citation, 'facet'>): Fact<string> {
  const isInconclusive = LACK_OF_RESOURCES.includes(status);
  return new Fact(`the status of ${call}`, status, [{ ...citation, facet: 'status' }], { isInconclusive });
}

/** Cites the step that first failed, so that all which it blocks can be told as one bug. */
function blocked(key: string, ledger: OpenclLedger): Verdict {
  const evidence = ledger.recorded(key);
  if (evidence?.blockedBy) return blocked(evidence.blockedBy, ledger);
  if (evidence?.abandoned)
    return new Verdict('UNRESOLVED', `could not be set up: ${evidence.abandoned}`, [
      { step: key, facet: 'survival' },
    ]);
  const call = describeStep(ledger.step(key));
  const hasReturned = evidence && !evidence.death && !evidence.missing;
  const answer = evidence?.status ? statusName(evidence.status) : 'NULL';
  const reason = evidence?.missing
    ? `the driver has no ${evidence.call}`
    : `${call} ${hasReturned ? `gave ${answer}` : 'did not return'}`;
  return new Verdict('UNRESOLVED', `could not be set up: ${reason}`, [
    { step: key, facet: hasReturned ? 'status' : 'survival' },
  ]);
}

/** The evidence of a call that returned. */
export function judgeable(evidence: Evidence, key: string, ledger: OpenclLedger): Evidence {
  const { death, blockedBy, abandoned, missing, tooLarge, calls } = evidence;
  if (abandoned) unresolved(abandoned, { citations: [{ step: key, facet: 'survival' }] });
  if (blockedBy) throw blocked(blockedBy, ledger);
  if (missing)
    throw new Verdict('FAIL', `the driver has no ${evidence.call}`, [{ step: key, facet: 'survival' }]);
  if (tooLarge) {
    const size = calls?.['size-only']?.size;
    unresolved(
      `${describeStep(evidence)} reports ${size} bytes; infocheck reads at most ${ANSWER_LIMIT_BYTES}`,
    );
  }
  if (death) died(death, key, describeStep(evidence, death.call, death.dataSize));
  return evidence;
}

/** Gives the key under which a step was carried out, and its evidence. */
export async function observe(ledger: OpenclLedger, planned: string): Promise<[string, Evidence]> {
  const [key, evidence] = await fallbacksOf(ledger).observe(planned);
  return [key, judgeable(evidence, key, ledger)];
}
