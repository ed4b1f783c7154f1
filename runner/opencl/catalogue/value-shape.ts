/** What a comparison must know of a query's type. */
import type { ValueType, QueryValue } from '../../lit/needs/comparison.ts';
import { ANY_ABI, answerType } from './c-types.ts';
import type { Form, Query } from './model.ts';

const KINDS: Partial<Record<Form, ValueType>> = {
  unsigned: 'number',
  signed: 'number',
  bool: 'boolean',
  version: 'version',
  text: 'text',
  name: 'text',
  struct: 'struct',
};

export function valueShape({ name, object, type, unit, separator }: Query): QueryValue {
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
