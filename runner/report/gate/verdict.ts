/** The one place that turns "did it test?" and "is anything worse?" into an exit status. */
import { EXIT } from '../../errors.ts';
import { failsTheRun, type Report } from '../model.ts';
import { problemsOf } from '../results.ts';

export interface GateResult {
  /** Why not all was tested. This outweighs any result. */
  problems: string[];
  regressions: number;
}

export function exitStatusOf({ problems, regressions }: GateResult): number {
  if (problems.length > 0) return EXIT.cannotTest;
  return regressions > 0 ? EXIT.unexpected : EXIT.clean;
}

export function gateResultOf(report: Report): GateResult {
  const regressions = report.results.filter(({ status }) => failsTheRun(status)).length;
  return { problems: problemsOf(report), regressions };
}
