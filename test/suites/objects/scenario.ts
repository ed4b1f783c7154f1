import type { DriverName } from '../../support/drivers.ts';
import type { Fault } from '../../support/faulty-driver.ts';

/** One run of the faulty driver. */
export interface Scenario {
  title: string;
  wraps?: DriverName;
  env?: Record<string, string>;
  args?: string[];
  faults: Fault[];
  /** By a pattern of ids without `opencl/`: the message with which each that applies must fail. */
  fails: Record<string, RegExp>;
  crashes?: Record<string, RegExp>;
  warns?: Record<string, RegExp>;
  passes?: string[];
}

export const TWO_DEVICES = { POCL_DEVICES: 'pthread pthread' };

export const listing = (...names: string[]): Fault[] => [
  { query: 'CL_DEVICE_EXTENSIONS', append: ` ${names.join(' ')}` },
  { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', append: names.map((name) => ({ version: '1.0.0', name })) },
];

export const pointer = (address: bigint) => new Uint8Array(BigUint64Array.of(address).buffer);
