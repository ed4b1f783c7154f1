/** Remembers what ended a driver's probes, and decides what is no longer worth asking. */
import type { Death } from './evidence.ts';
import { recipeFor } from './ledger.ts';
import type { OpenclLedger as Ledger } from '../opencl/keys.ts';
import type { Job } from './probe-session.ts';
import { type Outcome, type Step } from '../opencl/recipe.ts';

/** After this many different culprits with no answer between them, the driver is given up. */
const MOST_CULPRITS_IN_A_ROW = 6;
const MOST_DEATHS_OF_A_DEVICE = 100;
/** One query or call is tried on more of a device's objects until it has ended this many probes. */
const MOST_DEATHS_BY_CAUSE: Record<Death['cause'], number> = { crash: 12, killed: 2, timeout: 2 };

interface Fatality {
  key: string;
  culprit: string;
  death: Death;
}

function culpritOf(step: Step): string {
  return 'ask' in step ? step.query : step.call;
}

/** A query's value can still be had when the calls of its protocol are fatal. */
function aspectOf(step: Step): string {
  return 'ask' in step ? step.ask : '';
}

export class DeathToll {
  private readonly fatalities = new Map<Ledger, Fatality[]>();
  private readonly inARow = new Set<string | Death>();
  private givenUp?: string;

  noteProgress(): void {
    this.inARow.clear();
  }

  noteDeath(death: Death, job: Job | undefined): void {
    const own = (job && this.fatalities.get(job.ledger)) ?? [];
    const culprit = job && culpritOf(job.ledger.step(job.key));
    if (job && culprit) this.fatalities.set(job.ledger, [...own, { key: job.key, culprit, death }]);
    this.inARow.add(culprit ?? death);
    if (this.inARow.size >= MOST_CULPRITS_IN_A_ROW || own.length >= MOST_DEATHS_OF_A_DEVICE) {
      this.givenUp ??= `the driver's process died too often, last with ${death.detail}`;
    }
  }

  outcomeWithoutAsking({ ledger, key }: Job): Outcome | undefined {
    if (this.givenUp) return { abandoned: this.givenUp };
    const fatalities = this.fatalities.get(ledger);
    if (!fatalities) return undefined;
    const recipe = recipeFor(key, ledger.prerequisitesAt);
    const blockedBy = recipe.find((needed) => fatalities.some((fatality) => fatality.key === needed));
    if (blockedBy) return { blockedBy };
    for (const step of recipe.map(ledger.step)) {
      const alike = fatalities.filter(
        (earlier) =>
          earlier.culprit === culpritOf(step) && aspectOf(ledger.step(earlier.key)) === aspectOf(step),
      );
      const last = alike.at(-1);
      if (last && alike.length >= MOST_DEATHS_BY_CAUSE[last.death.cause]) {
        return {
          abandoned: `${last.culprit} had already ended ${alike.length} processes, last with ${last.death.detail}`,
        };
      }
    }
    return undefined;
  }
}
