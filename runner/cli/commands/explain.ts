import { EXIT, UserError } from '../../errors.ts';
import catalogue from '../../opencl/requirements.json' with { type: 'json' };
import { ownField } from '../../report/values.ts';
import { useSchemas } from '../../run/schemas.ts';
import { deathBehind } from '../../report/findings/death.ts';
import { findingsInFull } from '../../report/findings/index.ts';
import type { Report } from '../../report/model.ts';
import { counted, groupBy } from '../../report/results.ts';
import { driverOf, SEVERITY_MEANINGS, severityNoun } from '../../report/wording/findings.ts';
import { FINDING_ID } from '../../report/findings/model.ts';
import { bundledDeclarations, type Declaration } from '../../run/declarations.ts';
import { runTests } from '../../run/run.ts';
import { suggestion } from '../../suggest.ts';
import { printable } from '../../terminal.ts';
import { explainCheck, labelled } from '../explain-check.ts';
import { readRecording, runOptions, type RunFlags } from '../run-options.ts';
import { print } from '../output.ts';

const MOST_IN_FULL = 4;
const MOST_LISTED = 12;

function firstFew(lines: string[]): string {
  const more = lines.length - MOST_LISTED;
  return [...lines.slice(0, MOST_LISTED), ...(more > 0 ? [`and ${more} more`] : [])].join('\n');
}

/** Counts the checks whose ids differ only in a query's or an extension's name, and explains one. */
function explainMany(found: Declaration[]): string {
  const families = [...groupBy(found, ({ id }) => id.replace(/\/(CL_|cl_|__)\w+/g, '/*'))];
  families.sort(([, a], [, b]) => b.length - a.length);
  const lines = families.map(([ids, own]) => (own.length > 1 ? `${ids} (${own.length})` : own[0]!.id));
  const list = `${counted(found.length, 'check')}; give explain the id of any:\n${firstFew(lines).replace(/^/gm, '  ')}`;
  return `${list}\n\nFor example:\n\n${explainCheck(families[0]![1][0]!)}`;
}

function noSuchCheck(name: string, declarations: Declaration[]): UserError {
  const names = declarations.flatMap(({ id, covers = [] }) =>
    name.includes('/') ? id : [id.split('/').at(-1) ?? '', ...covers],
  );
  return new UserError(
    `no check has the id ${name}${suggestion(name, names) || '; --show-tests prints the ids'}`,
  );
}

function requirementLine(id: string): string {
  const words = catalogue.sections.flatMap(
    ({ requirements }) => ownField<string | undefined>(requirements, id) ?? [],
  );
  return words.map((sentence) => `${id}: ${sentence}.\n\n`).join('');
}

/** Takes a whole id, a part of one (such as a query's name), or a requirement. */
function explainChecks(name: string, declarations: Declaration[]): string {
  const wanted = name.toLowerCase().replace(/\/$/, '');
  const whole = declarations.filter(({ id }) => id.toLowerCase() === wanted);
  const isMeant = ({ id, covers = [] }: Declaration): boolean =>
    `/${id.toLowerCase()}/`.includes(`/${wanted}/`) || covers.includes(name.toUpperCase());
  const found = whole.length > 0 ? whole : declarations.filter(isMeant);
  if (found.length === 0) throw noSuchCheck(name, declarations);
  const text = found.length > MOST_IN_FULL ? explainMany(found) : found.map(explainCheck).join('\n');
  return requirementLine(name.toUpperCase()) + text;
}

/** Gives the text, and the id of the check that shows the bug best. */
function explainFinding(id: string, report: Report): [text: string, check: string] {
  const finding = findingsInFull(report).find((one) => one.id.toLowerCase() === id.toLowerCase());
  if (!finding) {
    const hint = `no finding has the id ${id}; give explain the flags of the run that showed it, such as --icd or --from`;
    throw new UserError([...report.problems, hint].join('\n'));
  }
  const { title, severity, results } = finding;
  const [lead] = results;
  const record = report.devices.find((one) => one.id === finding.device);
  const death = deathBehind(lead, record);
  const summary = labelled(`${finding.id}: ${title}`, {
    Severity: `${severityNoun(severity)} (${SEVERITY_MEANINGS[severity]})`,
    Driver: record && `${driverOf(record, report)}, on ${record.name}`,
    Seen: lead.message,
    'Last output': death?.lastWords,
    'Died in': death?.place,
    Results: firstFew(results.map((one) => `${one.status}: ${one.id}`)),
  });
  const calls = (lead.calls ?? []).map(
    ({ call, answer }) => `    ${printable(answer ? `${call} -> ${answer}` : call)}\n`,
  );
  return [summary + (calls.length > 0 ? `  Calls:\n${calls.join('')}` : ''), lead.id];
}

/** A finding's id means something only in a run, so the tests are run or replayed to find it. */
export async function runExplain(id: string, paths: string[], flags: RunFlags): Promise<number> {
  const recording = await readRecording(flags);
  if (!FINDING_ID.test(id)) {
    await useSchemas({ schemaFiles: flags.schema, recording });
    print(explainChecks(id, await bundledDeclarations()));
    return EXIT.clean;
  }
  const { report } = await runTests(runOptions(paths, flags, recording));
  const [text, check] = explainFinding(id, report);
  const declarations = (await bundledDeclarations()).filter((one) => one.id === check);
  print([text, ...declarations.map(explainCheck)].join('\n'));
  return EXIT.clean;
}
