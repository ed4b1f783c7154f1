/** The features of a SYCL platform or device, named as in DPC++'s end-to-end tests where those have a name. */
import { isHidden } from '../../report/hidden.ts';
import type { Features } from '../../core/subject.ts';
import { evaluate, type Truth } from '../../lit/expression.ts';
import type { QueryValue } from '../../lit/needs/comparison.ts';
import { DEVICE_TYPES, type Citation, type FeatureList } from '../../report/model.ts';
import { allDescriptors, ASPECTS, descriptorsOf, EXTENSION_ASPECTS } from '../catalogue/descriptors.ts';
import type { Descriptor } from '../catalogue/model.ts';
import { valueShape } from '../catalogue/value-shape.ts';
import { keyOf } from '../evidence.ts';
import { DERIVED, ifKnown, includes, type FeatureSource } from './derived.ts';
import { GPU_MODEL, hasIntelDriver, INTEL_DRIVER, isGpuModel, SYNONYMS } from './dpcpp.ts';

const BACKEND_FEATURES = ['opencl', 'level_zero', 'cuda', 'hip', 'native_cpu', 'omp'];
const SUB_GROUP_SIZE = /^sg-(\d+)$/;
/** A feature-test macro, perhaps with its least value. */
export const MACRO = /^(SYCL_[A-Z\d_]+)(?:-(\d+)\+)?$/;
/** Versions of development kits, of which we know none to be installed. */
const KIT_VERSION = /^(cuda|level-zero-headers)-ge-/;
/** A test may be newer than the implementation and the catalogue. */
const EXTENSION_ASPECT = /^aspect-(ext|khr)_/;
const ANY_DEVICE = 'any-device-is-';
/** The macros that the suites name, besides those of the catalogue's descriptors. */
const OTHER_MACROS = ['SYCL_KHR_DEFAULT_CONTEXT', 'SYCL_KHR_QUEUE_EMPTY_QUERY'];
const DECIDING = ['aspects', 'device_type', 'sub_group_sizes', 'partition_properties', 'profile'];
/** The ids of the bundled checks that can fail for want of a descriptor's value. */
export const descriptorChecks = (object: string, name: string): [string, string] => [
  `sycl/${object}/value/${name}`,
  `sycl/${object}/type/${name}`,
];
const ownDescriptors = (): Descriptor[] => [...descriptorsOf('device'), ...descriptorsOf('platform')];

export class SyclFeatures implements Features {
  private known = new Set<string>();

  constructor(private readonly subject: FeatureSource) {}

  readonly has = (name: string): Truth => {
    const { subject } = this;
    const { values } = subject.record;
    if (Object.hasOwn(SYNONYMS, name)) return this.holds(SYNONYMS[name] as string);
    if (Object.hasOwn(DERIVED, name)) return DERIVED[name]?.(subject);
    if (BACKEND_FEATURES.includes(name)) return ifKnown(subject.backend, (backend) => backend === name);
    if (DEVICE_TYPES.some((type) => type === name))
      return ifKnown(values.device_type, (type) => type === name);
    if (name.startsWith('aspect-')) return this.hasAspect(name.slice('aspect-'.length));
    if (name.startsWith(ANY_DEVICE))
      return (subject.machine ?? [subject]).some(({ features }) =>
        features.has(name.slice(ANY_DEVICE.length)),
      );
    if (GPU_MODEL.test(name)) return isGpuModel(name, values);
    if (INTEL_DRIVER.test(name)) return hasIntelDriver(name, values);
    const [, macro, least = 0] = MACRO.exec(name) ?? [];
    if (macro) return ifKnown(subject.startUp.macros, (macros) => (macros[macro] ?? -1) >= Number(least));
    const [, size] = SUB_GROUP_SIZE.exec(name) ?? [];
    return size ? includes(values.sub_group_sizes, Number(size)) : false;
  };

  holds(expression: string): Truth {
    return evaluate(expression, this);
  }

  knows(name: string): boolean {
    const patterns = [GPU_MODEL, INTEL_DRIVER, SUB_GROUP_SIZE, KIT_VERSION, EXTENSION_ASPECT];
    if (patterns.some((pattern) => pattern.test(name))) return true;
    const word = name.replace(MACRO, '$1');
    // The vocabulary is slow to list, and only grows as the subject answers.
    if (!this.known.has(word)) this.known = new Set(this.vocabulary());
    return this.known.has(word);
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
  queryValue(query: string): QueryValue | undefined {
    const { record, platform } = this.subject;
    const descriptor = ownDescriptors().find(({ name }) => name === query);
    if (!descriptor) return undefined;
    const { object, extension, when, unit } = descriptor;
    const isOfPlatform = object === 'platform';
    const owner = record.kind === object ? record : isOfPlatform ? platform?.record : undefined;
    const [value, error] = [owner?.values[query], owner?.errors[query]];
    const needs =
      value === undefined ? [extension, when].find((one) => one && this.holds(one) === false) : undefined;
    const isDigest = value !== undefined && isHidden(owner ?? record, query);
    return { query, value, error, needs, unit, isOfPlatform, isDigest, ...valueShape(descriptor) };
  }

  queryNames(): string[] {
    return ownDescriptors().map(({ name }) => name);
  }

  blockers(expression: string): string[] {
    if (this.holds(expression) !== undefined) return [];
    const { record, platform } = this.subject;
    // The features follow from a few descriptors, and of those only the ones that gave no value can be to blame.
    return [record, ...(platform ? [platform.record] : [])].flatMap(({ kind, errors }) =>
      DECIDING.filter((name) => name in errors).flatMap((name) => descriptorChecks(kind, name)),
    );
  }

  followsHost(name: string): boolean {
    return (
      this.subject.record.type === 'cpu' && /^(sg-|partition-|aspect-(fp16|ext_intel_matrix)$)/.test(name)
    );
  }

  decidedBy({ step }: Citation): string[] {
    const [, aspect] = /^device\/has\((\w+)\)$/.exec(step) ?? [];
    return aspect ? [`aspect-${aspect}`] : [];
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
      fromHost: [
        ...names.filter((name) => this.followsHost(name)),
        ...(this.followsHost('sg-') ? ['sg-*'] : []),
      ],
    };
  }

  private hasAspect(aspect: string): Truth {
    const { record } = this.subject;
    const outcome = this.subject.recorded(keyOf(record.kind, `has(${aspect})`));
    if (typeof outcome?.value === 'boolean') return outcome.value;
    // The list of aspects is no substitute for a lost answer of has(), since the two may disagree.
    const wasLost = !outcome && ASPECTS.includes(aspect) && this.subject.ledger.isReplay;
    return wasLost ? undefined : includes(record.values.aspects, aspect);
  }
}
