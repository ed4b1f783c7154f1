/** Short ways to write common faults. */
import type { ArgumentTest, Fault } from './fault.ts';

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

/** Tests of a call's first argument, for a fault's `argument`. */
export const isCommand = (type: string): ArgumentTest => ({ query: 'CL_EVENT_COMMAND_TYPE', equals: type });
export const isKernel = (glob: string): ArgumentTest => ({ query: 'CL_KERNEL_FUNCTION_NAME', matches: glob });
export const takes = (glob: string): ArgumentTest => ({ query: 'CL_KERNEL_ARG_TYPE_NAME', matches: glob });
export const hasUnits = (count: number): ArgumentTest => ({
  query: 'CL_DEVICE_MAX_COMPUTE_UNITS',
  equals: count,
});
export const IS_SUB_DEVICE: ArgumentTest = { query: 'CL_DEVICE_PARENT_DEVICE', atLeast: 1 };
/** Any type that is neither a pointer nor built in. */
export const TAKES_STRUCT = takes(
  '!(*[*]|*_t|?(u|unsigned )@(char|short|int|long)*([0-9])|@(half|float|double)*([0-9]))',
);

/** Each query gives the other's answer, in the calls that `only` chooses. */
export const swaps = (one: string, other: string, only: Fault = {}): Fault[] => [
  { query: one, answerOf: { query: other }, ...only },
  { query: other, answerOf: { query: one }, ...only },
];

/** Puts lines before every source, which the program does not show when it is asked for its source. */
export function beforeSource(...lines: string[]): Fault[] {
  const text = [...lines, '#line 1', ''].join('\n');
  return [
    { call: 'clCreateProgramWithSource', prepend: text },
    { query: 'CL_PROGRAM_SOURCE', replace: [text, ''] },
  ];
}

export const withholdsFunction = (glob: string): Fault => ({
  call: 'clGetExtensionFunctionAddressForPlatform',
  argument: { index: 1, matches: glob },
  status: 'CL_INVALID_VALUE',
});

export const pointer = (address: bigint) => new Uint8Array(BigUint64Array.of(address).buffer);
export const NULL_HANDLE = pointer(0n);
export const EMPTY = new Uint8Array(0);
