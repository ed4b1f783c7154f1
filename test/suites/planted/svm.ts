import type { Planted } from '../planted.ts';

const svm = (...levels: string[]) => ({
  query: 'CL_DEVICE_SVM_CAPABILITIES',
  answer: levels.map((level) => `CL_DEVICE_SVM_${level}`),
});

export default [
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
