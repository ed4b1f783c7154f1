/** Makes the calls behind citations, each once and after all that it needs. */
import { withOthers } from '../../report/citation.ts';
import { queryStep } from '../answers.ts';
import { findQuery } from '../catalogue/queries.ts';
import {
  isReference,
  isRoot,
  prerequisitesOf,
  type CallStep,
  type Evidence,
  type Reference,
} from '../recipe.ts';
import { recipeFor } from '../../core/ledger.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord, Value } from '../../report/model.ts';
import { groupBy } from '../../report/results.ts';
import { ArgumentWriter } from './arguments.ts';
import { existence, ObservedCall } from './call-readings.ts';
import { Callback } from './callbacks.ts';
import { CallWriter } from './calls.ts';
import { limitBehind } from './limits.ts';
import type { Listing } from './listing.ts';
import { readQuery } from './query-readings.ts';
import { Question } from './question.ts';
import type { Reading } from './reading.ts';
import { readValue } from './value-readings.ts';
import { watch } from './watch.ts';

/** A dump has values and no evidence, but the calls behind its values are known. */
function stepIn(record: DeviceRecord, key: string): Evidence {
  const [owner = '', name = ''] = key.split('/');
  const query = isRoot(owner) ? findQuery(name) : undefined;
  const step = record.evidence[key] ?? (query && queryStep(query, 'value', [{ ref: owner }]));
  if (!step) throw new UserError(`the report lacks the evidence ${key}`);
  return step as Evidence;
}

/** Whether an answer that the driver never wrote, and that is still zero, could meet the expectation. */
function zeroMayPass({ expected }: Citation): boolean {
  if (!expected || 'atLeast' in expected || 'includes' in expected) return false;
  if (!('oneOf' in expected)) return true;
  // A symbol, such as `device`, stands for an address that is not NULL.
  const isSymbol = (value: Value): boolean => /^[a-z]/.test(String(value ?? ''));
  return expected.oneOf.some((value) => !Number(value) && !isSymbol(value));
}

export class Observer {
  private readonly calls: CallWriter;
  private readonly cited: Map<string, Citation[]>;
  private readonly made = new Set<string>();
  private readonly observedCalls = new Map<string, ObservedCall>();
  /** By the key of the call that tries each. */
  private readonly limits = new Map<string, Citation>();
  private readonly readings = new Map<Citation, Reading>();

  constructor(
    listing: Listing,
    private readonly record: DeviceRecord,
    cases: Citation[][],
  ) {
    this.cited = groupBy(cases.flat().flatMap(withOthers), ({ step }) => step);
    const seen = new Set<string>();
    const keys = [...this.cited.keys()].flatMap((key) => this.recipe(key, seen));
    const steps = keys
      .map((key) => stepIn(record, key))
      .filter((step, at) => !('ask' in step) || this.cited.has(keys[at] ?? ''));
    this.calls = new CallWriter(listing, new ArgumentWriter(listing, steps));
    for (const citations of cases) {
      const limit = limitBehind(
        citations,
        record,
        listing.abi,
        this.recipe(citations[0]?.step ?? '').map((key) => stepIn(record, key)),
      );
      if (limit) this.limits.set(citations[0]?.step ?? '', limit);
    }
  }

  /** How many steps lead to some citations. What needs fewer comes first, since later calls may change an object. */
  depthOf(citations: Citation[]): number {
    return Math.max(...citations.flatMap(withOthers).map(({ step }) => this.recipe(step).length));
  }

  /** Makes all but the calls that are the case's own, so that like cases can follow each other. */
  prepare(citations: Citation[]): void {
    const keys = this.inOrder(citations);
    for (const key of keys) {
      const recipe = this.recipe(key);
      const isShared =
        (this.cited.get(key)?.length ?? 0) > citations.filter(({ step }) => step === key).length;
      const isOwn = !isShared && (recipe.length === 1 || key === keys.at(-1));
      for (const earlier of isOwn ? recipe.slice(0, -1) : [key]) this.make(earlier);
      const step = stepIn(this.record, key);
      if (!step.missing) this.calls.lookUp(step);
    }
  }

  observe(citations: Citation[]): void {
    for (const key of this.inOrder(citations)) this.make(key);
  }

  readingOf(citation: Citation): Reading {
    return this.readings.get(citation) as Reading;
  }

  /** Whether a call takes its argument from this answer, which may therefore change. */
  isFollowed(citation: Citation): boolean {
    return [...this.limits.values()].includes(citation);
  }

  addressOf(reference: Reference): string {
    if (!isRoot(reference.ref)) this.make(reference.ref);
    return this.calls.args.reference(reference);
  }

  private inOrder(citations: Citation[]): string[] {
    const keys = citations.flatMap(withOthers).map(({ step }) => step);
    return keys.sort((a, b) => this.recipe(a).length - this.recipe(b).length);
  }

  private recipe(key: string, done?: Set<string>): string[] {
    const earlierThan = (step: Evidence): string[] => (step.missing ? [] : prerequisitesOf(step));
    return recipeFor(key, (one) => earlierThan(stepIn(this.record, one)), done);
  }

  private make(last: string): void {
    for (const key of this.recipe(last, this.made)) {
      const step = stepIn(this.record, key);
      const citations = this.cited.get(key) ?? [];
      if ('ask' in step && step.inCallback) this.callbackBehind(step.inCallback.wait).require();
      if ('ask' in step && (citations.length === 0 || step.inCallback)) continue;
      for (const earlier of prerequisitesOf(step)) this.observedCalls.get(earlier)?.require();
      if ('callback' in step) this.writeCallback(key, step);
      if (step.call === 'awaitCallback' || citations.length > 0) this.read(key, step, citations);
      else this.calls.setUp(key, step as CallStep);
    }
  }

  /** `wait` is the key of an `awaitCallback`. */
  private callbackBehind(wait: string): Callback {
    const callback = this.calls.callbacks.get(this.awaitedBy(wait));
    if (!callback) throw new UserError(`the report's evidence ${wait} waits for no callback`);
    return callback;
  }

  private awaitedBy(wait: string): string {
    const [awaited = null] = stepIn(this.record, wait).args;
    return isReference(awaited) ? awaited.ref : '';
  }

  /** It asks the queries that are cited. If none is, any of them may be why it crashes or hangs. */
  private writeCallback(key: string, step: CallStep): void {
    const { listing, args } = this.calls;
    const cited = [...this.cited].map(([own, citations]) => ({
      own,
      citations,
      asked: stepIn(this.record, own),
    }));
    const inside = cited.filter(
      ({ asked }) => 'inCallback' in asked && this.awaitedBy(asked.inCallback?.wait ?? '') === key,
    );
    const death = cited.find(({ own, asked }) => own !== key && asked.death)?.asked.death;
    for (const query of step.callback ?? []) this.calls.lookUp(query);
    const callback = new Callback(listing, step, args, () => {
      for (const { own, asked, citations } of inside) this.read(own, asked, citations);
      for (const query of inside.length > 0 ? [] : (step.callback ?? []))
        listing.add(`${new Question(key, query, this.calls).call('4096', '(cl_ulong[512]){0}', 'NULL')};`);
    });
    this.calls.callbacks.set(key, callback);
    // Which call is in progress when the callback runs is a matter of chance.
    if (death) watch(listing, `The callback of ${step.call}`, death);
  }

  private read(key: string, step: Evidence, citations: Citation[]): void {
    const read = this.readerOf(key, step, citations);
    for (const alike of groupBy(citations, ({ call, facet }) => `${call} ${facet}`).values()) {
      const reading = read(alike[0] as Citation);
      for (const citation of alike) this.readings.set(citation, reading);
    }
  }

  private readerOf(key: string, step: Evidence, citations: Citation[]): (citation: Citation) => Reading {
    if (step.missing) return () => existence(step, this.calls);
    if (step.call === 'awaitCallback') {
      const callback = this.callbackBehind(key);
      callback.wait(step);
      return (citation) => callback.read(citation, step);
    }
    if (!('ask' in step)) {
      const limit = this.limits.get(key);
      if (limit) this.make(limit.step);
      const call = new ObservedCall(key, step, this.calls, limit && this.readingOf(limit));
      this.observedCalls.set(key, call);
      return (citation) => call.read(citation);
    }
    const question = new Question(key, step, this.calls);
    return (citation) =>
      citation.facet === 'value'
        ? readValue(question, this.record, citations.some(zeroMayPass))
        : readQuery(question, citation, this.record);
  }
}
