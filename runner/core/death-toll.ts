/** Remembers what ended a driver's probes, and decides what is no longer worth asking. */
import type { Death, Unanswered } from './evidence.ts';
import { recipeFor, type Ledger } from './ledger.ts';
import type { Job, StepTraits } from './probe-session.ts';

/** After this many deaths with no answer between them, the driver must show that it still works. */
const MOST_DEATHS_IN_A_ROW = 6;
/** One query or call is tried on more of a device's objects until it has ended this many probes. */
const MOST_DEATHS_OF_A_CULPRIT: Record<Death['cause'], number> = { crash: 12, killed: 2, timeout: 2 };
/** These only keep a run on a hopeless device from taking hours. */
const MOST_DEATHS_OF_A_DEVICE: Record<Death['cause'], number> = { crash: 600, killed: 40, timeout: 40 };

type Fatality = { key: string; culprit: string; death: Death };

export class DeathToll<Step extends object> {
  private readonly fatalities = new Map<Ledger<Step>, Fatality[]>();
  /** The steps whose recipes have been found free of obstacles since the last death. */
  private readonly cleared = new Map<Ledger<Step>, Set<string>>();
  private inARow = 0;
  private knownGood?: Job<Step>;
  private givenUp?: string;

  constructor(private readonly traits: StepTraits<Step>) {}

  /** A step that once had an answer, when it is time to ask it again. */
  get signOfLife(): Job<Step> | undefined {
    return this.inARow >= MOST_DEATHS_IN_A_ROW && !this.givenUp ? this.knownGood : undefined;
  }

  noteAnswer(job: Job<Step>): void {
    this.knownGood ??= job;
    this.inARow = 0;
  }

  noteDeath(death: Death, job: Job<Step> | undefined): void {
    this.cleared.clear();
    const own = (job && this.fatalities.get(job.ledger)) ?? [];
    if (job) {
      const culprit = String(this.traits.culpritOf(job.ledger.step(job.key)));
      this.fatalities.set(job.ledger, [...own, { key: job.key, culprit, death }]);
    }
    const isLifeless = ++this.inARow > MOST_DEATHS_IN_A_ROW && (!job || this.knownGood);
    const alike = own.filter((earlier) => earlier.death.cause === death.cause);
    if (isLifeless || alike.length >= MOST_DEATHS_OF_A_DEVICE[death.cause])
      this.givenUp ??= `the driver's process died too often, last with ${death.detail}`;
  }

  outcomeWithoutAsking({ ledger, key }: Job<Step>): Unanswered | undefined {
    if (this.givenUp) return { abandoned: this.givenUp };
    const fatalities = this.fatalities.get(ledger);
    if (!fatalities) return undefined;
    const cleared = this.cleared.get(ledger) ?? new Set();
    this.cleared.set(ledger, cleared);
    const recipe = recipeFor(key, ledger.prerequisitesAt, cleared);
    const outcome = this.obstacleIn(recipe, ledger, fatalities);
    if (outcome) for (const needed of recipe) cleared.delete(needed);
    return outcome;
  }

  private obstacleIn(recipe: string[], ledger: Ledger<Step>, fatalities: Fatality[]): Unanswered | undefined {
    const fatal = fatalities.find((fatality) => recipe.includes(fatality.key));
    if (fatal) {
      const evidence: Unanswered | undefined = ledger.recorded(fatal.key);
      if (!evidence || evidence.death) return { blockedBy: fatal.key };
      const [name] = this.traits.culpritOf(ledger.step(fatal.key));
      return {
        abandoned: `${name} returned once, but ended the process with ${fatal.death.detail} when it was made again`,
      };
    }
    for (const culprit of recipe.map((needed) => this.traits.culpritOf(ledger.step(needed)))) {
      const alike = fatalities.filter((earlier) => earlier.culprit === String(culprit));
      const last = alike.at(-1)?.death;
      if (last && alike.length >= MOST_DEATHS_OF_A_CULPRIT[last.cause])
        return {
          abandoned: `${culprit[0]} had already ended ${alike.length} processes, last with ${last.detail}`,
        };
    }
    return undefined;
  }
}
