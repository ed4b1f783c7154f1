/** The verdicts that a replayed report recorded, which stand wherever its evidence does not allow a new one. */
import type { Subject } from '../core/subject.ts';
import { withOthers } from '../report/citation.ts';
import { judgesHidden } from '../report/hidden.ts';
import { failsTheRun, START_UP_KEY, type DeviceRecord, type Report, type Result } from '../report/model.ts';
import { byDevice, ownStatus, withoutBaseline } from '../report/results.ts';

/** A dump has no evidence, and its results cite the calls that lie behind its values. */
function lacksCitedStep({ importedFrom, evidence }: DeviceRecord, { citations = [] }: Result): boolean {
  return !importedFrom && citations.flatMap(withOthers).some(({ step }) => !Object.hasOwn(evidence, step));
}

/** Whether it is a platform with no start-up, or one of the queries applies to it and has no value and no error. */
function lacksInventory({ record, features }: Subject, queries: string[]): boolean {
  if (record.kind === 'platform' && !record.evidence[START_UP_KEY]) return true;
  return queries.some((query) => {
    const reading = features.queryValue?.(query);
    if (!reading || (record.kind === 'platform' && !reading.isOfPlatform)) return false;
    return reading.value === undefined && !reading.error && !reading.needs;
  });
}

/** Whether a case that failed on a value which is now hidden would no longer fail. */
function losesHiddenCase(record: DeviceRecord, recorded: Result, { failures = [] }: Result): boolean {
  const failing = new Set(failures.map((one) => one.case));
  return (recorded.failures ?? []).some(
    (one) => !failing.has(one.case) && judgesHidden(record, one.citations),
  );
}

export class RecordedResults {
  private readonly results = new Map<string, Map<string, Result>>();
  private readonly queries: string[];

  constructor(
    report: Report | undefined,
    private readonly subjects: () => Subject[],
  ) {
    this.queries = Object.keys(report?.queries ?? {});
    for (const { record, results } of report ? byDevice(report) : [])
      this.results.set(record.id, new Map(results.map((result) => [result.id, result])));
  }

  idsOf({ id }: DeviceRecord): string[] {
    return [...(this.results.get(id)?.keys() ?? [])];
  }

  /** The check's own verdict, without what a baseline made of it. Undefined if the check was never judged. */
  verdictOf(record: DeviceRecord, id: string): Result | undefined {
    const result = this.results.get(record.id)?.get(id);
    if (!result || ownStatus(result) === 'UNSUPPORTED') return undefined;
    return { ...(result.listed ? withoutBaseline(result) : result), notJudgedAgain: true };
  }

  /**
   * The recorded failure, if `fresh` would overturn it while something that it may rest on is missing: a step that
   * it cites, or part of the inventory of its platform and devices, from which features and limits follow.
   */
  upheldAgainst(record: DeviceRecord, fresh: Result): Result | undefined {
    const recorded = this.verdictOf(record, fresh.id);
    if (!recorded || !failsTheRun(ownStatus(recorded))) return undefined;
    if (ownStatus(recorded) === ownStatus(fresh))
      return losesHiddenCase(record, recorded, fresh) ? recorded : undefined;
    const platformOf = ({ platform, id }: DeviceRecord): string => platform ?? id;
    const related = this.subjects().filter((subject) => platformOf(subject.record) === platformOf(record));
    const isMissing =
      lacksCitedStep(record, recorded) ||
      judgesHidden(record, recorded.citations) ||
      related.some((subject) => lacksInventory(subject, this.queries));
    return isMissing ? recorded : undefined;
  }
}
