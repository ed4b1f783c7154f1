/** A diff as headings and rows of printable text, which the terminal, Markdown and HTML all show. */
import { isDeepStrictEqual } from 'node:util';
import { counted, groupBy } from '../results.ts';
import { valueText } from '../values.ts';
import { printable } from '../../terminal.ts';
import { isToldByOld } from './checks.ts';
import {
  KIND_TITLES,
  KINDS,
  type Answer,
  type Change,
  type CheckChange,
  type Diff,
  type Kind,
  type MembersChange,
  type PairDiff,
  type Side,
} from './model.ts';

export interface Chapter {
  kind: Kind;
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

/** One dropped extension turns off dozens of checks, which would bury everything else. */
const FOLD_FROM = 2;
const LONGEST_LINE = 80;

export function outlineOf({ pairs, failOn }: Diff): Chapter[] {
  return KINDS.flatMap((kind) => {
    const groups = pairs
      .map((pair) => ({ pair, changes: pair.changes.filter((change) => change.kind === kind) }))
      .filter(({ changes }) => changes.length > 0);
    const count = groups.reduce((sum, { changes }) => sum + changes.length, 0);
    if (count === 0) return [];
    return {
      kind,
      title: `${KIND_TITLES[kind]} (${count})`,
      isRegression: failOn.includes(kind),
      groups: groups.map(({ pair, changes }) => ({ heading: headingOf(pair), rows: rowsOf(changes, pair) })),
    };
  });
}

export function verdictOf({ regressions, problems, pairs }: Diff): string {
  const total = pairs.reduce((sum, { changes }) => sum + changes.length, 0);
  const found =
    total === 0
      ? 'No differences'
      : `${regressions ? counted(regressions, 'regression') : 'No regression'} in ${counted(total, 'difference')}`;
  return problems.length > 0 ? `${found}, but not everything could be compared` : found;
}

function headingOf(pair: PairDiff): string {
  const { backend, kind, id } = (pair.new ?? pair.old)!;
  const moved = (textOf: (side: Side) => string | undefined): string =>
    [...new Set([pair.old, pair.new].map((side) => side && textOf(side)?.trim()).filter(Boolean))].join(
      ' → ',
    );
  // A platform's version is a paragraph. A device's id says whose it is, when SYCL runs on several drivers.
  const detail = kind === 'device' ? moved(({ version }) => version) : '';
  const owner = kind === 'device' ? id.split('/').slice(0, -1).join('/') || backend : backend;
  return printable(
    `${owner} ${kind} ${moved(({ name }) => name)}${/~\d+$/.exec(id)?.[0] ?? ''}${detail && ` (${detail})`}`,
  );
}

function rowsOf(changes: Change[], pair: PairDiff): Row[] {
  const groups = groupBy(
    changes.filter((change) => !isEchoed(change, changes)),
    (change) =>
      change.about === 'check' &&
      [change.old, change.new].includes('UNSUPPORTED') &&
      change.kind !== 'failures'
        ? `${change.old} ${change.new} ${change.message}`
        : change,
  );
  return [...groups.values()].flatMap((group) => {
    const rows = group.map((change) => rowOf(change, pair));
    if (group.length < FOLD_FROM) return rows;
    return {
      ...rows[0]!,
      subject: counted(group.length, 'check'),
      link: undefined,
      folded: rows.map(({ subject }) => subject),
    };
  });
}

/** OpenCL 3.0 gives each list of names twice, and the one with versions says it all. */
function isEchoed(change: Change, changes: Change[]): boolean {
  if (change.about !== 'members') return false;
  const twin = changes.find(
    (other): other is MembersChange =>
      other.about === 'members' && other.query === `${change.query}_WITH_VERSION`,
  );
  const names = (members: string[]): string[] => members.map((member) => member.split(' ')[0]!);
  return (
    twin !== undefined &&
    isDeepStrictEqual([change.removed, change.added], [names(twin.removed), names(twin.added)])
  );
}

/** A list of sizes can hold thousands in a row. */
function withRanges(members: string[]): string[] {
  const follows = (index: number): boolean => Number(members[index]) === Number(members[index - 1]) + 1;
  const starts = [...members.keys()].filter((index) => !follows(index));
  return starts.flatMap((start, position) => {
    const run = members.slice(start, starts[position + 1]);
    return run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run;
  });
}

function answerLines(old: string, next: string): string[] {
  return old.length + next.length > LONGEST_LINE ? [`from ${old}`, `to   ${next}`] : [`${old} → ${next}`];
}

function rowOf(change: Change, pair: PairDiff): Row {
  switch (change.about) {
    case 'check':
      return {
        subject: printable(change.id),
        lines: [`${change.old} → ${change.new}`],
        message: messageOf(change),
        link: change.link,
      };
    case 'answer':
      return {
        subject: printable(change.query),
        lines: answerLines(answerText(change.old), answerText(change.new)),
      };
    case 'members':
      return {
        subject: printable(change.query),
        lines: [
          ...withRanges(change.removed).map((member) => `- ${member}`),
          ...withRanges(change.added).map((member) => `+ ${member}`),
          ...change.revised.map((revision) => `~ ${revision.name} ${revision.old} → ${revision.new}`),
        ],
      };
    case 'presence':
      return { subject: printable((pair.new ?? pair.old)!.id), lines: [change.message] };
  }
}

function messageOf(change: CheckChange): string | undefined {
  return (
    change.message &&
    printable(`${isToldByOld(change) ? 'was: ' : ''}${change.message.replace(/\s*\n\s*/g, '; ')}`)
  );
}

function answerText(answer: Answer): string {
  if (answer.state === 'absent') return '(not asked)';
  return answer.state === 'failed' ? `(failed: ${printable(answer.error)})` : valueText(answer.value);
}
