import type { Fault } from '../../support/faulty-driver.ts';
import { addsExtensions } from '../../support/faulty-driver/shorthand.ts';
import type { Planted } from '../planted.ts';

const BINARY = 'CL_SEMAPHORE_TYPE_BINARY_KHR';

/** No installed driver has semaphores, so the faulty driver makes up a handle and every answer. */
const SEMAPHORES: Fault[] = [
  ...addsExtensions('cl_khr_semaphore', 'cl_khr_external_semaphore'),
  { query: 'CL_DEVICE_SEMAPHORE_TYPES_KHR', answer: [BINARY] },
  { query: 'CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR', answer: ['CL_SEMAPHORE_HANDLE_SYNC_FD_KHR'] },
];
const MADE_UP: Fault = { call: 'clCreateSemaphoreWithPropertiesKHR', shift: 64 };

export default [
  {
    title: 'semaphores that cannot be made',
    faults: [...SEMAPHORES, { call: 'clCreateSemaphoreWithPropertiesKHR', status: 'CL_INVALID_VALUE' }],
    fails: { 'semaphore/create/(?!signalled).*': 'refused' },
  },
  {
    title: 'semaphores that answer with constants',
    faults: [
      ...SEMAPHORES,
      MADE_UP,
      { call: 'clGetSemaphoreInfoKHR', answer: 0n, shortBuffer: 'untouched', checksSizeWithoutBuffer: true },
      { query: 'CL_SEMAPHORE_PAYLOAD_KHR', answer: 1 },
    ],
    fails: {
      'semaphore/value/.*': ['wrong-value', 'wrong-size'],
      'semaphore/protocol/CL_.*': 'accepted',
      'semaphore/protocol/size-without-buffer': 'refused',
      'semaphore/error/.*': 'accepted',
      'semaphore/create/signalled': 'missing',
    },
  },
  {
    title: 'a semaphore that is right in all but one answer',
    faults: [
      ...addsExtensions('cl_khr_semaphore'),
      MADE_UP,
      { query: 'CL_SEMAPHORE_TYPE_KHR', answer: BINARY },
      { query: 'CL_SEMAPHORE_PAYLOAD_KHR', answer: 0 },
      { query: 'CL_SEMAPHORE_REFERENCE_COUNT_KHR', answer: 1 },
      { query: 'CL_SEMAPHORE_PROPERTIES_KHR', answer: ['CL_SEMAPHORE_TYPE_KHR', 1, 0] },
    ],
    fails: { 'semaphore/value/CL_SEMAPHORE_PROPERTIES_KHR': 'wrong-value' },
    passes: ['semaphore/(value|protocol)/CL_SEMAPHORE_(TYPE|PAYLOAD|REFERENCE_COUNT)_KHR'],
  },
  {
    title: 'semaphores that cannot be waited for',
    faults: [
      ...SEMAPHORES,
      MADE_UP,
      { call: 'clEnqueueSignalSemaphoresKHR', status: 'CL_SUCCESS' },
      { call: 'clEnqueueWaitSemaphoresKHR', status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'semaphore/create/every-way': 'refused' },
  },
] satisfies Planted[];

// The faulty driver cannot count the references to a semaphore that it made up.
export const OUT_OF_REACH = ['semaphore/history/CL_SEMAPHORE_REFERENCE_COUNT_KHR'];
