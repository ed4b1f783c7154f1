/** Gets a step's evidence, or ends the case with the reason why there is none to judge. */
import { statusName } from '../../catalogue/c-types.ts';
import type { Ledger } from '../../backends/opencl/ledger.ts';
import { ANSWER_LIMIT_BYTES } from '../../backends/opencl/query-calls.ts';
import type { Evidence } from '../../backends/opencl/recipe.ts';
import type { Citation } from '../../report/model.ts';
import { Fact } from '../fact.ts';
import { unresolved, unsupported, Verdict } from '../verdict.ts';
import { describeStep } from '../../backends/opencl/describe.ts';

const LACK_OF_RESOURCES = [
  'CL_OUT_OF_RESOURCES',
  'CL_OUT_OF_HOST_MEMORY',
  'CL_MEM_OBJECT_ALLOCATION_FAILURE',
];

export function statusFact(call: string, status: string, citation: Omit<Citation, 'facet'>): Fact<string> {
  const isInconclusive = LACK_OF_RESOURCES.includes(status);
  return new Fact(`the status of ${call}`, status, [{ ...citation, facet: 'status' }], { isInconclusive });
}

function whyItBlocks(evidence: Evidence | undefined, ledger: Ledger): string {
  if (evidence?.blockedBy) return whyItBlocks(ledger.recorded(evidence.blockedBy), ledger);
  if (!evidence || evidence.death) return 'an earlier call did not return';
  if (evidence.missing) return `the driver has no ${evidence.call}`;
  return `${describeStep(evidence)} gave ${evidence.status ? statusName(evidence.status) : 'NULL'}`;
}

/** The evidence of a call that returned. */
export function judgeable(evidence: Evidence | undefined, key: string, ledger: Ledger): Evidence {
  if (!evidence) unsupported('not captured');
  const { death, blockedBy, abandoned, missing, tooLarge, calls } = evidence;
  if (abandoned) unresolved(abandoned);
  if (blockedBy) unresolved(`could not be set up: ${whyItBlocks(evidence, ledger)}`);
  if (missing)
    throw new Verdict('FAIL', `the driver has no ${evidence.call}`, [{ step: key, facet: 'survival' }]);
  if (tooLarge) {
    const size = calls?.['size-only']?.size;
    unresolved(
      `${describeStep(evidence)} reports ${size} bytes; infocheck reads at most ${ANSWER_LIMIT_BYTES}`,
    );
  }
  if (!death) return evidence;
  const call = describeStep(evidence, death.call, death.dataSize);
  if (death.cause === 'killed') unresolved(`could not test ${call}: ${death.detail}`);
  if (death.unconfirmed) {
    unresolved(`the process ended with ${death.detail} in ${call}, but not when that was repeated alone`);
  }
  const citations: Citation[] = [{ step: key, call: death.call, facet: 'survival' }];
  if (death.cause === 'timeout') throw new Verdict('TIMEOUT', `${call} hung: ${death.detail}`, citations);
  throw new Verdict('CRASH', `${call} ended the process with ${death.detail}; it must return`, citations);
}

export async function observe(ledger: Ledger, key: string): Promise<Evidence> {
  return judgeable(await ledger.observe(key), key, ledger);
}
