/** A diff as headings and rows, which the terminal, Markdown and HTML all show. Each makes the text safe in its own way. */
import { counted, groupBy } from '../results.ts';
import { measuredText } from '../values.ts';
import { KINDS, type Answer, type Change, type ChangeKind, type Diff, type PairDiff } from './model.ts';

export interface Chapter {
  kind: ChangeKind | 'findings';
  title: string;
  isRegression: boolean;
  groups: { heading: string; rows: Row[] }[];
}

export interface Row {
  subject: string;
  /** What changed, one thing a line. */
  lines: string[];
  message?: string;
  link?: string;
  /** The checks that a folded row stands for. */
  folded?: string[];
}

const TITLES: Record<Chapter['kind'], string> = {
  findings: 'Findings',
  failures: 'New failures',
  losses: 'Lost capabilities',
  fixes: 'Fixes',
  gains: 'Gains',
  changes: 'Other changes',
  host: 'Changes that may follow from the host',
};
const LONGEST_LINE = 80;

export function outlineOf({ pairs, failOn }: Diff): Chapter[] {
  return (['findings', ...KINDS] as const).flatMap((kind) => {
    const groups = pairs
      .map((pair) => ({ heading: headingOf(pair), rows: rowsOf(pair, kind) }))
      .filter(({ rows }) => rows.length > 0);
    const count = groups.flatMap(({ rows }) =>
      rows.flatMap(({ folded, subject }) => folded ?? subject),
    ).length;
    const isRegression = failOn.some((one) => one === kind);
    return count > 0 ? { kind, title: `${TITLES[kind]} (${count})`, isRegression, groups } : [];
  });
}

/** `warn` is for a diff that passes only because `--fail-on` leaves out what got worse. */
export function verdictOf({ regressions, problems, pairs }: Diff): {
  text: string;
  tone: 'good' | 'warn' | 'bad';
} {
  const changes = pairs.flatMap((pair) => pair.changes);
  const worse = changes.filter(({ kind }) => kind === 'failures' || kind === 'losses').length;
  const total = counted(changes.length, 'difference');
  let text = changes.length > 0 ? `No regression in ${total}` : 'No differences';
  if (regressions > 0) text = `${counted(regressions, 'regression')} in ${total}`;
  else if (worse > 0) text = `${total}, with ${worse} for the worse that --fail-on leaves out`;
  if (problems.length > 0) return { text: `${text}, but not everything could be compared`, tone: 'bad' };
  return { text, tone: regressions > 0 ? 'bad' : worse > 0 ? 'warn' : 'good' };
}

function headingOf({ old, new: next }: PairDiff): string {
  const moved = (field: 'id' | 'version'): string =>
    [...new Set([old?.[field], next?.[field]])].filter(Boolean).join(' → ');
  // A platform's version is a paragraph.
  return (next ?? old)!.kind === 'device' && moved('version')
    ? `${moved('id')} (${moved('version')})`
    : moved('id');
}

/** Checks that only begin or cease to apply share a row. */
function rowsOf({ changes, findings = [] }: PairDiff, kind: Chapter['kind']): Row[] {
  if (kind === 'findings')
    return findings.map(({ id, state, severity, title }) => ({
      subject: id,
      lines: [`${state} ${severity}: ${title}`],
    }));
  const rows = changes.filter((change) => change.kind === kind).map(rowOf);
  const isFolded = (line = ''): boolean => /^(UNSUPPORTED → PASS|PASS → UNSUPPORTED)$/.test(line);
  return [...groupBy(rows, (row) => (isFolded(row.lines[0]) ? row.lines[0] : row)).values()].map((alike) => {
    const folded = alike.map(({ subject }) => subject);
    return alike[1] ? { subject: counted(alike.length, 'check'), lines: alike[1].lines, folded } : alike[0]!;
  });
}

/** A list of sizes can hold thousands in a row. */
function withRanges(members: string[]): string[] {
  const starts = [...members.keys()].filter((at) => Number(members[at]) !== Number(members[at - 1]) + 1);
  const runs = starts.map((start, at) => members.slice(start, starts[at + 1]));
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run));
}

const answerText = (answer: Answer, unit?: string): string =>
  answer.state === 'value' ? measuredText(answer.value, unit) : `(failed: ${answer.error})`;

function rowOf(change: Change): Row {
  switch (change.about) {
    case 'check': {
      const { id, kind, old = '(not run)', new: next, marks, isUncovered, message, link } = change;
      const line = marks ? `${old} (${marks.old}) → ${next} (${marks.new})` : `${old} → ${next}`;
      const tense = kind === 'fixes' || next === 'PASS' ? 'was: ' : '';
      const lines = [isUncovered ? `${line}, uncovered: it was not judged before` : line];
      return { subject: id, lines, message: message && tense + message.replace(/\s*\n\s*/g, '; '), link };
    }
    case 'answer': {
      const [old, next] = [answerText(change.old, change.unit), answerText(change.new, change.unit)];
      const isLong = old.length + next.length > LONGEST_LINE;
      return {
        subject: change.query,
        lines: isLong ? [`from ${old}`, `to   ${next}`] : [`${old} → ${next}`],
      };
    }
    case 'members': {
      const lines = [
        ...withRanges(change.removed).map((member) => `- ${member}`),
        ...withRanges(change.added).map((member) => `+ ${member}`),
        ...change.revised.map((revision) => `~ ${revision.name} ${revision.old} → ${revision.new}`),
      ];
      return { subject: change.query, lines };
    }
    case 'presence':
      return { subject: change.message, lines: [] };
  }
}
