/** Finds the lists that a terminal cut short and left no mark on. Judged as whole, they would fail falsely. */
import { extensions } from '../catalogue/queries.ts';
import { versionedNamesIn } from './entries.ts';
import type { Row } from './rows.ts';

const USUAL_WIDTHS = [80, 100, 120, 132, 160, 200];
/** A cut may fall after spaces, which are then lost. */
const MOST_SPACES = 3;
const WIDEST_TERMINAL = 300;
const MOST_PLATFORMS = 20;

/** The column at which every line stops, if there is one. Lines that were wrapped have lost nothing. */
function terminalWidth(rows: Row[]): number | undefined {
  if (rows.some(({ isWrapped }) => isWrapped)) return undefined;
  const widest = rows.reduce((most, { width = 0 }) => Math.max(most, width), 0);
  // A cut just after a space leaves a line one short.
  const slack = widest < WIDEST_TERMINAL ? 1 : 0;
  const atEdge = rows.filter(({ width = 0 }) => width >= widest - slack);
  // A versioned list is printed in columns, so its lines are all of one length.
  const ragged = atEdge.filter(({ queries }) => queries[0]?.type !== 'cl_name_version[]');
  const stopsSeveral = new Set(ragged.map(({ text }) => text.trim())).size > 1 && widest >= USUAL_WIDTHS[0]!;
  const stopsList = atEdge.some(({ queries }) => queries[0]?.separator);
  const isUsual = USUAL_WIDTHS.includes(widest) || USUAL_WIDTHS.includes(widest + 1);
  return stopsSeveral || (stopsList && isUsual) ? widest : undefined;
}

function namesIn(row: Row): string[] {
  return row.name.endsWith('_WITH_VERSION') ? versionedNamesIn(row) : row.text.split(/\s+/).filter(Boolean);
}

/** `fuller` are the lists that should have no name that this one lacks. `whole` are names that are not cut. */
function endsEarly(names: string[], fuller: string[][], whole: string[]): boolean {
  const last = names.at(-1);
  if (last === undefined) return false;
  // One name that is missing at the end is more likely the driver's fault.
  const goesOn = (all: string[]): boolean =>
    all.length > names.length + 1 && names.every((name, at) => name === all[at]);
  if (fuller.some(goesOn)) return true;
  return (
    ![...extensions, ...whole].includes(last) &&
    [...extensions, ...fuller.flat()].some((name) => name !== last && name.startsWith(last))
  );
}

export function markCutLines(rows: Row[]): void {
  const edge = terminalWidth(rows) ?? Infinity;
  const ofPlatforms = rows
    .filter(({ name }) => name === 'CL_PLATFORM_EXTENSIONS')
    .slice(0, MOST_PLATFORMS)
    .map(namesIn);
  rows.forEach((row, index) => {
    const [query] = row.queries;
    // The start of a name or version still serves.
    if (!query || (query.type === 'string' && !query.separator)) return;
    const next = rows[index + 1];
    const versioned = next?.name === `${row.name}_WITH_VERSION` ? [namesIn(next)] : [];
    const fuller = versioned.length > 0 || query.object === 'platform' ? versioned : ofPlatforms;
    row.isCut =
      (row.width ?? 0) >= edge - (query.separator ? MOST_SPACES : 1) ||
      (row.name.endsWith('_EXTENSIONS') && endsEarly(namesIn(row), fuller, versioned.flat()));
  });
}
