import { traitsOf } from '../../catalogue/index.ts';
import { diffReports } from '../../diff/compare.ts';
import { parseFailOn } from '../../diff/fail-on.ts';
import { renderDiffMarkdown } from '../../diff/markdown.ts';
import { renderDiffText } from '../../diff/text.ts';
import { EXIT, UserError } from '../../errors.ts';
import { inputName } from '../../report/input-file.ts';
import { loadJudgedReport } from '../load-report.ts';
import { takesStandardOutput, writeOutputs } from '../report-outputs.ts';

export interface DiffOptions {
  json?: string;
  markdown?: string;
  html?: string;
  failOn?: string;
  pair?: string[];
  verbose?: boolean;
}

export async function runDiff(oldPath: string, newPath: string, options: DiffOptions): Promise<number> {
  const { json, markdown, html, verbose } = options;
  const failOn = parseFailOn(options.failOn);
  const old = { name: inputName(oldPath), report: await loadJudgedReport(oldPath) };
  const next = { name: inputName(newPath), report: await loadJudgedReport(newPath) };
  const diff = diffReports(old, next, { traitsOf, failOn, pairs: options.pair ?? [] });
  if (!takesStandardOutput([json, markdown, html])) {
    process.stdout.write(renderDiffText(diff, { verbose }));
  }
  await writeOutputs([
    [json, () => `${JSON.stringify(diff, null, 2)}\n`],
    [markdown, () => renderDiffMarkdown(diff)],
    [html, async () => (await import('../../diff/html.tsx')).renderDiffHtml(diff)],
  ]);
  if (diff.problems.length > 0) throw new UserError(diff.problems.join('; '));
  return diff.regressions > 0 ? EXIT.unexpected : EXIT.clean;
}
