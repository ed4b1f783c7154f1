/** What a comparison must know of a query's type. */
import type { Kind, Reading } from '../../lit/needs/reading.ts';
import { ANY_ABI, answerType } from './c-types.ts';
import type { Form, Query } from './model.ts';

const KINDS: Partial<Record<Form, Kind>> = {
  unsigned: 'number',
  signed: 'number',
  bool: 'boolean',
  version: 'version',
  text: 'text',
  name: 'text',
  struct: 'struct',
};

export function readingShape({ name, object, type, unit, separator }: Query): Reading {
  const { element, isArray } = answerType(type, ANY_ABI);
  return {
    query: name,
    isOfPlatform: object === 'platform',
    kind: KINDS[element.form] ?? 'name',
    isList: isArray || element.form === 'flags',
    members: element.members.size > 0 ? [...element.members.values()] : undefined,
    unit,
    separator,
  };
}
