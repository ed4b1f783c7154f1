import type { Scenario } from '../objects/scenario.ts';

const svm = (...levels: string[]) => ({
  query: 'CL_DEVICE_SVM_CAPABILITIES',
  answer: levels.map((level) => `CL_DEVICE_SVM_${level}`),
});

export const PIPES_AND_SVM: Scenario[] = [
  {
    title: 'pipes that all answer as the first does',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_PIPE_PACKET_SIZE', answer: 4 },
      { query: 'CL_PIPE_MAX_PACKETS', answer: 16 },
      { query: 'CL_PIPE_PROPERTIES', answer: [0] },
      { call: 'clGetPipeInfo', shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
      ...[0, 0x902].map((query) => ({ call: 'clGetPipeInfo', query, answer: 0 }) as const),
      { query: 'CL_DEVICE_PIPE_MAX_PACKET_SIZE', add: -1 },
    ],
    fails: {
      'pipe/value/CL_PIPE_PACKET_SIZE': /is 4; expected 24/,
      'pipe/value/CL_PIPE_MAX_PACKETS': /is 16; expected 5/,
      'pipe/value/CL_PIPE_PROPERTIES': /is \[0\]; expected \[\]/,
      'pipe/protocol/CL_.*': /expected CL_INVALID_VALUE/,
      'pipe/protocol/size-without-buffer': /is CL_INVALID_VALUE/,
      'pipe/error/(.*-name.*|buffer-handle)': /is CL_SUCCESS/,
      'pipe/claim/.*/exceeded': /is CL_SUCCESS; expected CL_INVALID_PIPE_SIZE/,
    },
    passes: ['pipe/claim/.*/reached'],
  },
  {
    title: 'pipes and SVM that work although they are not advertised',
    wraps: 'intel-2026',
    faults: [svm(), { query: 'CL_DEVICE_PIPE_SUPPORT', answer: false }],
    fails: {
      'pipe/absent/pipes': /is CL_SUCCESS/,
      'svm/absent/allocation': /expected NULL/,
      'svm/absent/commands': /expected CL_INVALID_OPERATION/,
    },
  },
  {
    title: 'SVM levels that work although they are not advertised',
    faults: [svm('COARSE_GRAIN_BUFFER')],
    fails: { 'svm/absent/CL_.*': /expected NULL/ },
    passes: ['svm/claim/.*'],
  },
  {
    title: 'advertised SVM levels that do not work',
    wraps: 'rusticl',
    faults: [svm('COARSE_GRAIN_BUFFER', 'FINE_GRAIN_BUFFER', 'FINE_GRAIN_SYSTEM', 'ATOMICS')],
    fails: {
      'svm/claim/.*(BUFFER|ATOMICS)': /is NULL; expected not NULL/,
      'svm/claim/.*SYSTEM': /is CL_INVALID_OPERATION/,
    },
  },
  {
    title: 'SVM that the host and the device do not share',
    faults: [{ call: 'clEnqueueSVMMemFill', status: 'CL_SUCCESS' }],
    fails: { 'svm/claim/.*BUFFER': /after clEnqueueSVMMemFill/ },
  },
];
