import { EXIT, UserError } from '../../errors.ts';
import { bundledDeclarations, type Declaration } from '../../run/declarations.ts';
import { suggestion } from '../../suggest.ts';

const LABEL_WIDTH = 17;

function explanation({ id, rule, when, advisory, covers = [], link, file }: Declaration): string {
  const level = advisory === true ? 'WARN' : advisory ? `FAIL, but WARN with ${advisory}` : 'FAIL';
  const rows = [
    ['Rule', rule.replaceAll('\n', `\n${' '.repeat(LABEL_WIDTH)}`)],
    ['Applies', when ? `with ${when}` : 'always'],
    ['If broken', level],
    ['Requirements', covers.join(', ')],
    ['Specification', link],
    ['File', `suites/${file}`],
  ];
  const lines = rows
    .filter(([, text]) => text)
    .map(([label, text]) => `  ${label}:`.padEnd(LABEL_WIDTH) + text);
  return [id, ...lines, ''].join('\n');
}

/** Takes a whole id, its last part (such as a query's name), or a requirement. */
export async function runExplain(id: string): Promise<number> {
  const declarations = await bundledDeclarations();
  const found = declarations.filter(
    (one) => one.id === id || one.id.endsWith(`/${id}`) || one.covers?.includes(id),
  );
  if (found.length === 0) {
    const names = declarations.map((one) => (id.includes('/') ? one.id : (one.id.split('/').at(-1) ?? '')));
    throw new UserError(
      `no check has the id ${id}${suggestion(id, names) || '; --show-tests prints the ids'}`,
    );
  }
  process.stdout.write(found.map(explanation).join('\n'));
  return EXIT.clean;
}
