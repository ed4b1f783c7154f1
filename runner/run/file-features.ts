/** The features that a test file can name: its config's, the host's, and its device's. */
import type { Features, Subject } from '../core/subject.ts';
import type { SuiteConfig } from '../lit/config.ts';
import type { Vocabulary } from '../lit/expression.ts';
import { blankSubjects } from './saved.ts';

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

export function featuresFor(
  config: SuiteConfig,
  device?: Features,
): Vocabulary & Pick<Features, 'blockers' | 'followsHost'> {
  const fixed = (): Map<string, boolean> => fixedFeatures(config, device?.system);
  return {
    has: (name) => fixed().get(name) || (device ? device.has(name) : false),
    blockers: (expression) => device?.blockers(expression) ?? [],
    followsHost: (name) => device?.followsHost(name) ?? false,
    vocabulary: () => [...fixed().keys(), ...(device?.vocabulary() ?? [])],
    queryValue: (query) => device?.queryValue?.(query),
  };
}

/** Directives and needs may name the features of any backend, and of any device of the run. */
export function featuresOfAnyBackend(subjects: Subject[]): Features[] {
  return [...subjects, ...blankSubjects()].map(({ features }) => features);
}
