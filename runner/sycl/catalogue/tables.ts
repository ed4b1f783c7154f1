/** The large parts of the SYCL catalogue, in a module that is loaded on demand. */
export { default as descriptors } from '../../generated/sycl-descriptors.ts';
export { default as validators } from '../../generated/sycl-validators.cjs';
