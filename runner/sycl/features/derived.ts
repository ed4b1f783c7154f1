/** The features that each follow from a subject's answers by a rule of their own. */
import type { Truth } from '../../lit/expression.ts';
import type { DeviceRecord, Value } from '../../report/model.ts';
import { HAS_COUNTERPART, keyOf, OPENCL, type Outcome, type StartUp } from '../evidence.ts';
import { TOOLCHAIN_FEATURES } from './dpcpp.ts';

/** The part of a subject that its features follow from. */
export interface FeatureSource {
  record: DeviceRecord;
  startUp: StartUp;
  backend?: string;
  features: { has(name: string): Truth; holds(expression: string): Truth };
  platform?: FeatureSource;
  machine?: FeatureSource[];
  toolchainFeatures?: string[];
  ledger: { isReplay: boolean };
  recorded(key: string): Outcome | undefined;
}

export function includes(list: Value | undefined, member: Value): Truth {
  return Array.isArray(list) ? list.includes(member) : undefined;
}

export function ifKnown<T>(value: T | undefined, test: (value: T) => boolean): Truth {
  return value === undefined ? undefined : test(value);
}

const openclSays =
  (query: string) =>
  (subject: FeatureSource): Truth =>
    subject.features.holds('opencl') &&
    ifKnown(subject.recorded(keyOf(OPENCL, query)), ({ value }) => Boolean(value));

const listsPartition =
  (scheme: string) =>
  ({ record }: FeatureSource): Truth =>
    includes(record.values.partition_properties, scheme);

export const DERIVED: Record<string, (subject: FeatureSource) => Truth> = {
  dpcpp: ({ startUp }) => startUp.implementation?.startsWith('DPC++'),
  'sycl-compiler': ({ startUp }) => startUp.hasSourceKernels,
  'full-profile': ({ record }) =>
    ifKnown(record.values.profile ?? record.errors.profile, (profile) => profile === 'FULL_PROFILE'),
  // An implementation without images may give 0 for all their limits.
  'image-limits': ({ record, features }) =>
    features.has('aspect-image') || ifKnown(record.values.max_read_image_args, Boolean),
  'built-in-kernels': ({ record: { values, errors } }) =>
    ifKnown(
      values.built_in_kernel_ids ?? (errors.built_in_kernel_ids && []),
      (ids) => [ids].flat().length > 0,
    ),
  'two-or-more-gpu-devices': ({ machine }) =>
    ifKnown(machine, (all) => all.filter(({ record }) => record.type === 'gpu').length > 1),
  'opencl-cpu-rt': (subject) =>
    (subject.machine ?? [subject]).some(({ features }) => features.holds('opencl && cpu')),
  'opencl-il': openclSays('CL_DEVICE_IL_VERSION'),
  'opencl-sub-groups': openclSays('CL_DEVICE_MAX_NUM_SUB_GROUPS'),
  // SYCL kernels reach an OpenCL driver in an intermediate language.
  'takes-sycl-kernels': ({ features }) => features.holds('!custom && (!opencl || opencl-il)'),
  'opencl-twin': (subject) =>
    subject.features.holds('!opencl') &&
    ifKnown(subject.recorded(HAS_COUNTERPART), ({ value }) => value === true),
  ...Object.fromEntries(
    TOOLCHAIN_FEATURES.map((name) => [
      name,
      ({ toolchainFeatures = [] }: FeatureSource) => toolchainFeatures.includes(name),
    ]),
  ),
  'several-devices': ({ startUp }) => ifKnown(startUp.deviceCount, (count) => count > 1),
  'partition-equally': listsPartition('partition_equally'),
  'partition-by-counts': listsPartition('partition_by_counts'),
  'partition-by-affinity': listsPartition('partition_by_affinity_domain'),
};
