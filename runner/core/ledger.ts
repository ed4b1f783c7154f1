/** The steps of one platform or device, by key, with what is known of each. */

/** What the core must know of a backend's steps. */
export interface StepRules<Step> {
  /** The same for two steps that reach the driver alike, in this release and in every later one. */
  keyOf(step: Step): string;
  /** The keys of the steps that must have run just before. */
  prerequisitesOf(step: Step): string[];
  /** One step that does for two with the same key. */
  join?(first: Step, second: Step): Step;
}

/** The keys of a step's recipe in the order of their calls, less those in `done`, to which they are added. */
export function recipeFor(
  key: string,
  prerequisitesAt: (key: string) => string[],
  done = new Set<string>(),
): string[] {
  const recipe: string[] = [];
  const visit = (current: string): void => {
    if (done.has(current)) return;
    done.add(current);
    prerequisitesAt(current).forEach(visit);
    recipe.push(current);
  };
  visit(key);
  return recipe;
}

export class Ledger<Step extends object = object, Outcome extends object = object> {
  /** Whether something has asked a replay for a step that was not captured. */
  hasGaps = false;
  private readonly steps = new Map<string, Step>();
  private readonly prerequisites = new Map<string, string[]>();
  private readonly awaited = new Map<
    string,
    { evidence: Promise<Step & Outcome>; resolve(evidence: Step & Outcome): void }
  >();
  private readonly reserved = new Set<string>();

  /** Without `request` the ledger is a replay: it knows only the evidence that it is given. */
  constructor(
    private readonly rules: StepRules<Step>,
    readonly evidence: Record<string, unknown>,
    private readonly request?: (key: string) => void,
  ) {}

  define(step: Step): string {
    const key = this.rules.keyOf(step);
    // A replay has the step in its evidence already.
    if (this.isReplay && key in this.evidence) return key;
    const earlier = this.steps.get(key);
    this.steps.set(key, earlier ? (this.rules.join?.(earlier, step) ?? earlier) : step);
    return key;
  }

  readonly step = (key: string): Step => {
    const step = this.steps.get(key) ?? this.recorded(key);
    if (!step) throw new TypeError(`${key} belongs to another device`);
    return step;
  };

  readonly prerequisitesAt = (key: string): string[] => {
    if (!this.prerequisites.has(key)) this.prerequisites.set(key, this.rules.prerequisitesOf(this.step(key)));
    return this.prerequisites.get(key) as string[];
  };

  recorded(key: string): (Step & Outcome) | undefined {
    return this.evidence[key] as (Step & Outcome) | undefined;
  }

  /**
   * Gives a step's evidence, after having it carried out if the driver is there. For a step that was not captured
   * the promise never settles, so that no suite can catch it and go on: the runner ends the check that waits.
   */
  observe(key: string): (Step & Outcome) | Promise<Step & Outcome> {
    const known = this.recorded(key) ?? this.awaited.get(key)?.evidence;
    if (known) return known;
    let resolve: (evidence: Step & Outcome) => void = () => undefined;
    const evidence = new Promise<Step & Outcome>((settle) => (resolve = settle));
    if (this.request) {
      this.awaited.set(key, { evidence, resolve });
      this.request(key);
    } else this.hasGaps = true;
    return evidence;
  }

  get isReplay(): boolean {
    return !this.request;
  }

  get isAwaiting(): boolean {
    return this.awaited.size > 0;
  }

  /** Settles once every step that has been asked for so far has its outcome. */
  async drained(): Promise<void> {
    await Promise.all([...this.awaited.values()].map(({ evidence }) => evidence));
  }

  isSettled(key: string): boolean {
    return key in this.evidence || this.reserved.has(key);
  }

  /** Keeps a step's first outcome; a restarted probe repeats steps only to rebuild its objects. */
  settle(key: string, outcome: Outcome): boolean {
    if (this.isSettled(key)) return false;
    const evidence = (this.evidence[key] = { ...this.step(key), ...outcome });
    this.awaited.get(key)?.resolve(evidence);
    this.awaited.delete(key);
    return true;
  }

  settleLater(key: string, outcome: Promise<Outcome>): void {
    this.reserved.add(key);
    void outcome.then((known) => this.reserved.delete(key) && this.settle(key, known));
  }
}
