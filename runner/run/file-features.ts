/** The features that a test file can name: its config's, the host's, and its device's. */
import { blankSubjects } from './saved.ts';
import type { Features, Subject } from '../core/subject.ts';
import type { SuiteConfig } from '../lit/config.ts';
import { comparisonsIn, featuresIn, type Vocabulary } from '../lit/expression.ts';
import { MalformedTest } from '../lit/malformed.ts';
import { compare, type Comparison } from '../lit/needs/comparison.ts';
import { suggestion } from '../suggest.ts';

/** What a backend's features may tell besides their names. */
export interface DeviceFeatures extends Features, Vocabulary {
  /** Where its driver runs, as Node names systems. */
  system?: string;
  /** The queries that `reading` knows. */
  queryNames?(): string[];
  /** The queries whose answers decide a feature. */
  queriesBehind?(feature: string): string[];
}

/** A name that no catalogue and no device has. */
export class UnknownName extends MalformedTest {}

const SYSTEMS = { linux: 'linux', darwin: 'darwin', windows: 'win32' };

function systemFeatures(system: string): [string, boolean][] {
  return Object.entries(SYSTEMS).flatMap(([name, nodeName]) => [
    [name, nodeName === system],
    [`system-${name}`, nodeName === system],
  ]);
}

export function fixedFeatures(config: SuiteConfig, system: string = process.platform): Map<string, boolean> {
  return new Map([...systemFeatures(system), ['shell', true], ...Object.entries(config.features)]);
}

export function featuresFor(config: SuiteConfig, device?: DeviceFeatures): Vocabulary {
  const fixed = (): Map<string, boolean> => fixedFeatures(config, device?.system);
  return {
    has: (name) => fixed().get(name) || (device ? device.has(name) : false),
    vocabulary: () => [...fixed().keys(), ...(device?.vocabulary() ?? [])],
    reading: (query) => device?.reading?.(query),
  };
}

function refuseSenseless(comparison: Comparison, subjects: Subject[]): void {
  const { query } = comparison;
  const all: DeviceFeatures[] = [...subjects, ...blankSubjects()].map(({ features }) => features);
  const readings = all.flatMap((features) => features.reading?.(query) ?? []);
  for (const reading of readings) compare(comparison, reading);
  if (readings.length > 0) return;
  const names = all.flatMap((features) => features.queryNames?.() ?? []);
  const hint = suggestion(query, names) || suggestion(query.toUpperCase(), names);
  throw new UnknownName(`unknown query ${query}${hint || '; `infocheck dump` shows the names'}`);
}

/** Refuses a name that neither `alsoKnown`, the catalogue nor a device of this run has: it would skip for ever. */
export function refuseUnknownFeatures(
  expressions: string[],
  subjects: Subject[],
  alsoKnown: string[] = [],
): void {
  for (const comparison of expressions.flatMap(comparisonsIn)) refuseSenseless(comparison, subjects);
  const isKnownTo = (some: Subject[], name: string): boolean =>
    some.some(({ features }) => features.knows(name));
  for (const name of expressions.flatMap(featuresIn)) {
    if (alsoKnown.includes(name) || isKnownTo(subjects, name) || isKnownTo(blankSubjects(), name)) continue;
    if (blankSubjects().some(({ features }) => (features as DeviceFeatures).reading?.(name)))
      throw new MalformedTest(`${name} is a query; compare it with a value, such as ${name} == true`);
    if (/^[A-Z]\w*=/.test(name))
      throw new UnknownName(`unknown feature ${name}; to compare a value, write ==`);
    const known = [
      ...alsoKnown,
      ...[...subjects, ...blankSubjects()].flatMap(({ features }) => features.vocabulary()),
    ];
    const hint = suggestion(name, known) || '; declare it under "features" in lit.cfg.json if it is meant';
    throw new UnknownName(`unknown feature ${name}${hint}`);
  }
}
