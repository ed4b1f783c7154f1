/** The features of a SYCL platform or device, named as in DPC++'s end-to-end tests where those have a name. */
import type { Features } from '../core/subject.ts';
import dpcppConfig from '../generated/sycl-lit-config.ts';
import { evaluate, type Truth } from '../lit/expression.ts';
import type { Reading } from '../lit/needs/reading.ts';
import { DEVICE_TYPES, type DeviceRecord, type FeatureList, type Value } from '../report/model.ts';
import { allDescriptors, ASPECTS, descriptorsOf, EXTENSION_ASPECTS } from './catalogue/descriptors.ts';
import type { Descriptor } from './catalogue/model.ts';
import { readingShape } from './catalogue/reading.ts';
import { HAS_COUNTERPART, keyOf, OPENCL, type Outcome, type StartUp } from './evidence.ts';
import { GPU_MODEL, hasIntelDriver, INTEL_DRIVER, isGpuModel } from './gpu-features.ts';

/** What features follow from. */
interface Answers {
  record: DeviceRecord;
  startUp: StartUp;
  backend?: string;
  features: SyclFeatures;
  platform?: Answers;
  machine?: Answers[];
  ledger: { isReplay: boolean };
  recorded(key: string): Outcome | undefined;
}

const BACKEND_FEATURES = ['opencl', 'level_zero', 'cuda', 'hip', 'native_cpu', 'omp'];
const TARGETS = { spir: 'opencl || level_zero', nvidia: 'cuda', amd: 'hip', native_cpu: 'native_cpu' };

const SYNONYMS: Record<string, string> = {
  sycl: 'true',
  'spir-family': 'target-spir',
  opencl_icd: 'opencl',
  hip_amd: 'hip',
  level_zero_v1_adapter: 'level_zero',
  'opencl-cpu-rt': 'opencl && cpu',
  'non-root-user': String(process.getuid?.() !== 0),
  ...Object.fromEntries(
    Object.entries(TARGETS).flatMap(([target, backends]) => [
      [`target-${target}`, backends],
      [`any-target-is-${target}`, backends],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(dpcppConfig.features).map(([name, isPresent]) => [name, String(isPresent)]),
  ),
};

const SUB_GROUP_SIZE = /^sg-(\d+)$/;
/** A feature-test macro, perhaps with its least value. */
const MACRO = /^(SYCL_[A-Z\d_]+)(?:-(\d+)\+)?$/;
/** Versions of development kits, of which we know none to be installed. */
const KIT_VERSION = /^(cuda|level-zero-headers)-ge-/;
/** A test may be newer than the implementation and the catalogue. */
const EXTENSION_ASPECT = /^aspect-(ext|khr)_/;
const ANY_DEVICE = 'any-device-is-';
/** The macros that the suites name, besides those of the catalogue's descriptors. */
const OTHER_MACROS = ['SYCL_KHR_DEFAULT_CONTEXT', 'SYCL_KHR_QUEUE_EMPTY_QUERY'];
const PARTITIONS = {
  'partition-equally': 'partition_equally',
  'partition-by-counts': 'partition_by_counts',
  'partition-by-affinity': 'partition_by_affinity_domain',
};

const ownDescriptors = (): Descriptor[] => [...descriptorsOf('device'), ...descriptorsOf('platform')];

function includes(list: Value | undefined, member: Value): Truth {
  return Array.isArray(list) ? list.includes(member) : undefined;
}

function tell<T>(value: T | undefined, test: (value: T) => boolean): Truth {
  return value === undefined ? undefined : test(value);
}

const openclSays =
  (query: string) =>
  (subject: Answers): Truth =>
    subject.features.holds('opencl') &&
    tell(subject.recorded(keyOf(OPENCL, query)), ({ value }) => Boolean(value));

const DERIVED: Record<string, (subject: Answers) => Truth> = {
  dpcpp: ({ startUp }) => startUp.implementation?.startsWith('DPC++'),
  'sycl-compiler': ({ startUp }) => startUp.hasSourceKernels,
  'full-profile': ({ record }) =>
    tell(record.values.profile ?? record.errors.profile, (profile) => profile === 'FULL_PROFILE'),
  // An implementation without images may give 0 for all their limits.
  'image-limits': ({ record, features }) =>
    features.has('aspect-image') || tell(record.values.max_read_image_args, Boolean),
  'built-in-kernels': ({ record: { values, errors } }) =>
    tell(values.built_in_kernel_ids ?? (errors.built_in_kernel_ids && []), (ids) => [ids].flat().length > 0),
  'two-or-more-gpu-devices': ({ machine }) =>
    tell(machine, (all) => all.filter(({ record }) => record.type === 'gpu').length > 1),
  'opencl-il': openclSays('CL_DEVICE_IL_VERSION'),
  'opencl-sub-groups': openclSays('CL_DEVICE_MAX_NUM_SUB_GROUPS'),
  // SYCL kernels reach an OpenCL driver in an intermediate language.
  'takes-sycl-kernels': ({ features }) => features.holds('!custom && (!opencl || opencl-il)'),
  'opencl-twin': (subject) =>
    subject.features.holds('!opencl') &&
    tell(subject.recorded(HAS_COUNTERPART), ({ value }) => value === true),
  ...Object.fromEntries(
    Object.entries(PARTITIONS).map(([name, scheme]) => [
      name,
      ({ record }: Answers) => includes(record.values.partition_properties, scheme),
    ]),
  ),
};

export class SyclFeatures implements Features {
  constructor(private readonly subject: Answers) {}

  readonly has = (name: string): Truth => {
    const { subject } = this;
    const { values } = subject.record;
    if (Object.hasOwn(SYNONYMS, name)) return this.holds(SYNONYMS[name] as string);
    if (Object.hasOwn(DERIVED, name)) return DERIVED[name]?.(subject);
    if (BACKEND_FEATURES.includes(name)) return tell(subject.backend, (backend) => backend === name);
    if (DEVICE_TYPES.some((type) => type === name)) return tell(values.device_type, (type) => type === name);
    if (name.startsWith('aspect-')) return this.hasAspect(name.slice('aspect-'.length));
    if (name.startsWith(ANY_DEVICE))
      return (subject.machine ?? [subject]).some(({ features }) =>
        features.has(name.slice(ANY_DEVICE.length)),
      );
    if (GPU_MODEL.test(name)) return isGpuModel(name, values);
    if (INTEL_DRIVER.test(name)) return hasIntelDriver(name, values);
    const [, macro, least = 0] = MACRO.exec(name) ?? [];
    if (macro) return tell(subject.startUp.macros, (macros) => (macros[macro] ?? -1) >= Number(least));
    const [, size] = SUB_GROUP_SIZE.exec(name) ?? [];
    return size ? includes(values.sub_group_sizes, Number(size)) : false;
  };

  holds(expression: string): Truth {
    return evaluate(expression, this);
  }

  knows(name: string): boolean {
    const patterns = [GPU_MODEL, INTEL_DRIVER, SUB_GROUP_SIZE, KIT_VERSION, EXTENSION_ASPECT];
    return (
      patterns.some((pattern) => pattern.test(name)) || this.vocabulary().includes(name.replace(MACRO, '$1'))
    );
  }

  vocabulary(): string[] {
    const { record, startUp } = this.subject;
    const kinds = [...BACKEND_FEATURES, ...DEVICE_TYPES];
    const aspects = [...ASPECTS, ...Object.keys(EXTENSION_ASPECTS), ...(startUp.aspects ?? [])];
    return [
      ...kinds.flatMap((kind) => [kind, `${ANY_DEVICE}${kind}`]),
      ...Object.keys({ ...SYNONYMS, ...DERIVED, ...startUp.macros }),
      ...allDescriptors().flatMap(({ extension = '' }) => MACRO.exec(extension)?.[1] ?? []),
      ...OTHER_MACROS,
      ...aspects.map((aspect) => `aspect-${aspect}`),
      ...[record.values.sub_group_sizes ?? []].flat().map((size) => `sg-${size}`),
      ...[record.values.ext_oneapi_architecture ?? []].flat().map((name) => `arch-${name}`),
    ];
  }

  /** A device's descriptor comes before its platform's of the same name. */
  reading(query: string): Reading | undefined {
    const { record, platform } = this.subject;
    const descriptor = ownDescriptors().find(({ name }) => name === query);
    if (!descriptor) return undefined;
    const { object, extension, when, unit } = descriptor;
    const isOfPlatform = object === 'platform';
    const owner = record.kind === object ? record : isOfPlatform ? platform?.record : undefined;
    const [value, error] = [owner?.values[query], owner?.errors[query]];
    const needs =
      value === undefined ? [extension, when].find((one) => one && this.holds(one) === false) : undefined;
    return { query, value, error, needs, unit, isOfPlatform, ...readingShape(descriptor) };
  }

  queryNames(): string[] {
    return ownDescriptors().map(({ name }) => name);
  }

  list(): FeatureList {
    const names = [...new Set(this.vocabulary())].filter(
      (name) =>
        /^(aspect-(?!emulated)|sg-|partition-)/.test(name) || DEVICE_TYPES.some((type) => type === name),
    );
    const present = names.filter(this.has);
    const { values } = this.subject.record;
    const unknown = [
      ...(values.aspects ? [] : ['aspect-*']),
      ...(values.sub_group_sizes ? [] : ['sg-*']),
      ...names.filter((name) => !name.startsWith('aspect-') && this.has(name) === undefined),
    ];
    return {
      present,
      unknown,
      fromHost: present.filter((name) => /^(sg-|partition-|aspect-(fp16|ext_intel_matrix)$)/.test(name)),
    };
  }

  private hasAspect(aspect: string): Truth {
    const { record } = this.subject;
    const outcome = this.subject.recorded(keyOf(record.kind, `has(${aspect})`));
    if (typeof outcome?.value === 'boolean') return outcome.value;
    // The list could disagree with an answer that was lost.
    const wasLost = !outcome && ASPECTS.includes(aspect) && this.subject.ledger.isReplay;
    return wasLost ? undefined : includes(record.values.aspects, aspect);
  }
}
