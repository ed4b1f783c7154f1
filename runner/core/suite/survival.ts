/** The verdicts on a probe that died, which are the same for every backend. */
import { START_UP_KEY, type Citation } from '../../report/model.ts';
import type { Death } from '../evidence.ts';
import { end, unresolved } from './verdict.ts';

const STATUS_BY_CAUSE = { crash: 'CRASH', timeout: 'TIMEOUT', killed: 'UNRESOLVED' } as const;

/** Ends the check: the probe died in the step with this key. `call` describes that step. */
export function died(death: Death, key: string, call: string): never {
  const { cause, detail, unconfirmed } = death;
  if (cause === 'killed') unresolved(`could not test ${call}: ${detail}`);
  if (unconfirmed)
    unresolved(`the process ended with ${detail} in ${call}, but not when that was repeated alone`);
  const citations: Citation[] = [{ step: key, call: death.call, facet: 'survival' }];
  const how = cause === 'timeout' ? `hung: ${detail}` : `ended the process with ${detail}; it must return`;
  end({ status: STATUS_BY_CAUSE[cause], message: `${call} ${how}`, citations });
}

/** Ends the check if the subject's driver did not load, or died while it started. */
export function expectStarted({
  startFailure,
  startUp,
}: {
  startFailure?: string;
  startUp: { death?: Death };
}): void {
  const status = STATUS_BY_CAUSE[startUp.death?.cause ?? 'killed'];
  if (startFailure)
    end({ status, message: startFailure, citations: [{ step: START_UP_KEY, facet: 'survival' }] });
}
