/** Decides which result ids are run, and gathers their results. */
import { createHash } from 'node:crypto';
import { judgingOf } from '../backends.ts';
import { resultOf, type Judged } from '../core/results.ts';
import { worstOf, type Ending } from '../core/suite/verdict.ts';
import { failsTheRun, type DeviceRecord, type Result, type Selection } from '../report/model.ts';
import { suggestion } from '../suggest.ts';
import type { RecordedResults } from './recorded.ts';

export interface Progress {
  /** Called whenever either count has grown. */
  update(finished: number, total: number): void;
}

/** What the runner knows of a result besides how its cases ended. */
export interface Circumstances extends Pick<Judged, 'subject' | 'rule'> {
  /** The user asked for this check by naming its file or schema. */
  isNamed?: boolean;
  fields?: Partial<Result>;
}

export class Collector {
  /** By record: the ids that a baseline says never to probe, in lower case. */
  readonly skipped = new Map<DeviceRecord, ReadonlySet<string>>();
  readonly problems = new Set<string>();
  /** How many ids the filters let through, in any shard. */
  matched = 0;
  private readonly admitted = new Map<DeviceRecord, Map<string, Result | undefined>>();
  private readonly conditions = new Map<DeviceRecord, string[]>();
  private readonly offered = new Set<string>();
  private readonly filter?: RegExp;
  private readonly filterOut?: RegExp;
  private finished = 0;
  private total = 0;

  /** With `listOnly`, every id is noted and none is run. */
  constructor(
    private readonly selection: Selection,
    private readonly recorded: RecordedResults,
    private readonly progress?: Progress,
    private readonly listOnly = false,
  ) {
    [this.filter, this.filterOut] = [selection.filter, selection.filterOut].map((pattern) =>
      pattern === undefined ? undefined : new RegExp(pattern, 'i'),
    );
  }

  /** Whether every check of a file is run. */
  get isWhole(): boolean {
    return !this.filter && !this.filterOut && !this.selection.shard;
  }

  /** Whether the test is to be run. If so, its conclusion must follow. */
  admit(record: DeviceRecord, id: string, { always = false, isBlocker = false } = {}): boolean {
    this.offered.add(id);
    const matches = this.filter?.test(id) !== false && !this.filterOut?.test(id);
    if (!matches && !always && !isBlocker) return false;
    if (matches) this.matched++;
    if (!this.isInShard(id) && !isBlocker) return false;
    const ids = this.admitted.get(record) ?? new Map();
    this.admitted.set(record, ids);
    if (ids.has(id)) {
      this.problems.add(
        `two tests have the id ${id}; retitle one, or give its suite a "name" in lit.cfg.json`,
      );
      return false;
    }
    ids.set(id, undefined);
    this.total++;
    if (!this.skipped.get(record)?.has(id.toLowerCase())) return !this.listOnly;
    this.add(record, id, [
      { case: [], status: 'UNSUPPORTED', reason: 'left-out', message: 'the baseline says to skip it' },
    ]);
    return false;
  }

  add(
    record: DeviceRecord,
    id: string,
    endings: Ending[],
    { isNamed, fields, ...judged }: Circumstances = {},
  ): void {
    const gap = failsTheRun(worstOf(endings).status)
      ? undefined
      : endings.find(({ isNotCaptured }) => isNotCaptured);
    const own = gap ? [{ ...gap, ...(isNamed && { reason: 'impossible' as const }) }] : endings;
    const fresh = {
      ...resultOf(id, own, { record, ...judged, inWords: judgingOf(record.backend)?.inWords }),
      ...fields,
    };
    const result =
      (gap ? this.recorded.verdictOf(record, id) : this.recorded.upheldAgainst(record, fresh)) ?? fresh;
    this.admitted.get(record)?.set(id, result);
    const conditions = endings.map(({ status, when }) => status === 'PASS' && when);
    for (const when of new Set([result.status === 'PASS' && judged.rule?.when, ...conditions]))
      if (when) this.passedUnder(record).push(when);
    this.progress?.update(++this.finished, this.total);
  }

  /** For what happened to a whole file, which no filter may hide. */
  addForFile(record: DeviceRecord, id: string, endings: Ending[], circumstances?: Circumstances): void {
    const isAdmitted = this.has(record, id) || this.admit(record, id, { always: true });
    if (isAdmitted) this.add(record, id, endings, circumstances);
  }

  has(record: DeviceRecord, id: string): boolean {
    return this.admitted.get(record)?.has(id) ?? false;
  }

  /** For each check, the conditions under which it or some of its cases have passed. */
  passedUnder(record: DeviceRecord): string[] {
    if (!this.conditions.has(record)) this.conditions.set(record, []);
    return this.conditions.get(record)!;
  }

  /** Keeps the recorded verdicts of checks that today's suites no longer declare. */
  addUndeclared(record: DeviceRecord): void {
    for (const id of this.recorded.idsOf(record)) {
      const isLost = !this.has(record, id) && this.recorded.verdictOf(record, id);
      if (isLost && this.admit(record, id))
        this.add(record, id, [{ case: [], status: 'UNSUPPORTED', isNotCaptured: true }]);
    }
  }

  idsOf(record: DeviceRecord): string[] {
    return [...(this.admitted.get(record)?.keys() ?? [])].sort();
  }

  resultsOf(record: DeviceRecord): Result[] {
    return this.idsOf(record).flatMap((id) => this.admitted.get(record)?.get(id) ?? []);
  }

  /** Says why nothing was selected. */
  describeEmptiness(): string {
    const { filter } = this.selection;
    if (this.offered.size === 0 || filter === undefined) return 'no test was selected';
    const parts = [...this.offered].flatMap((id) => [id, ...id.split('/')]);
    return `no test matches --filter ${filter}${suggestion(filter.replace(/^\^|\$$|\\/g, ''), parts)}`;
  }

  /** By id alone, so that every machine agrees, whatever its devices. */
  private isInShard(id: string): boolean {
    const { shard } = this.selection;
    return !shard || createHash('sha1').update(id).digest().readUInt32LE() % shard.count === shard.index - 1;
  }
}
