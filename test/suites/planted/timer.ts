import type { Planted } from '../planted.ts';

export default [
  {
    title: 'clocks that stand still',
    wraps: 'pocl-7.1',
    faults: [
      { call: 'clGet*Timer', answer: 5n },
      { call: 'clGet*Timer', when: 'refused', status: 'CL_SUCCESS' },
    ],
    fails: {
      'timer/(host|device)-clock': 'wrong-value',
      'timer/error/null-output': 'accepted',
    },
  },
  {
    title: 'timers that are advertised and do not work',
    faults: [{ query: 'CL_PLATFORM_HOST_TIMER_RESOLUTION', answer: 1 }],
    fails: { 'timer/CL_PLATFORM_HOST_TIMER_RESOLUTION': 'refused' },
  },
  {
    title: 'timers that work and are not advertised',
    wraps: 'pocl-7.1',
    faults: [{ query: 'CL_PLATFORM_HOST_TIMER_RESOLUTION', answer: 0 }],
    fails: { 'timer/CL_PLATFORM_HOST_TIMER_RESOLUTION': 'accepted' },
  },
] satisfies Planted[];
