/** Decides which result ids are run, and gathers their results. */
import { createHash } from 'node:crypto';
import type { DeviceRecord, Result, Selection } from '../report/model.ts';
import { judgingOf } from '../backends.ts';
import type { Rule } from '../core/suite/checks.ts';
import { failuresOf } from '../core/failures.ts';
import type { Subject } from '../core/subject.ts';
import { markOf } from '../report/mark.ts';
import type { RecordedResults } from './recorded.ts';
import { suggestion } from '../suggest.ts';
import type { Conclusion } from '../core/suite/verdict.ts';

export interface Progress {
  /** Called whenever either count has grown. */
  update(finished: number, total: number): void;
}

function resultOf(
  record: DeviceRecord,
  id: string,
  ending: Conclusion,
  subject?: Subject,
  rule?: Rule,
): Result {
  // Nearly every result is one of these two, and has nothing to explain.
  if (ending.status === 'PASS' || ending.needs) return { id, device: record.id, ...ending };
  const { further = [], isNotCaptured, ...conclusion } = ending;
  const failures = failuresOf(
    conclusion.actual ?? conclusion.status,
    [conclusion.citations ?? [], ...further],
    subject,
    rule,
  );
  return {
    id,
    device: record.id,
    ...conclusion,
    ...judgingOf(record.backend)?.inWords?.(conclusion, record),
    ...(failures && rule && { rule: rule.rule, ...(rule.impact && { impact: rule.impact }) }),
    ...(failures && rule?.when && { when: rule.when }),
    ...(isNotCaptured && { untested: true }),
    ...(failures && { failures, mark: markOf(failures, id) }),
  };
}

export class Collector {
  /** By record: the ids that a baseline says never to probe. */
  readonly skipped = new Map<DeviceRecord, ReadonlySet<string>>();
  readonly problems = new Set<string>();
  /** How many ids the filters let through, in any shard. */
  matched = 0;
  private readonly admitted = new Map<DeviceRecord, Map<string, Result | undefined>>();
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
  admit(record: DeviceRecord, id: string, { always = false } = {}): boolean {
    this.offered.add(id);
    const matches = this.filter?.test(id) !== false && !this.filterOut?.test(id);
    if (!matches && !always) return false;
    if (matches) this.matched++;
    if (!this.isInShard(id)) return false;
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
    if (!this.skipped.get(record)?.has(id)) return !this.listOnly;
    this.add(record, id, { status: 'UNSUPPORTED', message: 'the baseline says to skip it', untested: true });
    return false;
  }

  add(record: DeviceRecord, id: string, conclusion: Conclusion, subject?: Subject, rule?: Rule): void {
    const fresh = resultOf(record, id, conclusion, subject, rule);
    const recorded = conclusion.isNotCaptured
      ? this.recorded.verdictOf(record, id)
      : this.recorded.upheldAgainst(record, fresh);
    this.admitted.get(record)?.set(id, recorded ?? fresh);
    this.progress?.update(++this.finished, this.total);
  }

  /** For what happened to a whole file, which no filter may hide. */
  addForFile(record: DeviceRecord, id: string, conclusion: Conclusion): void {
    const isAdmitted = this.admitted.get(record)?.has(id) || this.admit(record, id, { always: true });
    if (isAdmitted) this.add(record, id, conclusion);
  }

  /** Keeps the recorded verdicts of checks that today's suites no longer declare. */
  addUndeclared(record: DeviceRecord): void {
    for (const id of this.recorded.idsOf(record)) {
      const isLost = !this.admitted.get(record)?.has(id) && this.recorded.verdictOf(record, id);
      if (isLost && this.admit(record, id))
        this.add(record, id, { status: 'UNSUPPORTED', isNotCaptured: true });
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
