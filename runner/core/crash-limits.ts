/** Remembers what ended a driver's probes, and decides what is no longer worth asking. */
import type { Death, Unanswered } from './evidence.ts';
import { recipeFor, type Ledger } from './ledger.ts';
import type { Job, StepTraits } from './probe-session.ts';

/** After this many deaths with no answer between them, the driver must show that it still works. */
const MOST_DEATHS_IN_A_ROW = 6;
/** One query or call is tried until it has ended this many probes, and one that crashes also with each new value. */
const MOST_DEATHS_OF_A_CALL: Record<Death['cause'], number> = { crash: 12, killed: 2, timeout: 2 };
/** These only keep a run on a hopeless device from taking hours. */
const MOST_DEATHS_OF_A_DEVICE: Record<Death['cause'], number> = { crash: 600, killed: 40, timeout: 40 };

type FatalStep = { key: string; crashKey: string; death: Death };

export class CrashLimits<Step extends object> {
  private readonly fatalSteps = new Map<Ledger<Step>, FatalStep[]>();
  /** The steps whose recipes have been found free of obstacles since the last death. */
  private readonly cleared = new Map<Ledger<Step>, Set<string>>();
  private inARow = 0;
  private knownGood?: Job<Step>;
  private givenUp?: string;

  constructor(private readonly traits: StepTraits<Step>) {}

  /** A step that once had an answer, when it is time to ask it again. */
  get healthCheck(): Job<Step> | undefined {
    return this.inARow >= MOST_DEATHS_IN_A_ROW && !this.givenUp ? this.knownGood : undefined;
  }

  noteAnswer(job: Job<Step>): void {
    this.knownGood ??= job;
    this.inARow = 0;
  }

  noteDeath(death: Death, job: Job<Step> | undefined): void {
    this.cleared.clear();
    const own = (job && this.fatalSteps.get(job.ledger)) ?? [];
    if (job) {
      const crashKey = String(this.traits.crashKeyOf(job.ledger.step(job.key)));
      this.fatalSteps.set(job.ledger, [...own, { key: job.key, crashKey, death }]);
    }
    const isLifeless = ++this.inARow > MOST_DEATHS_IN_A_ROW && (!job || this.knownGood);
    const alike = own.filter((earlier) => earlier.death.cause === death.cause);
    if (isLifeless || alike.length >= MOST_DEATHS_OF_A_DEVICE[death.cause])
      this.givenUp ??= `the driver's process died too often, last with ${death.detail}`;
  }

  outcomeWithoutAsking({ ledger, key }: Job<Step>): Unanswered | undefined {
    if (this.givenUp) return { abandoned: this.givenUp };
    const fatalSteps = this.fatalSteps.get(ledger);
    if (!fatalSteps) return undefined;
    const cleared = this.cleared.get(ledger) ?? new Set();
    this.cleared.set(ledger, cleared);
    const recipe = recipeFor(key, ledger.prerequisitesAt, cleared);
    const outcome = this.obstacleIn(recipe, ledger, fatalSteps);
    if (outcome) for (const needed of recipe) cleared.delete(needed);
    return outcome;
  }

  private obstacleIn(
    recipe: string[],
    ledger: Ledger<Step>,
    fatalSteps: FatalStep[],
  ): Unanswered | undefined {
    const fatal = fatalSteps.find((step) => recipe.includes(step.key));
    if (fatal) {
      const evidence: Unanswered | undefined = ledger.recorded(fatal.key);
      if (!evidence || evidence.death) return { blockedBy: fatal.key };
      const [name] = this.traits.crashKeyOf(ledger.step(fatal.key));
      return {
        abandoned: `${name} returned once, but ended the process with ${fatal.death.detail} when it was made again`,
      };
    }
    for (const key of recipe) {
      const crashKey = this.traits.crashKeyOf(ledger.step(key));
      const alike = fatalSteps.filter((earlier) => earlier.crashKey === String(crashKey));
      const last = alike.at(-1);
      if (!last || alike.length < MOST_DEATHS_OF_A_CALL[last.death.cause]) continue;
      const tried = new Set(alike.flatMap((earlier) => this.valuesOf(earlier.key, ledger)));
      if (last.death.cause !== 'crash' || this.valuesOf(key, ledger).every((value) => tried.has(value)))
        return {
          abandoned: `${crashKey[0]} had already ended ${alike.length} processes, last with ${last.death.detail}`,
          blockedBy: last.key,
        };
    }
    return undefined;
  }

  /** The value of each of a step's dimensions, and the calls that bring about the state in which it is made. */
  private valuesOf(key: string, ledger: Ledger<Step>): string[] {
    const own = this.traits.dimensionsOf(ledger.step(key)).map((value, dimension) => `${dimension} ${value}`);
    const swept = recipeFor(key, ledger.prerequisitesAt).flatMap(
      (one) => this.traits.caseOf?.(ledger.step(one)) ?? [],
    );
    // No two cases of a sweep share an object, so its own dimensions stand for it.
    if (swept.length > 0) return [...swept, ...own.slice(1)];
    return [
      ...own,
      ...ledger
        .prerequisitesAt(key)
        .map((earlier) => `after ${this.traits.crashKeyOf(ledger.step(earlier))}`),
    ];
  }
}
