/** A diff as headings and rows of printable text, which the terminal, Markdown and HTML all show. */
import { counted, groupBy } from '../results.ts';
import { measuredText } from '../values.ts';
import { printable } from '../../terminal.ts';
import { isToldByOld } from './checks.ts';
import { itemsOf, type Item } from './items.ts';
import {
  KIND_TITLES,
  KINDS,
  type ComparedValue,
  type Change,
  type CheckChange,
  type Diff,
  type ChangeKind,
  type PairDiff,
  type Side,
} from './model.ts';

export interface Chapter {
  kind: ChangeKind;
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

const LONGEST_LINE = 80;

const NOUNS: Record<ChangeKind, [string, string?]> = {
  failures: ['new failure'],
  losses: ['lost capability', 'lost capabilities'],
  fixes: ['fix', 'fixes'],
  gains: ['gain'],
  changes: ['other change'],
  host: ['change from the host', 'changes from the host'],
};

export function outlineOf({ pairs, failOn }: Diff): Chapter[] {
  const byKind = groupBy(itemsOf(pairs), ({ kind }) => kind);
  return KINDS.flatMap((kind) => {
    const items = byKind.get(kind);
    if (!items) return [];
    return {
      kind,
      title: `${KIND_TITLES[kind]} (${items.length})`,
      isRegression: failOn.includes(kind),
      groups: [...groupBy(items, ({ pair }) => pair)].map(([pair, own]) => ({
        heading: headingOf(pair),
        rows: own.map(rowOfItem),
      })),
    };
  });
}

/** `warn` is for a diff that passes only because `--fail-on` leaves out what got worse. */
export function verdictOf({ regressions, problems, pairs, failOn }: Diff): {
  text: string;
  tone: 'good' | 'warn' | 'bad';
} {
  const items = itemsOf(pairs);
  const byKind = groupBy(items, ({ kind }) => kind);
  const isWorse = byKind.has('failures') || byKind.has('losses');
  const total = counted(items.length, 'difference');
  const kinds = KINDS.flatMap((kind) =>
    byKind.has(kind) ? counted(byKind.get(kind)!.length, ...NOUNS[kind]) : [],
  );
  let text = `No regression in ${total}`;
  if (items.length === 0) text = 'No differences';
  else if (regressions > 0) text = `${counted(regressions, 'regression')} in ${total}`;
  else if (isWorse || failOn.length === 0) text = `${total}: ${kinds.join(', ')}`;
  if (problems.length > 0) return { text: `${text}, but not everything could be compared`, tone: 'bad' };
  return { text, tone: regressions > 0 ? 'bad' : isWorse ? 'warn' : 'good' };
}

export function headingOf(pair: PairDiff): string {
  const { backend, kind, id } = (pair.new ?? pair.old)!;
  if (kind === 'host') return 'the host';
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

function rowOfItem({ changes, dependents, pair }: Item): Row {
  const row = rowOf(changes[0], pair);
  if (dependents.length > 0) {
    const message = `${dependents[0]!.old === 'UNSUPPORTED' ? 'now' : 'no longer'} tested: ${counted(dependents.length, 'check')}`;
    return { ...row, message, folded: dependents.map(({ id }) => printable(id)) };
  }
  if (changes.length === 1) return row;
  const folded = changes.map((change) => rowOf(change, pair).subject);
  return { subject: counted(changes.length, 'check'), lines: row.lines, message: row.message, folded };
}

function statusLine({ old, new: next, marks, isUncovered }: CheckChange): string {
  const line = marks
    ? `${old} (${marks.old}) → ${next} (${marks.new})`
    : `${old ?? '(no such check)'} → ${next}`;
  return printable(isUncovered ? `${line}, uncovered: it could not be judged before` : line);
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
        lines: [statusLine(change)],
        message: messageOf(change),
        link: change.link,
      };
    case 'answer':
      return {
        subject: printable(change.query),
        lines: answerLines(answerText(change.old, change.unit), answerText(change.new, change.unit)),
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

function answerText(answer: ComparedValue, unit?: string): string {
  if (answer.state === 'absent') return '(not asked)';
  return answer.state === 'failed'
    ? `(failed: ${printable(answer.error)})`
    : measuredText(answer.value, unit);
}
