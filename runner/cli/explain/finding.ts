/** A finding in words. Its id means something only in a run, so the tests are run or replayed to find it. */
import { UserError } from '../../errors.ts';
import { deathBehind } from '../../report/findings/death.ts';
import { findingsInFull } from '../../report/findings/index.ts';
import type { Report } from '../../report/model.ts';
import { driverOf, SEVERITY_MEANINGS, severityNoun } from '../../report/wording/findings.ts';
import { printable } from '../../terminal.ts';
import { labelled } from './layout.ts';

const RESULTS_LISTED = 12;

/** Gives the text, and the id of the check that shows the bug best. */
export function explainFinding(id: string, report: Report): [text: string, check: string] {
  const finding = findingsInFull(report).find((one) => one.id.toLowerCase() === id.toLowerCase());
  if (!finding) {
    const hint = `no finding has the id ${id}; give explain the flags of the run that showed it, such as --icd or --from`;
    throw new UserError([...report.problems, hint].join('\n'));
  }
  const { title, severity, results } = finding;
  const [lead] = results;
  const record = report.devices.find((one) => one.id === finding.device);
  const death = deathBehind(lead, record);
  const more = results.length - RESULTS_LISTED;
  const summary = labelled(`${finding.id}: ${title}`, {
    Severity: `${severityNoun(severity)} (${SEVERITY_MEANINGS[severity]})`,
    Driver: record && `${driverOf(record, report)}, on ${record.name}`,
    Seen: lead.message,
    'Last words': death?.lastWords,
    'Died in': death?.place,
    Results: [
      ...results.slice(0, RESULTS_LISTED).map((one) => `${one.status}: ${one.id}`),
      ...(more > 0 ? [`and ${more} more`] : []),
    ].join('\n'),
  });
  const calls = (lead.calls ?? []).map(
    ({ call, answer }) => `    ${printable(answer ? `${call} -> ${answer}` : call)}\n`,
  );
  return [summary + (calls.length > 0 ? `  Calls:\n${calls.join('')}` : ''), lead.id];
}
