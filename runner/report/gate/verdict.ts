/** The one place that turns "did it test?" and "is anything worse?" into an exit status. */
import { EXIT } from '../../errors.ts';
import { failsTheRun, type Report } from '../model.ts';
import { troublesOf } from '../results.ts';

export interface Verdict {
  /** Why not all was tested. This outweighs any result. */
  problems: string[];
  regressions: number;
}

export function exitStatusOf({ problems, regressions }: Verdict): number {
  if (problems.length > 0) return EXIT.trouble;
  return regressions > 0 ? EXIT.unexpected : EXIT.clean;
}

export function verdictOn(report: Report): Verdict {
  return {
    problems: troublesOf(report),
    regressions: report.results.filter(({ status }) => failsTheRun(status)).length,
  };
}
