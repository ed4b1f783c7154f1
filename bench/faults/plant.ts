/** Short ways to write a change to PoCL 3.1's answers. */
import type { Fault } from '../../test/support/faulty-driver.ts';

/** One change, which may touch several queries so that they still agree. */
export type Plant = Fault | Fault[];

export const says = (query: string, answer: Fault['answer']): Fault => ({ query, answer });

export const refuses = (query: string, when?: Fault['when']): Fault => ({
  query,
  when,
  status: 'CL_INVALID_VALUE',
});

export const addsExtension = (name: string, version = '1.0.0'): Fault[] => [
  { query: 'CL_DEVICE_EXTENSIONS', append: ` ${name}` },
  { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', append: [{ name, version }] },
];

export const dropsExtension = (name: string): Fault[] => [
  { query: 'CL_DEVICE_EXTENSIONS', without: name },
  { query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION', without: name },
];

export const addsFeature = (name: string): Fault => ({
  query: 'CL_DEVICE_OPENCL_C_FEATURES',
  append: [{ name, version: '3.0.0' }],
});

export const dropsFeature = (name: string): Fault => ({
  query: 'CL_DEVICE_OPENCL_C_FEATURES',
  without: name,
});

export const languages = (...versions: string[]): Fault =>
  says(
    'CL_DEVICE_OPENCL_C_ALL_VERSIONS',
    versions.map((version) => ({ name: 'OpenCL C', version })),
  );

export const NULL_HANDLE = new Uint8Array(8);
export const EMPTY = new Uint8Array(0);
