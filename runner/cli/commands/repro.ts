import { join } from 'node:path';
import { BACKEND_NAMES, judgingOf } from '../../backends.ts';
import { EXIT, UserError } from '../../errors.ts';
import { renderBugReport } from '../../report/bug-report.ts';
import { withOthers } from '../../report/citation.ts';
import { findingsInFull, type FindingInFull } from '../../report/findings/index.ts';
import { FINDING_ID } from '../../report/findings/model.ts';
import type { Report, Result } from '../../report/model.ts';
import { isFault, ownStatus } from '../../report/results.ts';
import { kindOfCheck } from '../../report/wording/kinds.ts';
import { runTests } from '../../run/run.ts';
import { printable } from '../../terminal.ts';
import { readRecording, runOptions, type RunFlags } from '../run-options.ts';
import { print, STANDARD_OUTPUT, writeOutput } from '../output.ts';

const EVERY_FINDING = 'all';

interface ReproFlags extends RunFlags {
  output: string;
  markdown?: boolean;
}

const showsFault = (result: Result): boolean => isFault(ownStatus(result)) || ownStatus(result) === 'WARN';

/** A result that was only blocked by the fault has nothing to add. */
function resultsToShow({ results }: FindingInFull): Result[] {
  const faults = results.filter(showsFault);
  const cited = (faults.length > 0 ? faults : results).filter(({ citations }) => citations?.length);
  if (cited.length > 0) return cited;
  throw new UserError(`${results[0].id} cites no evidence; pass answers to expect(), not their values`);
}

async function render(
  finding: FindingInFull,
  report: Report,
  flags: ReproFlags,
): Promise<[text: string, extension: string]> {
  const record = report.devices.find(({ id }) => id === finding.device);
  const judging = record && judgingOf(record.backend);
  if (!record || !judging?.reproduce)
    throw new UserError(`${finding.results[0].id} is no check of a driver's calls`);
  const platform = report.devices.find(({ id }) => id === record.platform) ?? record;
  const fault = { title: finding.title, results: resultsToShow(finding), record, platform };
  const steps = fault.results.flatMap(({ citations = [] }) => citations.flatMap(withOthers));
  const lost = !record.importedFrom && steps.find(({ step }) => !Object.hasOwn(record.evidence, step));
  if (lost) throw new UserError(`the report lacks the evidence ${lost.step}; run infocheck on the driver`);
  const reproducer = await judging.reproduce(fault);
  if (!flags.markdown) return [reproducer.source, reproducer.language];
  const { id, rule, impact = kindOfCheck(id)?.impact } = finding.results[0];
  return [renderBugReport({ ...fault, rule, impact, version: report.version, reproducer }), 'md'];
}

/** Findings come worst first, so this is on the first device where it is worst. */
function findingFor(id: string, report: Report): FindingInFull {
  const { results, problems } = report;
  const findings = findingsInFull(report).filter(({ state }) => state !== 'fixed');
  if (FINDING_ID.test(id)) {
    const finding = findings.find((one) => one.id.toLowerCase() === id.toLowerCase());
    if (finding) return finding;
    const advice = 'choose the drivers, devices and checks as in the run that showed it';
    throw new UserError(problems.join('\n') || `no finding has the id ${id}; ${advice}`);
  }
  const finding = findings.find((one) => one.results.some(showsFault));
  if (finding) return finding;
  if (results.length === 0) throw new UserError(problems.join('\n') || `no result has the id ${id}`);
  const statuses = [...new Set(results.map(({ status }) => status))].join(' or ');
  throw new UserError(`${id} is ${statuses} on the selected devices, so there is no fault to show`);
}

async function writeEvery(report: Report, flags: ReproFlags): Promise<number> {
  const complaints = [...report.problems];
  const written = new Map<string, number>();
  for (const finding of findingsInFull(report).filter(({ results }) => results.some(showsFault))) {
    if (finding.severity === 'warning' && !finding.results.some(({ citations }) => citations?.length)) {
      print(`${printable(`no program, since this warning rests on no call: ${finding.title}`)}\n`);
      continue;
    }
    try {
      const [text, extension] = await render(finding, report, flags);
      // Several devices may have one finding.
      const number = (written.get(finding.id) ?? 0) + 1;
      written.set(finding.id, number);
      const file = join(flags.output, `${finding.id}${number > 1 ? `-${number}` : ''}.${extension}`);
      writeOutput(file, text);
      print(`${printable(`${file}: ${finding.title}`)}\n`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      complaints.push(`${finding.id}: ${error.message}`);
    }
  }
  if (complaints.length > 0) throw new UserError(complaints.join('\n'));
  return EXIT.clean;
}

/** Takes a finding's id, a result's id, or `all`. */
export async function runRepro(id: string, paths: string[], flags: ReproFlags): Promise<number> {
  if (id === EVERY_FINDING && flags.output === STANDARD_OUTPUT)
    throw new UserError('repro all writes a file for each finding; name their folder with -o');
  const isResult = id !== EVERY_FINDING && !FINDING_ID.test(id);
  const backend = BACKEND_NAMES.filter((name) => id.startsWith(`${name}/`));
  if (isResult && backend.length === 0)
    throw new UserError(
      `repro takes a finding's id, a result's whole id or "all", and ${id} is none of these`,
    );
  const options = runOptions(paths, isResult ? { ...flags, backend } : flags, await readRecording(flags));
  const filter = `^${id.replace(/[^\w/-]/g, '\\$&')}$`;
  const { report } = await runTests(
    isResult ? { ...options, selection: { params: options.params, filter } } : options,
  );
  if (id === EVERY_FINDING) return writeEvery(report, flags);
  const [text] = await render(findingFor(id, report), report, flags);
  writeOutput(flags.output, text);
  return EXIT.clean;
}
