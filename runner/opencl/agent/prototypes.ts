/** The agent's table of typed calls, in which a prototype is spelt with a letter for its result and each parameter. */
import type { Prototype } from '../functions.ts';

const LETTERS = { ptr: 'p', status: 'p', size: 'z', u32: 'u', i32: 'i', u64: 'q' } as const;

export function lettersOf({ result, parameters }: Prototype): string {
  return { status: 'i', ptr: 'p', void: 'v' }[result] + parameters.map((kind) => LETTERS[kind]).join('');
}

/** Spells alike the prototypes that a target passes alike: a pointer, a size, and an unsigned integer of their width. */
export function passedAs(letters: string, pointerBytes: number): string {
  return letters.replace(/[pz]/g, pointerBytes === 8 ? 'q' : 'u');
}
