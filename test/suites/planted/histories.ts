/** Faults that show only in one state, after one history, or at one point of synchronization. */
import { isCommand, isKernel } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const STATUS = 'CL_EVENT_COMMAND_EXECUTION_STATUS';
const builtWith = (glob: string) => ({ query: 'CL_PROGRAM_BUILD_OPTIONS', matches: glob });

export default [
  {
    title: 'a program that is wrong after some builds alone',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_PROGRAM_BUILD_OPTIONS', replace: [' -DTWICE=%s -w', ''] },
      { query: 'CL_PROGRAM_BUILD_LOG', argument: builtWith('*SECOND*'), append: 'this_build_must_fail' },
    ],
    fails: {
      'program-build/value/CL_PROGRAM_BUILD_LOG': /build with a second kernel.*earlier build/,
      'program-build/value/CL_PROGRAM_BUILD_OPTIONS': /repeated options/,
    },
  },
  {
    title: 'kernels that are miscounted',
    faults: [{ call: 'clCreateKernelsInProgram', argument: builtWith('*SECOND*'), output: 3, add: 1 }],
    fails: { 'program/value/clCreateKernelsInProgram': 'wrong-value' },
  },
  {
    title: 'the name of an argument that a compiler has changed',
    faults: [{ query: 'CL_KERNEL_ARG_NAME', argument: isKernel('named'), replace: ['retval', 'retval1'] }],
    fails: { 'kernel-argument/value/CL_KERNEL_ARG_NAME': /odd names/ },
  },
  {
    title: "PoCL's faults that need an order of queries, a NULL entry or a second device",
    wraps: 'pocl-7.1',
    env: { POCL_DEVICES: 'cpu cpu' },
    args: ['--device', '0:1'],
    crashes: { 'program/first/CL_PROGRAM_BINARIES': 'crash' },
    fails: {
      'program-build/value/CL_PROGRAM_BUILD_STATUS': /the other device/,
      'program-build/value/.*_TOTAL_SIZE': /global variable/,
      'context/error/device-type': 'wrong-error',
    },
    warns: {
      'program/null-entry/CL_PROGRAM_BINARIES': 'crash',
      'device/platform/CL_DEVICE_EXTENSIONS_WITH_VERSION': 'wrong-value',
    },
  },
  {
    title: 'a wait that does not wait, and a cancelled command that is complete',
    faults: [
      { query: STATUS, argument: isCommand('CL_COMMAND_MAP_BUFFER'), answer: 'CL_RUNNING' },
      { query: STATUS, argument: { query: STATUS, width: 4, atLeast: 2 ** 31 }, answer: 'CL_COMPLETE' },
    ],
    fails: { [`event/synchronized/${STATUS}`]: /after a blocking map/ },
    warns: { [`event/cancelled/${STATUS}`]: 'wrong-value' },
  },
] satisfies Planted[];
