import { judgingOf } from '../../backends.ts';
import { diffReports } from '../../report/diff/compare.ts';
import { parseFailOn } from '../../report/diff/fail-on.ts';
import { renderDiffMarkdown } from '../../report/diff/markdown.ts';
import { renderDiffText } from '../../report/diff/text.ts';
import { withoutHome } from '../../report/private-text.ts';
import { exitStatusOf } from '../../report/gate/verdict.ts';
import { inputName } from '../../report/input-file.ts';
import type { DeviceRecord } from '../../report/model.ts';
import { complain, print } from '../output.ts';
import { loadJudgedReport } from '../load-report.ts';
import { takesStandardOutput, writeOutputs } from '../report-outputs.ts';

interface DiffOptions {
  json?: string;
  markdown?: string;
  html?: string;
  failOn?: string;
  pair?: string[];
  verbose?: boolean;
}

export function claimsOf(record: DeviceRecord, query: string): string[] {
  const subject = judgingOf(record.backend)?.replay(record);
  return subject?.features.decidedBy({ step: `${record.kind}/${query}`, facet: 'value' }) ?? [];
}

export async function runDiff(oldPath: string, newPath: string, options: DiffOptions): Promise<number> {
  const { json, markdown, html, verbose } = options;
  const failOn = parseFailOn(options.failOn);
  const old = { name: withoutHome(inputName(oldPath)), report: await loadJudgedReport(oldPath) };
  const next = { name: withoutHome(inputName(newPath)), report: await loadJudgedReport(newPath) };
  const diff = diffReports(old, next, { failOn, pairs: options.pair ?? [], claimsOf });
  if (!takesStandardOutput(options)) print(renderDiffText(diff, { verbose }));
  complain(...diff.problems);
  await writeOutputs([
    [json, () => `${JSON.stringify(diff, null, 2)}\n`],
    [markdown, () => renderDiffMarkdown(diff)],
    [html, async () => (await import('../../report/diff/html.tsx')).renderDiffHtml(diff)],
  ]);
  return exitStatusOf(diff);
}
