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
] satisfies Planted[];
