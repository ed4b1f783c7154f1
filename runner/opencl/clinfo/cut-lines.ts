/** Finds the lists that a terminal cut short and left no mark on. Judged as whole, they would fail falsely. */
import { extensions } from '../catalogue/queries.ts';
import { entriesOf } from './entries.ts';
import type { Row } from './rows.ts';

const USUAL_WIDTHS = [80, 100, 120, 132, 160, 200];
/** A cut may fall after spaces, which are then lost. */
const MOST_SPACES = 3;

/** The column at which every line stops, if there is one. Lines that were wrapped have lost nothing. */
function terminalWidth(rows: Row[]): number | undefined {
  if (rows.some(({ isWrapped }) => isWrapped)) return undefined;
  const widest = rows.reduce((most, { width = 0 }) => Math.max(most, width), 0);
  const atEdge = rows.filter(({ width }) => width === widest);
  // A versioned list is printed in columns, so its lines are all of one length.
  const ragged = atEdge.filter(({ queries }) => queries[0]?.type !== 'cl_name_version[]');
  const isEdge = new Set(ragged.map(({ text }) => text.trim())).size > 1 && widest >= USUAL_WIDTHS[0]!;
  return isEdge || (atEdge.some(({ queries }) => queries[0]?.separator) && USUAL_WIDTHS.includes(widest))
    ? widest
    : undefined;
}

/** `versioned` has the same names in the same order, on the drivers that have it. */
function endsEarly(list: Row, versioned: Row | undefined): boolean {
  const names = list.text.trim().split(/\s+/);
  const last = names.at(-1)!;
  const all =
    (versioned &&
      entriesOf(versioned)[0]
        ?.text?.split(/:\w+ ?/)
        .filter(Boolean)) ??
    [];
  if (last === '') return false;
  // One name that is missing at the end is more likely the driver's fault.
  if (all.includes(last)) return all.length > names.length + 1 && names.every((name, at) => name === all[at]);
  return !extensions.includes(last) && [...all, ...extensions].some((name) => name.startsWith(last));
}

export function markCutLines(rows: Row[]): void {
  const edge = terminalWidth(rows) ?? Infinity;
  rows.forEach((row, index) => {
    const [query] = row.queries;
    // The start of a name or version still serves.
    if (!query || (query.type === 'string' && !query.separator)) return;
    const next = rows[index + 1];
    const versioned = next?.name === `${row.name}_WITH_VERSION` ? next : undefined;
    row.isCut =
      (row.width ?? 0) >= edge - (query.separator ? MOST_SPACES : 1) ||
      (row.name.endsWith('_EXTENSIONS') && endsEarly(row, versioned));
  });
}
