/** The features that a test file can name: its config's, the host's, and its device's. */
import { blankSubjects } from './saved.ts';
import type { Features, Subject } from '../core/subject.ts';
import type { SuiteConfig } from '../lit/config.ts';
import { featuresIn, type Vocabulary } from '../lit/expression.ts';
import { MalformedTest } from '../lit/malformed.ts';
import { suggestion } from '../suggest.ts';

const HOST_FEATURES: Record<string, boolean> = Object.fromEntries(
  ['linux', 'darwin', 'windows'].flatMap((system) =>
    [system, `system-${system}`].map((name) => [name, system === process.platform]),
  ),
);

export function fixedFeatures(config: SuiteConfig): Map<string, boolean> {
  return new Map(Object.entries({ ...HOST_FEATURES, shell: true, ...config.features }));
}

export function featuresFor(config: SuiteConfig, device?: Features): Vocabulary {
  const fixed = fixedFeatures(config);
  return {
    has: (name) => fixed.get(name) || (device ? device.has(name) : false),
    vocabulary: () => [...fixed.keys(), ...(device?.vocabulary() ?? [])],
  };
}

/** Refuses a name that neither `alsoKnown`, the catalogue nor a device of this run has: it would skip for ever. */
export function refuseUnknownFeatures(
  expressions: string[],
  subjects: Subject[],
  alsoKnown: string[] = [],
): void {
  const isKnownTo = (some: Subject[], name: string): boolean =>
    some.some(({ features }) => features.knows(name));
  for (const name of expressions.flatMap(featuresIn)) {
    if (alsoKnown.includes(name) || isKnownTo(subjects, name) || isKnownTo(blankSubjects(), name)) continue;
    const known = [
      ...alsoKnown,
      ...[...subjects, ...blankSubjects()].flatMap(({ features }) => features.vocabulary()),
    ];
    const hint = suggestion(name, known) || '; declare it under "features" in lit.cfg.json if it is meant';
    throw new MalformedTest(`unknown feature ${name}${hint}`);
  }
}
