import type { Planted } from '../planted.ts';

export default [
  {
    title: "PoCL's own faults",
    fails: {
      'command-buffer/protocol/CL_(?!.*CONTEXT).*': 'accepted',
      'command-buffer/value/.*_PROPERTIES_ARRAY_KHR': 'wrong-size',
      'command-buffer/value/CL_COMMAND_BUFFER_QUEUES_KHR': 'wrong-value',
    },
  },
  {
    title: 'updates that are lost, and empty lists that PoCL refuses in one check each',
    wraps: 'pocl-7.1',
    faults: [{ call: 'clUpdateMutableCommandsKHR', status: 'CL_SUCCESS' }],
    fails: {
      'mutable-command/value/CL_MUTABLE_DISPATCH_GLOBAL_.*': /"update the (offset|global size)"/,
      '(command-buffer|mutable-command)/create/with-empty-properties': 'refused',
    },
    passes: ['(command-buffer|mutable-command)/create/every-way'],
  },
  {
    title: 'command buffers that can be neither updated nor remapped',
    wraps: 'pocl-7.1',
    faults: [
      { call: 'clUpdateMutableCommandsKHR', status: 'CL_INVALID_OPERATION' },
      { call: 'clRemapCommandBufferKHR', status: 'CL_INVALID_OPERATION' },
    ],
    fails: { '(command-buffer|mutable-command)/create/every-way': 'refused' },
  },
] satisfies Planted[];
