import type { Fault } from '../../support/faulty-driver.ts';
import { addsExtensions, NULL_HANDLE } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const svm = (...levels: string[]) => ({
  query: 'CL_DEVICE_SVM_CAPABILITIES',
  answer: levels.map((level) => `CL_DEVICE_SVM_${level}`),
});

/** No installed driver has this extension, so the faulty driver makes up every answer. */
const unifiedSvm = (answers: Record<string, Fault['answer']>): Fault[] => [
  ...addsExtensions('cl_khr_unified_svm'),
  { query: 'CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR', answer: [['CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR']] },
  ...Object.entries(answers).map(([name, answer]) => ({ query: `CL_SVM_INFO_${name}_KHR`, answer })),
];
const ANSWERS = {
  TYPE_INDEX: 0,
  CAPABILITIES: [],
  PROPERTIES: [0],
  ACCESS_FLAGS: ['CL_SVM_ALLOC_ACCESS_HOST_NOREAD_KHR'],
  BASE_PTR: NULL_HANDLE,
  SIZE: 0,
  ASSOCIATED_DEVICE_HANDLE: new Uint8Array(8).fill(1),
};

export default [
  {
    title: 'unified SVM that answers alike for every pointer',
    faults: [...unifiedSvm(ANSWERS), { call: 'clGetSVMSuggestedTypeIndexKHR', status: 'CL_INVALID_VALUE' }],
    warns: { 'svm-pointer/value/.*': 'wrong-value', 'svm-pointer/claim/.*': 'refused' },
  },
  {
    title: 'unified SVM that accepts a short buffer, and any name',
    faults: [
      ...unifiedSvm(ANSWERS),
      ...[0, 0x902].map((query) => ({ call: 'clGetSVMPointerInfoKHR', query, answer: 0 }) as const),
      { call: 'clGetSVMPointerInfoKHR', shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
    ],
    fails: {
      'svm-pointer/protocol/CL_.*': 'accepted',
      'svm-pointer/protocol/size-without-buffer': 'refused',
      'svm-pointer/error/.*': 'accepted',
    },
  },
  {
    title: 'SVM levels that work although they are not advertised',
    faults: [svm('COARSE_GRAIN_BUFFER')],
    fails: { 'svm/absent/CL_.*': 'wrong-value' },
    passes: ['svm/claim/.*'],
  },
  {
    title: 'advertised SVM levels that do not work',
    wraps: 'rusticl',
    faults: [svm('COARSE_GRAIN_BUFFER', 'FINE_GRAIN_BUFFER', 'FINE_GRAIN_SYSTEM', 'ATOMICS')],
    fails: {
      'svm/claim/.*(BUFFER|ATOMICS)': 'wrong-value',
      'svm/claim/.*SYSTEM': 'refused',
    },
  },
  {
    title: 'SVM that the host and the device do not share',
    faults: [{ call: 'clEnqueueSVMMemFill', status: 'CL_SUCCESS' }],
    fails: { 'svm/claim/.*BUFFER': 'wrong-value' },
  },
] satisfies Planted[];

/** No installed driver can allocate unified SVM. */
export const OUT_OF_REACH = ['svm-pointer/create/every-way'];
