/** STREAM's four operations, and their OpenCL C in each variant that is tried. */

export const PRECISIONS = { double: 8, float: 4 } as const;
export type Precision = keyof typeof PRECISIONS;

export interface Elements {
  a: number;
  b: number;
  c: number;
}

/** Near the square root of 2 less 1, so that one round of the four leaves `a` as it was, and nothing overflows. */
export const SCALAR = Math.fround(Math.SQRT2 - 1);

export interface Operation {
  name: string;
  writes: keyof Elements;
  /** How many arrays it reads. */
  reads: number;
  source: string;
  compute(elements: Elements): number;
}

export const OPERATIONS: Operation[] = [
  { name: 'Copy', writes: 'c', reads: 1, source: 'a[i]', compute: ({ a }) => a },
  { name: 'Mul', writes: 'b', reads: 1, source: 'SCALAR * c[i]', compute: ({ c }) => SCALAR * c },
  { name: 'Add', writes: 'c', reads: 2, source: 'a[i] + b[i]', compute: ({ a, b }) => a + b },
  {
    name: 'Triad',
    writes: 'a',
    reads: 2,
    source: 'b[i] + SCALAR * c[i]',
    compute: ({ b, c }) => b + SCALAR * c,
  },
];

/** The first values repeat after this many elements. It is a prime, so no vector width hides a wrong index. */
export const PERIOD = 251;

export function firstElements(index: number): Elements {
  return { a: 1 + (index % PERIOD) / 256, b: -1, c: -2 };
}

export interface Variant {
  /** Elements to a work-item, as one vector. */
  width: number;
  /** Its stores bypass the cache. */
  isStreaming: boolean;
  /** Without it, the driver chooses. */
  groupSize?: number;
}

export const PLAIN: Variant = { width: 1, isStreaming: false };
/** Each operation has a kernel for each of these. */
export const KERNEL_VARIANTS: Variant[] = [1, 2, 4, 8, 16].flatMap((width) =>
  [false, true].map((isStreaming) => ({ width, isStreaming })),
);

export function kernelName({ name }: Operation, { width, isStreaming }: Variant): string {
  return `${name}${width}${isStreaming ? '_streaming' : ''}`;
}

export function describeVariant({ width, isStreaming, groupSize }: Variant): string {
  const parts = [
    `${width} per item`,
    isStreaming && 'streaming stores',
    groupSize && `groups of ${groupSize}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function kernelSource(operation: Operation, variant: Variant, precision: Precision): string {
  const type = `${precision}${variant.width > 1 ? variant.width : ''}`;
  const parameters = ['a', 'b', 'c'].map(
    (array) => `global ${array === operation.writes ? '' : 'const '}${type} *restrict ${array}`,
  );
  const place = `${operation.writes}[i]`;
  const store = variant.isStreaming
    ? `STREAM(${operation.source}, ${place})`
    : `${place} = ${operation.source}`;
  return `kernel void ${kernelName(operation, variant)}(${parameters.join(', ')}) {
  size_t i = get_global_id(0);
  ${store};
}`;
}

export function programSource(precision: Precision): string {
  return `${precision === 'double' ? '#pragma OPENCL EXTENSION cl_khr_fp64 : enable' : ''}
#pragma OPENCL FP_CONTRACT OFF
#define SCALAR ((${precision})${SCALAR}f)
#ifdef __has_builtin
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM(value, place) __builtin_nontemporal_store(value, &place)
#endif
#endif
#ifndef STREAM
#define STREAM(value, place) place = value
#endif
kernel void start(global ${precision} *a, global ${precision} *b, global ${precision} *c) {
  size_t i = get_global_id(0);
  a[i] = 1 + (${precision})(i % ${PERIOD}) * ${1 / 256}f;
  b[i] = -1;
  c[i] = -2;
}
${OPERATIONS.flatMap((operation) => KERNEL_VARIANTS.map((variant) => kernelSource(operation, variant, precision))).join('\n')}
`;
}
