/** The steps of one platform or device, keyed by content, with what is known of each. */
import { hash as digestOf } from 'node:crypto';
import { isReference, prerequisitesOf, symbolOf, type Evidence, type Outcome, type Step } from './recipe.ts';

const HASH_DIGITS = 10;

const HASH = new RegExp(`-[\\da-f]{${HASH_DIGITS}}\\b`);

/** A key or symbol as a message shows it. */
export function withoutHash(symbol: string): string {
  return symbol.replace(HASH, '');
}

function keyOf(step: Step): string {
  const hash = (): string => digestOf('sha1', JSON.stringify(step)).slice(0, HASH_DIGITS);
  if (!('ask' in step)) return `${step.name ?? step.call}-${hash()}`;
  const [owner = null] = step.args;
  const aspect = step.ask === 'value' ? '' : `/${step.ask}`;
  const key = `${isReference(owner) ? symbolOf(owner) : 'NULL'}/${step.query}${aspect}`;
  // A catalogued query's name settles the rest of a plain step, and thousands of those need no hash.
  const isPlain = step.args.length === 2 && !step.after && step.query.startsWith('CL_');
  return isPlain ? key : `${key}-${hash()}`;
}

export class Ledger {
  private readonly steps = new Map<string, Step>();
  private readonly awaited = new Map<
    string,
    { evidence: Promise<Evidence>; resolve(evidence: Evidence): void }
  >();
  private readonly lanes = new Map<string, string | undefined>();
  private readonly reserved = new Set<string>();

  /** Without `request` the ledger is a replay: it knows only the evidence that it is given. */
  constructor(
    readonly evidence: Record<string, unknown>,
    private readonly request?: (ledger: Ledger, key: string) => void,
  ) {}

  define(step: Step): string {
    const key = keyOf(step);
    this.steps.set(key, step);
    return key;
  }

  readonly step = (key: string): Step => {
    const step = this.steps.get(key) ?? this.recorded(key);
    if (!step) throw new TypeError(`${key} belongs to another device`);
    return step;
  };

  /** A step's own lane, or else that of its first prerequisite with one. */
  readonly laneOf = (key: string): string | undefined => {
    if (!this.lanes.has(key)) {
      const step = this.step(key);
      this.lanes.set(
        key,
        ('lane' in step && step.lane) || prerequisitesOf(step).map(this.laneOf).find(Boolean),
      );
    }
    return this.lanes.get(key);
  };

  recorded(key: string): Evidence | undefined {
    return this.evidence[key] as Evidence | undefined;
  }

  /** Gives a step's evidence, after having it carried out if the driver is there. */
  observe(key: string): Evidence | undefined | Promise<Evidence> {
    const known = this.recorded(key) ?? this.awaited.get(key)?.evidence;
    if (known || !this.request) return known;
    let resolve: (evidence: Evidence) => void = () => undefined;
    const evidence = new Promise<Evidence>((settle) => (resolve = settle));
    this.awaited.set(key, { evidence, resolve });
    this.request(this, key);
    return evidence;
  }

  get isAwaiting(): boolean {
    return this.awaited.size > 0;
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
