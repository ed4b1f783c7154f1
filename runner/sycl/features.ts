/** The features of a SYCL platform or device, named as in DPC++'s end-to-end tests where those have a name. */
import { ASPECTS } from './catalogue/descriptors.ts';
import { evaluate, type Truth } from '../lit/expression.ts';
import { DEVICE_TYPES, type DeviceRecord, type Value } from '../report/model.ts';
import type { Features } from '../core/subject.ts';
import { keyOf, OPENCL, type Outcome, type StartUp } from './evidence.ts';

/** What features follow from. */
interface Answers {
  record: DeviceRecord;
  startUp: StartUp;
  backend?: string;
  features: SyclFeatures;
  recorded(key: string): Outcome | undefined;
}

const BACKEND_FEATURES = ['opencl', 'level_zero', 'cuda', 'hip', 'native_cpu'];

const SYNONYMS: Record<string, string> = {
  sycl: 'true',
  'run-mode': 'true',
  'build-mode': 'true',
  'build-and-run-mode': 'true',
  'preview-mode': 'false',
  'spirv-backend': 'false',
  'target-spir': 'opencl || level_zero',
  'target-nvidia': 'cuda',
  'target-amd': 'hip',
  'target-native_cpu': 'native_cpu',
};

/** Models of GPU, which only a vendor's extension can tell apart. */
const GPU_MODEL = /^(gpu-(intel|amd)|arch-(intel|nvidia|amd)_gpu)(?![a-z])/;
const SUB_GROUP_SIZE = /^sg-(\d+)$/;
const ANY_DEVICE = 'any-device-is-';

function includes(list: Value | undefined, member: Value): Truth {
  return Array.isArray(list) ? list.includes(member) : undefined;
}

function tell(value: Value | undefined, test: (value: Value) => boolean): Truth {
  return value === undefined ? undefined : test(value);
}

const DERIVED: Record<string, (subject: Answers) => Truth> = {
  dpcpp: ({ startUp }) => startUp.implementation?.startsWith('DPC++'),
  'sycl-compiler': ({ startUp }) => startUp.hasSourceKernels,
  'full-profile': ({ record }) => record.values.profile === 'FULL_PROFILE',
  // An implementation without images may give 0 for all their limits.
  'image-limits': ({ record, features }) =>
    features.has('aspect-image') || tell(record.values.max_read_image_args, Boolean),
  // SYCL kernels reach an OpenCL driver in an intermediate language.
  'takes-sycl-kernels': (subject) =>
    subject.features.holds('!custom') &&
    (subject.features.holds('!opencl') ||
      Boolean(subject.recorded(keyOf(OPENCL, 'CL_DEVICE_IL_VERSION'))?.value)),
  'opencl-sub-groups': (subject) =>
    Boolean(subject.recorded(keyOf(OPENCL, 'CL_DEVICE_MAX_NUM_SUB_GROUPS'))?.value),
  'partition-equally': ({ record }) => includes(record.values.partition_properties, 'partition_equally'),
  'partition-by-counts': ({ record }) => includes(record.values.partition_properties, 'partition_by_counts'),
  'partition-by-affinity': ({ record }) =>
    includes(record.values.partition_properties, 'partition_by_affinity_domain'),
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
    // Each device has a run of its own, in which it is the only one.
    if (name.startsWith(ANY_DEVICE)) return this.has(name.slice(ANY_DEVICE.length));
    if (GPU_MODEL.test(name)) return this.has('gpu') === false ? false : undefined;
    const [, size] = SUB_GROUP_SIZE.exec(name) ?? [];
    return size ? includes(values.sub_group_sizes, Number(size)) : false;
  };

  holds(expression: string): Truth {
    return evaluate(expression, this);
  }

  knows(name: string): boolean {
    return GPU_MODEL.test(name) || SUB_GROUP_SIZE.test(name) || this.vocabulary().includes(name);
  }

  vocabulary(): string[] {
    const kinds = [...BACKEND_FEATURES, ...DEVICE_TYPES];
    const { sub_group_sizes: sizes } = this.subject.record.values;
    return [
      ...kinds.flatMap((kind) => [kind, `${ANY_DEVICE}${kind}`]),
      ...Object.keys({ ...SYNONYMS, ...DERIVED }),
      ...[...ASPECTS, ...(this.subject.startUp.aspects ?? [])].map((aspect) => `aspect-${aspect}`),
      ...(Array.isArray(sizes) ? sizes.map((size) => `sg-${size}`) : []),
    ];
  }

  private hasAspect(aspect: string): Truth {
    const { record } = this.subject;
    const answer = this.subject.recorded(keyOf(record.kind, `has(${aspect})`))?.value;
    return typeof answer === 'boolean' ? answer : includes(record.values.aspects, aspect);
  }
}
