import { findQuery } from './opencl.ts';
import type { TraitsLookup } from './traits.ts';

export const traitsOf: TraitsLookup = (backend, query) => (backend === 'opencl' && findQuery(query)) || {};
