/** docs/requirements.md: each requirement with the checks whose `covers` names it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../runner/report/results.ts';
import type { Declaration } from '../../runner/run/declarations.ts';
import { code, generatedPage, table } from './markdown.ts';

interface Requirements {
  sections: { title: string; requirements: Record<string, string> }[];
  /** Why no check covers these. */
  unchecked: Record<string, string>;
}

export const { sections, unchecked }: Requirements = JSON.parse(
  readFileSync(join(import.meta.dirname, '../../runner/opencl/requirements.json'), 'utf8'),
);

const MOST_NAMED = 4;

/** Ever wider patterns for an id: itself, without its last part, and without its object too. */
const WIDENINGS = [
  (id: string): string => id,
  (id: string): string => id.replace(/[^/]+$/, '*'),
  (id: string): string => id.replace(/^[^/]+(\/.+\/)[^/]+$/, '*$1*'),
];

function summarize(ids: string[]): string {
  const groupings = WIDENINGS.map((widen) => [...groupBy(ids, widen)]);
  const groups = groupings.find(({ length }) => length <= MOST_NAMED) ?? groupings.at(-1) ?? [];
  return groups
    .map(([pattern, [first = '', ...more]]) =>
      more.length ? `${code(pattern)} (${more.length + 1})` : code(first),
    )
    .join(', ');
}

export function requirementsPage(declarations: Declaration[]): string {
  const checksOf = (requirement: string): string[] => {
    const covering = declarations.filter(({ covers }) => covers?.includes(requirement));
    return [...new Set(covering.map(({ id }) => id.replace(/^opencl\//, '')))].sort();
  };
  const all = sections.flatMap(({ requirements }) => Object.entries(requirements));
  const left = all.filter(([id]) => checksOf(id).length === 0);
  return generatedPage('OpenCL requirements and their checks', [
    `This page lists ${all.length} requirements on platforms, devices, contexts and queues, of which infocheck checks ${all.length - left.length}. ` +
      'To see the checks of one, run `infocheck explain CALL-08`. ' +
      "The list is a model's reading of the OpenCL 3.1 specification, and the ids are this project's. " +
      'Check ids are shown without `opencl/`; a `*` stands for as many checks as the number after it.',
    '## Not checked',
    table(
      ['Id', 'Requirement', 'Why'],
      left.map(([id, title]) => [id, title, unchecked[id] ?? 'No check covers it.']),
    ),
    ...sections.flatMap(({ title, requirements }) => [
      `## ${title}`,
      table(
        ['Id', 'Requirement', 'Checks'],
        Object.entries(requirements).map(([id, text]) => [id, text, summarize(checksOf(id)) || 'none']),
      ),
    ]),
  ]);
}
