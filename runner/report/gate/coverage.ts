/** "Did this test what it was asked to?" Each message from here means exit status 2. */
import { isDeepStrictEqual } from 'node:util';
import type { Report, Selection } from '../model.ts';
import { problemsOf, type NamedReport } from '../results.ts';

function partOf({ shard }: Selection): Selection['shard'] {
  return shard && shard.count > 1 ? shard : undefined;
}

/** A saved report's own problems stay problems for whatever is made from it. */
export function inheritedProblems({ name, report }: NamedReport): string[] {
  return problemsOf(report).map((trouble) => `${name}: ${trouble}`);
}

/** A shard cannot stand in for its run, unless the same shard is all that is wanted. */
export function loneShardProblems({ name, report }: NamedReport, wanted: Selection): string[] {
  const shard = partOf(report.selection);
  if (!shard || isDeepStrictEqual(shard, partOf(wanted))) return [];
  return [`${name} is only shard ${shard.index} of ${shard.count}: merge the shards first`];
}

/** `shard` is the one that the user asked for, if any. */
export function replayProblems(saved: NamedReport, replay: Report, shard: Selection['shard']): string[] {
  const { name, report } = saved;
  const applicable = replay.results.filter((result) => result.notJudged !== 'unclaimed');
  const isBlind =
    applicable.length > 0 && applicable.every((result) => result.notJudged === 'left-out' && !result.listed);
  return [
    ...(report.complete ? [] : [`${name} is incomplete, and was judged as far as it goes`]),
    ...(report.problems.length > 0 ? inheritedProblems(saved) : []),
    ...loneShardProblems(saved, { params: {}, shard }),
    ...(isBlind ? [`${name} holds no evidence for any check that was selected`] : []),
  ];
}

export function passesFilters({ filter, filterOut }: Selection, id: string): boolean {
  const matches = (pattern: string): boolean => new RegExp(pattern, 'i').test(id);
  return (filter === undefined || matches(filter)) && (filterOut === undefined || !matches(filterOut));
}

/** Whether a run would have a result for this check, had the check been there. */
export function wouldHaveRun(report: Report, id: string): boolean {
  const { selection } = report;
  return (
    problemsOf(report).length === 0 && !partOf(selection) && !selection.paths && passesFilters(selection, id)
  );
}
