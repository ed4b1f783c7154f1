import { UserError } from '../../errors.ts';
import { KINDS, type ChangeKind } from './model.ts';

const WORDS: string[] = [...KINDS, 'any', 'none'];

export function parseFailOn(list = 'failures,losses'): ChangeKind[] {
  const words = list.split(',').map((word) => word.trim().toLowerCase());
  const unknown = words.find((word) => !WORDS.includes(word));
  if (unknown !== undefined)
    throw new UserError(`--fail-on: unknown kind "${unknown}": use ${WORDS.join(', ')}`);
  return KINDS.filter((kind) => words.includes(kind) || words.includes('any'));
}
