/** Gets a step's evidence, or ends the check with the reason why there is none to judge. */
import type { Death } from '../../core/evidence.ts';
import { recipeFor } from '../../core/ledger.ts';
import { ANY_ABI, answerType, statusName } from '../catalogue/c-types.ts';
import type { OpenclLedger } from '../keys.ts';
import { ANSWER_LIMIT_BYTES } from '../query-calls.ts';
import type { CallStep, Evidence } from '../recipe.ts';
import type { Citation } from '../../report/model.ts';
import { Fact } from '../../core/suite/fact.ts';
import { refuseUnknownName } from '../../core/suite/names.ts';
import { died } from '../../core/suite/survival.ts';
import {
  blocked,
  fail,
  isMistake,
  unresolved,
  untested,
  warn,
  type Verdict,
} from '../../core/suite/verdict.ts';
import { describeStep } from '../describe.ts';
import { fallbacksOf } from './fallbacks.ts';

const LACK_OF_RESOURCES = [
  'CL_OUT_OF_RESOURCES',
  'CL_OUT_OF_HOST_MEMORY',
  'CL_MEM_OBJECT_ALLOCATION_FAILURE',
];

/** Takes a status's name or number, and gives its name. */
export function checkedStatus(status: unknown): string {
  if (typeof status === 'number') return statusName(status);
  if (status === 'CL_SUCCESS' || /^error -?\d+$/.test(String(status))) return status as string;
  refuseUnknownName('status', status, [...answerType('cl_status', ANY_ABI).element.members.values()]);
  return status as string;
}

export function statusFact(
  call: { description: string },
  status: string,
  citation: Omit<Citation, 'facet'>,
): Fact<string> {
  const isInconclusive = LACK_OF_RESOURCES.includes(status);
  return new Fact(() => `the status of ${call.description}`, status, [{ ...citation, facet: 'status' }], {
    isInconclusive,
    decodeExpected: checkedStatus,
  });
}

/** Ends the check if the probe died in this step with the callback of an earlier one running, or due to. */
function diedWithCallback(death: Death, key: string, ledger: OpenclLedger): void {
  const steps = recipeFor(key, ledger.prerequisitesAt).map((one) => ledger.step(one) as CallStep);
  const given = steps.findLast(({ callback }) => callback);
  if (!given?.callback) return;
  const step = ledger.step(key) as CallStep;
  const callback = step === given ? 'its callback' : `the callback of ${given.call}`;
  const asking = given.callback.length > 0 ? ', which asks queries,' : '';
  const call = `${step.call === 'awaitCallback' ? '' : `${describeStep(step)}, with `}${callback}${asking}`;
  if (death.cause !== 'timeout' || death.callback !== 'moved') died({ ...death, call: undefined }, key, call);
  const doubt = 'infocheck runs the callback on another thread than the driver chose, which may be the cause';
  warn(`${call} hung: ${death.detail}; ${doubt}`, { citations: [{ step: key, facet: 'survival' }] });
}

function needsExported({ call, notExported }: Evidence): void {
  if (notExported) untested(`the OpenCL library lacks ${call}, so the driver cannot be asked for it`);
}

/** Cites the step that first failed, so that all which it blocks can be told as one bug. */
function endAsBlocked(key: string, ledger: OpenclLedger): never {
  const evidence = ledger.recorded(key);
  if (evidence?.blockedBy) return endAsBlocked(evidence.blockedBy, ledger);
  if (evidence) needsExported(evidence);
  if (evidence?.death?.callback) diedWithCallback(evidence.death, key, ledger);
  if (evidence?.abandoned)
    return unresolved(`could not be set up: ${evidence.abandoned}`, {
      citations: [{ step: key, facet: 'survival' }],
    });
  const call = describeStep(ledger.step(key));
  const hasReturned = evidence && !evidence.death && !evidence.missing;
  const answer = evidence?.status ? statusName(evidence.status) : 'NULL';
  const reason = evidence?.missing
    ? `the driver has no ${evidence.call}`
    : `${call} ${hasReturned ? `gave ${answer}` : 'did not return'}`;
  return unresolved(`could not be set up: ${reason}`, {
    citations: [{ step: key, facet: hasReturned ? 'status' : 'survival' }],
  });
}

/** The evidence of a call that returned. */
export function judgeable(evidence: Evidence, key: string, ledger: OpenclLedger): Evidence {
  const { death, blockedBy, abandoned, missing, tooLarge, calls } = evidence;
  if (abandoned) unresolved(abandoned, { citations: [{ step: blockedBy ?? key, facet: 'survival' }] });
  if (blockedBy) endAsBlocked(blockedBy, ledger);
  needsExported(evidence);
  if (missing) fail(`the driver has no ${evidence.call}`, { citations: [{ step: key, facet: 'survival' }] });
  if (tooLarge) {
    const size = calls?.['size-only']?.size;
    unresolved(
      `${describeStep(evidence)} reports ${size} bytes; infocheck reads at most ${ANSWER_LIMIT_BYTES}`,
    );
  }
  if (death?.callback) diedWithCallback(death, key, ledger);
  if (death) died(death, key, describeStep(evidence, death.call, death.dataSize));
  return evidence;
}

/** Gives `read` the key under which a step was carried out, and its evidence. */
export async function observe<T>(
  ledger: OpenclLedger,
  planned: string,
  read: (key: string, evidence: Evidence) => T,
): Promise<T> {
  const first = await ledger.observe(planned);
  if (!first.blockedBy && !first.abandoned) return read(planned, judgeable(first, planned, ledger));
  const key = await fallbacksOf(ledger).replanned(planned);
  const evidence = await ledger.observe(key);
  // A crash is known as such only once it has been repeated alone.
  for (let { blockedBy } = evidence; blockedBy && (!ledger.isReplay || ledger.recorded(blockedBy));) {
    const blocker = await ledger.observe(blockedBy);
    if (blocker.status) await fallbacksOf(ledger).explanations.get(blockedBy)?.();
    ({ blockedBy } = blocker);
  }
  return read(key, judgeable(evidence, key, ledger));
}

/** Waits for work whose failure the check `blocker` reports. A reason not to judge it stays as it is. */
export function orBlocked<T>(work: Promise<T>, message: string, blocker: string): Promise<T> {
  return work.catch((error: Verdict) => {
    if (isMistake(error) || error.status === 'UNSUPPORTED') throw error;
    return blocked(message, blocker);
  });
}
