/** The verdicts that a replayed report recorded, which stand wherever its evidence does not allow a new one. */
import { UserError } from '../errors.ts';
import { withOthers } from '../report/citation.ts';
import type { DeviceRecord, Report, Result } from '../report/model.ts';
import { failsTheRun } from '../report/model.ts';
import { missingKeys } from '../report/packed-evidence.ts';
import { byDevice, isIntact, ownStatus } from '../report/results.ts';

/** A dump has no evidence, and its results cite the calls that lie behind its values. */
export function refuseDamaged(report: Report, fileName: string): void {
  for (const { record, results } of byDevice(report).filter(({ record }) => !record.importedFrom)) {
    const cited = results
      .filter(({ citations }) => citations)
      .flatMap(({ id, citations = [] }) => citations.flatMap(withOthers).map(({ step }) => ({ id, step })));
    const steps = cited.map(({ step }) => step);
    const missing = new Set(missingKeys(record, steps));
    const lost = cited.find(({ step }) => missing.has(step));
    if (lost)
      throw new UserError(
        `${fileName} is damaged: it lacks the evidence ${lost.step}, which ${lost.id} cites`,
      );
  }
}

export class RecordedResults {
  private readonly results = new Map<string, Map<string, Result>>();
  /** The records that have lost entries, or whose platforms have. */
  private readonly thinned = new Set<string | undefined>();

  constructor(report: Pick<Report, 'devices' | 'results'> = { devices: [], results: [] }) {
    for (const { record, results } of byDevice(report)) {
      this.results.set(record.id, new Map(results.map((result) => [result.id, result])));
      if (!isIntact(record)) this.thinned.add(record.id).add(record.platform);
    }
  }

  idsOf({ id }: DeviceRecord): string[] {
    return [...(this.results.get(id)?.keys() ?? [])];
  }

  /** The check's own verdict, without what a baseline made of it. Undefined if the check was never judged. */
  verdictOf(record: DeviceRecord, id: string): Result | undefined {
    const result = this.results.get(record.id)?.get(id);
    if (!result || ownStatus(result) === 'UNSUPPORTED') return undefined;
    const unlisted = result.listed && { status: ownStatus(result), actual: undefined, listed: undefined };
    return { ...result, ...unlisted, notJudgedAgain: true };
  }

  /** The recorded failure, if `fresh` would overturn it on less evidence than the failure had. */
  upheldAgainst(record: DeviceRecord, fresh: Result): Result | undefined {
    const isThinned = this.thinned.has(record.id) || (record.platform && this.thinned.has(record.platform));
    const recorded = isThinned ? this.verdictOf(record, fresh.id) : undefined;
    return recorded && failsTheRun(ownStatus(recorded)) && ownStatus(recorded) !== ownStatus(fresh)
      ? recorded
      : undefined;
  }
}
