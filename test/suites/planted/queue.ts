import type { Fault } from '../../support/faulty-driver.ts';
import { addsExtensions } from '../../support/faulty-driver/shorthand.ts';
import { FULL_SIZE, TWO_DEVICES, type Planted } from '../planted.ts';

const QUEUE_EXTENSIONS: Fault[] = [
  ...addsExtensions(
    'cl_khr_priority_hints',
    'cl_khr_throttle_hints',
    'cl_khr_create_command_queue',
    'cl_intel_command_queue_families',
  ),
  {
    query: 'CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL',
    answer: [{ properties: [], capabilities: [], count: 2, name: 'only' }],
  },
];

export default [
  {
    title: 'advertised queues that cannot be made',
    env: TWO_DEVICES,
    faults: [
      ...QUEUE_EXTENSIONS,
      { query: 'CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES', answer: ['CL_DEVICE_QUEUE_SUPPORTED'] },
      { call: 'clCreateCommandQueue*', status: 'CL_INVALID_VALUE' },
    ],
    fails: { 'queue/create/.*': ['refused', 'missing'] },
  },
  {
    title: 'queue properties that work although they are not advertised',
    wraps: 'pocl-7.1',
    faults: [
      { query: 'CL_DEVICE_QUEUE_PROPERTIES', answer: [] },
      { call: 'clCreateCommandQueue*', when: 'refused', status: 'CL_INVALID_VALUE' },
      { call: 'clSetDefaultDeviceCommandQueue', status: 'CL_SUCCESS' },
      { query: 'CL_QUEUE_REFERENCE_COUNT', add: 1 },
    ],
    fails: {
      'queue/unadvertised/.*': 'accepted',
      'device-queue/unadvertised/queue': 'wrong-error',
      'device-queue/unadvertised/replaceable-default': 'accepted',
    },
    warns: { 'queue/history/CL_QUEUE_REFERENCE_COUNT': 'wrong-value' },
    passes: ['queue/value/CL_QUEUE_REFERENCE_COUNT'],
  },
  {
    title: 'an OpenCL 1.0 queue that keeps its properties',
    wraps: 'intel-2026',
    faults: [
      { query: 'CL_DEVICE_VERSION', answer: 'OpenCL 1.0 old' },
      { call: 'clSetCommandQueueProperty', status: 'CL_SUCCESS' },
    ],
    fails: { 'queue/(history|value)/CL_QUEUE_PROPERTIES': 'wrong-value' },
    passes: ['(context|queue|event)/(create|value)/(?!CL_QUEUE_PROPERTIES$).*'],
  },
  {
    title: 'device queues that forget their history',
    wraps: 'intel-2026',
    args: FULL_SIZE,
    faults: [
      { query: 'CL_QUEUE_SIZE', add: 1 },
      { query: 'CL_QUEUE_REFERENCE_COUNT', answer: 1 },
      { call: 'clSetDefaultDeviceCommandQueue', status: 'CL_SUCCESS' },
    ],
    fails: {
      'queue/value/CL_QUEUE_SIZE': 'wrong-value',
      'device-queue/default/echo': 'wrong-value',
      'device-queue/default/made-twice': 'wrong-value',
      'device-queue/default/per-context': 'wrong-value',
      'device-queue/history/CL_QUEUE_DEVICE_DEFAULT': 'wrong-value',
    },
  },
  {
    title: "Intel's one default queue for a device, which a partition resets, disturbing no other check",
    wraps: 'intel-2026',
    fails: { 'device-queue/default/(per-context|after-partition)': 'wrong-value' },
    passes: ['device-queue/default/made-twice', 'device-queue/history/.*', 'sub-device/create/.*'],
  },
  {
    title: 'a host queue with a size, which OpenCL 2.0 does not forbid',
    plays: 'full-2.0',
    faults: [{ query: 'CL_QUEUE_SIZE', when: 'refused', answer: 0 }],
    warns: { 'queue/value/CL_QUEUE_SIZE': 'accepted' },
  },
  {
    title: 'no answer about the default device queue while there is none',
    wraps: 'intel-2026',
    warns: { 'queue/value/CL_QUEUE_DEVICE_DEFAULT': 'refused' },
  },
  {
    title: 'device queues that break the protocol',
    wraps: 'intel-2026',
    faults: [{ query: 'CL_QUEUE_SIZE', shortBuffer: 'untouched' }],
    fails: { 'queue/protocol/CL_QUEUE_SIZE': 'accepted' },
  },
  {
    title: 'queue families that are not reported',
    faults: [
      ...QUEUE_EXTENSIONS,
      { query: 'CL_QUEUE_FAMILY_INTEL', answer: 0, width: 8, shortBuffer: 'untouched' },
      { query: 'CL_QUEUE_INDEX_INTEL', answer: 0, width: 2, shortBuffer: 'untouched' },
    ],
    fails: {
      'queue/value/.*_INTEL': 'wrong-size',
      'queue/protocol/.*_INTEL': 'accepted',
    },
  },
  {
    title:
      'queues that cannot be flushed, samplers that cannot be released, and a change that is only claimed',
    wraps: 'intel-2026',
    faults: [
      { call: 'clFlush', status: 'CL_INVALID_COMMAND_QUEUE' },
      { call: 'clReleaseSampler', status: 'CL_INVALID_SAMPLER' },
      { call: 'clSetCommandQueueProperty', status: 'CL_SUCCESS' },
    ],
    fails: {
      '(queue|sampler)/create/every-way': 'refused',
      'queue/value/CL_QUEUE_PROPERTIES': /after "toggle profiling"/,
    },
  },
] satisfies Planted[];
