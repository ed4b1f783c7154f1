/** Where a call that others need fails and has a fallback, plans those others again on the fallback. */
import type { OpenclLedger } from '../keys.ts';
import { blocksOthers } from '../recipe.ts';

export class Fallbacks {
  /** By a call's key: plans its fallback, and gives that one's key. */
  readonly offered = new Map<string, () => string>();
  /** By a call's key: the call that later steps use in its place. */
  readonly taken = new Map<string, string>();
  /** By a call's key: ends a check that it has blocked with an error, and says more than the error would. */
  readonly explanations = new Map<string, () => Promise<void>>();
  private readonly plans = new Map<string, Promise<string>>();

  constructor(private readonly ledger: OpenclLedger) {}

  /** The key of a step that could not go ahead, once it has been planned on the fallbacks that work. */
  replanned(key: string): Promise<string> {
    const plan = async (): Promise<string> => {
      await Promise.all(this.ledger.prerequisitesAt(key).map((needed) => this.choose(needed)));
      const step = JSON.stringify(this.ledger.step(key));
      return this.ledger.define(JSON.parse(step, (_, value) => this.taken.get(value) ?? value));
    };
    if (!this.plans.has(key)) this.plans.set(key, plan());
    return this.plans.get(key) as Promise<string>;
  }

  private async choose(key: string): Promise<void> {
    const own = await this.replanned(key);
    const fallback = this.offered.get(key);
    const other = fallback && (await this.fails(own)) && (await this.replanned(fallback()));
    const chosen = other && !(await this.fails(other)) ? other : own;
    if (chosen !== key) this.taken.set(key, chosen);
  }

  private async fails(key: string): Promise<boolean> {
    return blocksOthers(this.ledger.step(key), await this.ledger.observe(key));
  }
}

const byLedger = new WeakMap<OpenclLedger, Fallbacks>();

export function fallbacksOf(ledger: OpenclLedger): Fallbacks {
  if (!byLedger.has(ledger)) byLedger.set(ledger, new Fallbacks(ledger));
  return byLedger.get(ledger) as Fallbacks;
}
