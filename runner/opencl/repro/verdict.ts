/** The C that ends a program, with 1 if the fault is present, 0 if it is gone and 2 if there is no telling. */
import { COLUMNS } from './c-text.ts';
import { any, not } from './logic.ts';

const SHORT_CONDITION = 24;
export const GONE = String.raw`QUIT(0, "The fault is gone.\n");`;
export const PRESENT = String.raw`QUIT(1, "The fault is present.\n");`;
const UNJUDGED = String.raw`QUIT(2, "Cannot tell: this program only shows the answers; compare them with the comment.\n");`;
const CHANGED = String.raw`QUIT(2, "Cannot tell: an answer has changed, and only infocheck can judge the new one.\n");`;

/** C conditions, of which the first that holds decides. If none does, the fault is present. */
export type Rulings = { when: string; outcome: 'gone' | 'unclear' }[];

/** For a program with one case. */
export function conclusion(rulings: Rulings): string[] {
  const [only, another] = rulings;
  if (only?.outcome === 'gone' && !another && only.when !== '1' && only.when.length < SHORT_CONDITION) {
    const isPresent = not(only.when);
    return [`QUIT(${isPresent}, "The fault is %s.\\n", ${isPresent} ? "present" : "gone");`];
  }
  const lines: string[] = [];
  for (const { when, outcome } of rulings) {
    const ending = outcome === 'gone' ? GONE : when === '1' ? UNJUDGED : CHANGED;
    if (when === '1') return [...lines, ending];
    lines.push(`if (${when})${when.length + ending.length > COLUMNS - 8 ? '\n  ' : ' '}${ending}`);
  }
  return [...lines, PRESENT];
}

export const START_OF_TALLY = 'int present = 0, unclear = 0;';

/** Counts the outcome of one case among several. */
export function tally(rulings: Rulings): string[] {
  const unclear = rulings.filter(({ outcome }) => outcome === 'unclear').map(({ when }) => when);
  const gone = rulings.find(({ outcome }) => outcome === 'gone')?.when ?? '0';
  const present = gone === '1' ? [] : [gone === '0' ? 'present++;' : `present += ${not(gone)};`];
  return unclear.length > 0
    ? [`if (${any(unclear)}) unclear++;`, ...present.map((line) => `else ${line}`)]
    : present;
}

export function conclusionOfTally(caseCount: number): string[] {
  return [
    `if (present) QUIT(1, "The fault is present, in %d of ${caseCount} cases.\\n", present);`,
    `if (unclear) ${CHANGED}`,
    GONE,
  ];
}
