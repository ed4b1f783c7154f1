import fc from 'fast-check';
import { claimsOf } from '../../runner/cli/commands/diff.ts';
import { baselineText, parseBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/update.ts';
import { diffReports } from '../../runner/report/diff/compare.ts';
import { parseFailOn } from '../../runner/report/diff/fail-on.ts';
import { applyBaseline } from '../../runner/report/gate/judge.ts';
import { markOf } from '../../runner/report/mark.ts';
import { failsTheRun, type Report } from '../../runner/report/model.ts';
import { BACKENDS, sample } from '../report/samples.ts';

export const VERSION = '0.3.0';
export const STAMP = `infocheck: ${VERSION}\n`;

export const runOf = (devices, fields = {}) => sample(devices, { version: VERSION, ...fields });
export const parse = (text) => parseBaseline(text, 'known.txt', BACKENDS);
export const judge = (text, report, options?) => applyBaseline(parse(text), report, options);
export const update = (text, report) => baselineText(updatedBaseline(parse(text), report));
export const statuses = (text, report, options?) =>
  judge(text, report, options).report.results.map(({ status }) => status);
export const surprises = (text, report, options?) =>
  judge(text, report, options).report.results.flatMap(({ id, status }) => (failsTheRun(status) ? id : []));
export const diffOf = (old, next, { failOn = undefined, pairs = [] } = {}) =>
  diffReports(
    { name: 'old.json', report: old },
    { name: 'new.json', report: next },
    { failOn: parseFailOn(failOn), pairs, claimsOf },
  );

const CASES = ['buffer', 'buffer.retained', 'image', 'pipe'];
const STATUS_OF = { crash: 'CRASH', hang: 'TIMEOUT', blocked: 'UNRESOLVED' };

/** The result of a check of `CASES`, of which some fail, such as `crash@image`. A bare `crash` is of a check of one case. */
export function failing(...faults: string[]) {
  const failures = faults.map((text) => {
    const [fault, name] = text.split('@');
    return { fault, case: name, status: STATUS_OF[fault] ?? 'FAIL' };
  }) as Parameters<typeof markOf>[0];
  const status = (['CRASH', 'TIMEOUT', 'FAIL', 'UNRESOLVED'] as const).find((one) =>
    failures.some((failure) => failure.status === one),
  );
  const cases = failures.every((failure) => failure.case) ? CASES : [''];
  return status ? { status, failures, mark: markOf(failures, '', cases) } : { status: 'PASS' as const };
}

export const notJudged = (reason, fields = {}) => ({ status: 'UNSUPPORTED', notJudged: reason, ...fields });

const PLATFORM = '"Portable Computing Language"';

/** A baseline that a report of PoCL passes, with a few lines taken out or added. */
export function editedBaselines(text: string, { results }: Report): fc.Arbitrary<string> {
  const lines = text.trimEnd().split('\n');
  const entry = fc
    .tuple(
      fc.constantFrom(...results.map(({ id }) => id)),
      fc.constantFrom('Fail', 'Fail,wrong-size', 'Fail,refused', 'Crash', 'Flake', 'Pass'),
    )
    .map(([id, listing]) => `[opencl ${PLATFORM} type=cpu]\n${id},${listing}`);
  const other = fc.constantFrom(
    '[opencl rusticl]',
    '[opencl rusticl type=gpu]',
    '[sycl rusticl]',
    `[opencl ${PLATFORM} arch=s390x]\nfeatures: cl_gone`,
    `[opencl ${PLATFORM}]\nfeatures: cl_gone`,
  );
  const dropped = fc.subarray(lines.slice(3), { maxLength: 2 });
  return fc
    .tuple(dropped, fc.array(fc.oneof(entry, other), { maxLength: 2 }))
    .map(([gone, added]) => [...lines.filter((line) => !gone.includes(line)), ...added].join('\n'));
}
