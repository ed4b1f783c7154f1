/** The findings of a diff as printable rows, which the terminal, Markdown and HTML all show. */
import { printable } from '../../terminal.ts';
import { counted, groupBy } from '../results.ts';
import { FINDING_STATES, type Diff, type FindingChange } from './model.ts';
import { headingOf } from './outline.ts';

export interface FindingRow extends Pick<FindingChange, 'state' | 'id' | 'title'> {
  severity: string;
  /** How a changed finding was before. */
  was?: string;
}

export interface FindingsOutline {
  title: string;
  groups: { heading: string; rows: FindingRow[] }[];
}

function rowOf({ state, id, title, severity, results, was }: FindingChange): FindingRow {
  const differences = was && [
    was.severity !== severity && was.severity,
    was.title !== title && was.title,
    was.title === title &&
      was.results.length !== results.length &&
      `seen in ${counted(was.results.length, 'check')}, now in ${results.length}`,
  ];
  const before = differences?.filter(Boolean).join(': ');
  return {
    state,
    id,
    severity,
    title: printable(title),
    was: before ? printable(`was ${before}`) : undefined,
  };
}

export function outlineOfFindings({ pairs }: Diff): FindingsOutline | undefined {
  const byState = groupBy(
    pairs.flatMap(({ findings = [] }) => findings),
    ({ state }) => state,
  );
  if (byState.size === 0) return undefined;
  const counts = FINDING_STATES.flatMap((state) =>
    byState.has(state) ? `${byState.get(state)!.length} ${state}` : [],
  );
  const groups = pairs.flatMap((pair) => {
    const rows = FINDING_STATES.flatMap((state) => pair.findings?.filter((one) => one.state === state) ?? []);
    return rows.length > 0 ? { heading: headingOf(pair), rows: rows.map(rowOf) } : [];
  });
  return { title: `Findings (${counts.join(', ')})`, groups };
}
