/** The features of an OpenCL platform or device, all of which follow from the values in its record. */
import {
  extensions,
  features,
  findQuery,
  queriesOf,
  languageFeatures,
  queryNamed,
  satisfies,
  valueCheckOf,
  versions,
} from './catalogue/queries.ts';
import { comparisonsIn, evaluate, featuresIn, type Truth } from '../lit/expression.ts';
import type { QueryValue } from '../lit/needs/comparison.ts';
import { valueShape } from './catalogue/value-shape.ts';
import { isHidden } from '../report/hidden.ts';
import { listedFormats } from './image-formats.ts';
import type { Query } from './catalogue/model.ts';
import type { Citation, DeviceRecord, FeatureList, Value } from '../report/model.ts';
import type { Features } from '../core/subject.ts';

const VERSION = /^opencl-(\d+\.\d+)(\+?)$/;
const EXTENSION = /^(cl(?:es)?_\w+)(?:-([\d.]+)\+)?$/;
const LANGUAGE_FEATURE = /^__opencl_c_\w+$/;
const OF_PLATFORM = 'platform-';

/** Features that an upgrade may turn off, or that say nothing of the driver. */
const NO_CAPABILITY = /^(embedded-|lists-|opencl-2\.x$|imported$|luid-valid$)|-minimums$/;
/** On a CPU device these follow from the model, the layout of the cores or the width of a pointer. */
const FROM_HOST = /^(partition-by-affinity|global-cache|64-bit-addresses)$/;
const AT_LEAST = /^(.+)-([\d.]+)\+$/;
/** The bits that one clinfo or the other leaves out of a partial value. */
const HIDDEN_BITS = ['CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT', 'CL_FP_SOFT_FLOAT'];

type NameVersion = { name: string; version: string };

/** Compares dotted numbers; missing parts count as 0. */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a.split('.'), b.split('.')];
  return [0, 1, 2].map((part) => Number(left[part] ?? 0) - Number(right[part] ?? 0)).find(Boolean) ?? 0;
}

/** The queries whose answers can settle a feature expression about a device, or about a platform. */
export function queriesBehind(expression: string, prefix = 'CL_DEVICE'): string[] {
  const behind = (name: string): string[] => {
    if (name.startsWith(OF_PLATFORM)) return queriesBehind(name.slice(OF_PLATFORM.length), 'CL_PLATFORM');
    if (VERSION.test(name)) return [`${prefix}_VERSION`];
    if (LANGUAGE_FEATURE.test(name)) return ['CL_DEVICE_OPENCL_C_FEATURES'];
    const [, extension, revision] = EXTENSION.exec(name) ?? [];
    if (extension) return [`${prefix}_EXTENSIONS${revision ? '_WITH_VERSION' : ''}`];
    const { query, otherwise = 'false' } = features[name] ?? {};
    return query ? [query] : queriesBehind(otherwise, prefix);
  };
  // What comes before a pattern tells the kind of feature that it matches.
  const names = featuresIn(expression.replace(/\{\{.+?\}\}/g, 'any'));
  return [...new Set(names.flatMap(behind))];
}

export class OpenclFeatures implements Features {
  private readonly settled = new Map<string, boolean>();
  private readonly prefix: string;
  private listed?: Set<string>;
  private cautious?: OpenclFeatures;
  /** A user's query may have a condition that leads back to itself. */
  private readonly beingRead = new Set<string>();

  constructor(
    private readonly record: DeviceRecord,
    private readonly platform?: OpenclFeatures,
    /** Given this, its counterpart, it leaves unknown whatever follows from a name that an open-ended list lacks. */
    private readonly trusting?: OpenclFeatures,
  ) {
    this.prefix = record.kind === 'platform' ? 'CL_PLATFORM' : 'CL_DEVICE';
  }

  readonly has = (name: string): Truth => {
    const truth = this.settled.get(name) ?? this.derive(name);
    if (truth !== undefined) this.settled.set(name, truth);
    return truth;
  };

  holds(expression: string): Truth {
    return evaluate(expression, this);
  }

  /** Whether the expression's truth might change if a paste's lists went on. */
  restsOnOpenEnd(expression: string): boolean {
    if (!this.record.importedFrom) return false;
    return this.cautiously().holds(expression) !== this.holds(expression);
  }

  knows(name: string): boolean {
    if (name.startsWith(OF_PLATFORM)) return this.knows(name.slice(OF_PLATFORM.length));
    const stem = EXTENSION.exec(name)?.[1] ?? name;
    return extensions.includes(stem) || Object.hasOwn(features, stem) || this.vocabulary().includes(stem);
  }

  vocabulary(): string[] {
    return [
      'opencl',
      ...versions.flatMap((version) => [`opencl-${version}`, `opencl-${version}+`]),
      ...Object.keys(features),
      ...extensions,
      ...languageFeatures,
      ...(this.extensionNames() ?? []),
      ...(this.nameVersions('CL_DEVICE_OPENCL_C_FEATURES') ?? []).map(({ name }) => name),
    ];
  }

  get system(): string | undefined {
    return this.record.host?.os;
  }

  queryNames(): string[] {
    return [...queriesOf('platform'), ...queriesOf('device')].map(({ name }) => name);
  }

  queriesBehind(feature: string): string[] {
    return queriesBehind(feature, this.prefix);
  }

  queryValue(name: string): QueryValue | undefined {
    const query = findQuery(name);
    if (query?.object === 'platform' && this.platform) return this.platform.queryValue(name);
    if (query?.object !== 'platform' && query?.object !== 'device') return undefined;
    if (isHidden(this.record, query.name) && query.name in this.record.values)
      return { ...valueShape(query), value: this.record.values[query.name], isDigest: true };
    const reading = { ...valueShape(query), value: this.wellFormed(query.name) };
    if (this.record.partialValues?.[query.name]) reading.hidden = HIDDEN_BITS;
    if (reading.value !== undefined || this.beingRead.has(query.name)) return reading;
    this.beingRead.add(query.name);
    const applies = this.holds(query.when);
    this.beingRead.delete(query.name);
    if (applies === false) return { ...reading, needs: query.when };
    return {
      ...reading,
      error: query.name in this.record.values ? 'ill-formed' : this.record.errors[query.name],
    };
  }

  /** Whether it was asked, and gave no answer or one that is not of its type. */
  hasFailed({ name, object }: Query): boolean {
    if (object === 'platform' && this.platform) return this.platform.hasFailed(queryNamed(name));
    const { values, errors } = this.record;
    return name in errors || (name in values && this.wellFormed(name) === undefined);
  }

  blockers(expression: string): string[] {
    const open = featuresIn(expression.replace(/\{\{.+?\}\}/g, 'any')).filter(
      (name) => this.has(name) === undefined,
    );
    const names = [
      ...open.flatMap((name) => this.queriesBehind(name)),
      ...comparisonsIn(expression).map(({ query }) => query),
    ];
    // A query that was never asked waits on those that say whether it applies.
    return names
      .flatMap((name) => findQuery(name) ?? [])
      .flatMap((query) =>
        this.hasFailed(query)
          ? valueCheckOf(query)
          : query.when === expression
            ? []
            : this.blockers(query.when),
      );
  }

  followsHost(name: string): boolean {
    const { type, host } = this.record;
    return type === 'cpu' && (FROM_HOST.test(name) || (name.startsWith('partition') && host?.cores === 1));
  }

  decidedBy({ step }: Citation): string[] {
    return Object.keys(features).filter((name) => step === `device/${features[name]?.query}`);
  }

  /** The capabilities whose loss a baseline should notice. Of anything versioned, only the highest. */
  list(): FeatureList {
    const catalogued = Object.keys(features).filter((name) => !NO_CAPABILITY.test(name));
    const languageNames =
      this.has('opencl-3.0+') === false ? [] : this.nameVersions('CL_DEVICE_OPENCL_C_FEATURES');
    const own = this.versionAndExtensions();
    const platform = this.platform?.versionAndExtensions();
    const ofPlatform = (names: string[] = []): string[] => names.map((name) => OF_PLATFORM + name);
    const holding = catalogued.filter(this.has);
    const isOutdone = (name: string): boolean => {
      const [, stem, version = ''] = AT_LEAST.exec(name) ?? [];
      const others = stem ? holding.map((other) => AT_LEAST.exec(other)) : [];
      return others.some((other) => other?.[1] === stem && compareVersions(other?.[2] ?? '', version) > 0);
    };
    const present = [
      ...own.present,
      ...ofPlatform(platform?.present),
      ...(languageNames ?? []).map(({ name }) => name),
      ...holding.filter((name) => !isOutdone(name)),
    ];
    const unknown = [
      ...own.unknown,
      ...ofPlatform(platform?.unknown),
      ...(languageNames ? [] : ['__opencl_c_*']),
      ...catalogued
        .filter((name) => this.has(name) === undefined)
        .map((name) => name.replace(AT_LEAST, '$1')),
    ];
    return {
      present: [...new Set(present)].sort(),
      unknown: [...new Set(unknown)].sort(),
      formats: listedFormats(this.record),
      fromHost: catalogued.filter((name) => this.followsHost(name)),
    };
  }

  /** A value that is there and of its type. */
  wellFormed(query: string): Value | undefined {
    const value = this.record.partialValues?.[query] ?? this.record.values[query];
    return value !== undefined && satisfies(queryNamed(query).schema.validator, value) ? value : undefined;
  }

  private cautiously(): OpenclFeatures {
    return (this.cautious ??= new OpenclFeatures(this.record, this.platform?.cautiously(), this));
  }

  private asListedIn(query: string, isListed: Truth): Truth {
    return this.trusting && !isListed && this.record.openEnded?.includes(query) ? undefined : isListed;
  }

  private versionAndExtensions(): Required<Pick<FeatureList, 'present' | 'unknown'>> {
    const version = this.version();
    const names = this.extensionNames();
    const revisions = this.nameVersions(`${this.prefix}_EXTENSIONS_WITH_VERSION`);
    const withRevision = (name: string): string => {
      const revision = revisions?.find((entry) => entry.name === name)?.version ?? '1.0.0';
      return revision === '1.0.0' ? name : `${name}-${revision}+`;
    };
    return {
      present: [
        ...(version ? [`opencl-${version}+`] : []),
        ...[...(names ?? [])].filter((name) => EXTENSION.test(name)).map(withRevision),
      ],
      unknown: [...(version ? [] : ['opencl']), ...(names ? [] : ['cl_*', 'cles_*'])],
    };
  }

  private version(): string | undefined {
    return /\d+\.\d+/.exec(String(this.record.values[`${this.prefix}_VERSION`]))?.[0];
  }

  private derive(name: string): Truth {
    if (name === 'opencl' || name === 'opencl-1.0+') return true;
    if (name === 'imported') return this.record.importedFrom !== undefined;
    if (name.startsWith(OF_PLATFORM)) return (this.platform ?? this).has(name.slice(OF_PLATFORM.length));
    const [, version, orLater] = VERSION.exec(name) ?? [];
    if (version) return this.hasVersion(version, Boolean(orLater));
    const [, extension, revision] = EXTENSION.exec(name) ?? [];
    if (extension) return this.hasExtension(extension, revision);
    if (LANGUAGE_FEATURE.test(name)) return this.hasLanguageFeature(name);
    return this.hasCatalogued(name);
  }

  private hasVersion(version: string, orLater: boolean): Truth {
    const reported = this.version();
    if (!reported) return undefined;
    const order = compareVersions(reported, version);
    return orLater ? order >= 0 : order === 0;
  }

  private nameVersions(query: string): NameVersion[] | undefined {
    return this.wellFormed(query) as NameVersion[] | undefined;
  }

  private extensionNames(): Set<string> | undefined {
    if (this.listed) return this.listed;
    const query = `${this.prefix}_EXTENSIONS`;
    const written = (this.wellFormed(query) as string | undefined)?.split(/\s+/);
    const isWhole = written && !this.record.openEnded?.includes(query);
    const versioned = isWhole ? [] : this.nameVersions(`${query}_WITH_VERSION`)?.map(({ name }) => name);
    if (written ?? versioned) this.listed = new Set([...(written ?? []), ...(versioned ?? [])]);
    return this.listed;
  }

  private hasExtension(extension: string, revision: string | undefined): Truth {
    const isListed = this.extensionNames()?.has(extension);
    const query = `${this.prefix}_EXTENSIONS`;
    if (!isListed) return this.asListedIn(query, this.asListedIn(`${query}_WITH_VERSION`, isListed));
    if (!revision) return true;
    const entry = this.nameVersions(`${this.prefix}_EXTENSIONS_WITH_VERSION`)?.find(
      ({ name }) => name === extension,
    );
    return entry && compareVersions(entry.version, revision) >= 0;
  }

  private hasLanguageFeature(feature: string): Truth {
    if (this.record.kind === 'platform' || this.has('opencl-3.0+') === false) return false;
    const query = 'CL_DEVICE_OPENCL_C_FEATURES';
    return this.asListedIn(
      query,
      this.nameVersions(query)?.some(({ name }) => name === feature),
    );
  }

  private hasCatalogued(name: string): Truth {
    if (!Object.hasOwn(features, name)) return false;
    const {
      query: queryName,
      validator = -1,
      otherwise = 'false',
      absentFromDumps = 'false',
    } = features[name] ?? {};
    if (!queryName) return this.holds(otherwise);
    const query = queryNamed(queryName);
    if (query.object !== this.record.kind) return this.platform ? this.platform.has(name) : false;
    const applies = this.holds(query.when);
    if (!applies) return applies === false ? this.holds(otherwise) : undefined;
    const value = this.wellFormed(queryName);
    const isPartial = Array.isArray(value) && this.record.partialValues?.[queryName] !== undefined;
    if (isPartial && satisfies(validator, value) !== satisfies(validator, [...value, ...HIDDEN_BITS]))
      return value.length === 0 ? false : undefined;
    if (value !== undefined) return this.asListedIn(queryName, satisfies(validator, value));
    // clinfo had the whole list of extensions when it chose to show no value.
    return (this.trusting ?? this).holds(`imported && (${absentFromDumps})`)
      ? this.asListedIn(queryName, false)
      : undefined;
  }
}
