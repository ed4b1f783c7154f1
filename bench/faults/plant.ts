import type { Fault } from '../../test/support/faulty-driver.ts';

/** One change to PoCL 3.1, which may touch several queries so that they still agree. */
export type Plant = Fault | Fault[];
