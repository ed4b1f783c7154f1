import type { Planted } from '../planted.ts';

const svm = (...levels: string[]) => ({
  query: 'CL_DEVICE_SVM_CAPABILITIES',
  answer: levels.map((level) => `CL_DEVICE_SVM_${level}`),
});

export default [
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
      'pipe/value/CL_PIPE_PACKET_SIZE': 'wrong-value',
      'pipe/value/CL_PIPE_MAX_PACKETS': 'wrong-value',
      'pipe/value/CL_PIPE_PROPERTIES': 'wrong-value',
      'pipe/protocol/CL_.*': 'accepted',
      'pipe/protocol/size-without-buffer': 'refused',
      'pipe/error/.*-name.*': 'accepted',
      'pipe/claim/.*/exceeded': 'accepted',
    },
    warns: { 'pipe/error/buffer-handle': 'accepted' },
    passes: ['pipe/claim/.*/reached'],
  },
  {
    title: 'pipes that cannot be retained, and USM that needs a device',
    wraps: 'intel-2026',
    faults: [
      { call: 'clRetainMemObject', status: 'CL_INVALID_MEM_OBJECT' },
      { call: 'clSharedMemAllocINTEL', argument: { index: 1, equals: 0 }, status: 'CL_INVALID_VALUE' },
    ],
    fails: { '(pipe|usm-allocation)/create/every-way': 'refused' },
  },
  {
    title: 'another error from clGetPipeInfo on a device without pipes',
    faults: [{ call: 'clGetPipeInfo', status: 'CL_INVALID_OPERATION' }],
    fails: { 'pipe/error/buffer-handle': 'wrong-error' },
  },
  {
    title: 'pipes and SVM that work although they are not advertised',
    wraps: 'intel-2026',
    faults: [svm(), { query: 'CL_DEVICE_PIPE_SUPPORT', answer: false }],
    fails: {
      'pipe/absent/pipes': 'accepted',
      'svm/absent/allocation': 'wrong-value',
      'svm/absent/commands': 'accepted',
    },
  },
] satisfies Planted[];
