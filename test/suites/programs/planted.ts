import type { DriverName } from '../../support/drivers.ts';
import type { Fault } from '../../support/faulty-driver.ts';

/** Patterns of whole ids, less `opencl/`, each with the message that all its results must have. */
export type Findings = Record<string, RegExp>;

/** One run of a driver with many faults. */
export interface Planted {
  title: string;
  wraps?: DriverName;
  fullSize?: true;
  faults: Fault[];
  finds: Findings;
  /** Patterns of ids that must still pass. */
  spares?: string[];
}

/** Matches a call by one argument that is a number or a size. */
export const where = (index: number, equals: number) => ({ argument: { index, equals } });

export const inSource = (from: string, to: string): Fault => ({
  call: 'clCreateProgramWithSource',
  replace: [from, to],
});
