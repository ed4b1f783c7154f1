/** What comparisons and users' limits must know of a descriptor's value. */
import type { Kind, Reading } from '../../lit/needs/reading.ts';
import { syclEnums } from './descriptors.ts';
import type { Descriptor } from './model.ts';

const NUMBER = /^(u?int\d+_t|size_t|float|range\d|id\d)$/;

function kindOf(element: string): Kind {
  if (NUMBER.test(element)) return 'number';
  return element === 'bool' ? 'boolean' : element in syclEnums ? 'name' : 'text';
}

export function readingShape({ element, type }: Descriptor): Pick<Reading, 'kind' | 'isList' | 'members'> {
  const members = syclEnums[element];
  return {
    kind: kindOf(element),
    isList: /^(std::vector|sycl::range|sycl::id)</.test(type),
    members: members && Object.keys(members),
  };
}
