import { findQuery } from './opencl.ts';
import { descriptors } from './sycl-tables.ts';
import type { QueryTraits, TraitsLookup } from './traits.ts';

/** A platform's descriptor is compared like the device's of the same name. */
const FINDERS: Record<string, (query: string) => QueryTraits | undefined> = {
  opencl: findQuery,
  sycl: (query) => descriptors.find(({ object, name }) => object === 'device' && name === query),
};

export const traitsOf: TraitsLookup = (backend, query) => FINDERS[backend]?.(query) ?? {};
