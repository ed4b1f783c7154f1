import catalogue from '../../generated/sycl-catalogue.ts';

/** As they were built, without users' entries. */
export const { descriptors } = catalogue;
