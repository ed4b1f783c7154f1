import { EXIT, UserError } from '../../errors.ts';
import catalogue from '../../opencl/requirements.json' with { type: 'json' };
import { ownField } from '../../report/values.ts';
import { useSchemas } from '../../run/schemas.ts';
import { FINDING_ID } from '../../report/findings/model.ts';
import { bundledDeclarations, type Declaration } from '../../run/declarations.ts';
import { runTests } from '../../run/run.ts';
import { suggestion } from '../../suggest.ts';
import { explainCheck } from '../explain/check.ts';
import { explainFinding } from '../explain/finding.ts';
import { explainMany } from '../explain/many.ts';
import { readRecording } from '../machine-options.ts';
import { print } from '../output.ts';
import { runOptions, type RunFlags } from '../run-options.ts';

const MOST_IN_FULL = 4;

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
