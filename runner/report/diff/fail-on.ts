import { UserError } from '../../errors.ts';
import { KINDS, type ChangeKind } from './model.ts';

const REGRESSIONS: ChangeKind[] = ['failures', 'losses'];

const WORDS = new Map<string, ChangeKind[]>([
  ...KINDS.map((kind): [string, ChangeKind[]] => [kind, [kind]]),
  ['any', KINDS],
  ['none', []],
]);

export function parseFailOn(list: string | undefined): ChangeKind[] {
  if (list === undefined) return REGRESSIONS;
  const chosen = list.split(',').flatMap((word) => {
    const kinds = WORDS.get(word.trim().toLowerCase());
    if (!kinds) throw new UserError(`--fail-on: unknown kind "${word}": use ${[...WORDS.keys()].join(', ')}`);
    return kinds;
  });
  return KINDS.filter((kind) => chosen.includes(kind));
}
