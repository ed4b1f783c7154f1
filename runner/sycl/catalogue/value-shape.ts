/** What a comparison must know of a descriptor's value. */
import type { ValueType, QueryValue } from '../../lit/needs/comparison.ts';
import type { Descriptor } from './model.ts';

const NUMBER = /^(u?int\d+_t|size_t|float|range\d|id\d)$/;

function kindOf({ element, enumerators }: Descriptor): ValueType {
  if (NUMBER.test(element)) return 'number';
  return element === 'bool' ? 'boolean' : enumerators ? 'name' : 'text';
}

export function valueShape(descriptor: Descriptor): Pick<QueryValue, 'kind' | 'isList' | 'members'> {
  return {
    kind: kindOf(descriptor),
    isList: /^(std::vector|sycl::range|sycl::id)</.test(descriptor.type),
    members: descriptor.enumerators && Object.keys(descriptor.enumerators),
  };
}
