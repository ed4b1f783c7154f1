/** Short ways to write common faults. */
import type { Fault } from './fault.ts';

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

export const addsExtensions = (...names: string[]): Fault[] => names.flatMap((name) => addsExtension(name));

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

/** Chooses calls by one argument that is a number or a size. */
export const where = (index: number, equals: number | string) => ({ argument: { index, equals } });

export const inSource = (from: string, to: string): Fault => ({
  call: 'clCreateProgramWithSource',
  replace: [from, to],
});

export const pointer = (address: bigint) => new Uint8Array(BigUint64Array.of(address).buffer);
export const NULL_HANDLE = pointer(0n);
export const EMPTY = new Uint8Array(0);
