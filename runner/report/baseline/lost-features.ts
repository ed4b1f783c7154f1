/** The features that a baseline expects of a device, and that it lacks. */
import { hasFeature, listedAs, stemOf } from '../gate/features.ts';
import type { Report, Result } from '../model.ts';
import type { Baseline } from './file.ts';
import { blocksCovering, type Target } from './subjects.ts';

const ID_PART = 'expected-feature';

export function isFeatureId(id: string): boolean {
  return id.split('/')[1] === ID_PART;
}

/**
 * A feature is unknown when its query gave no answer. That query's own check tells of it, so the feature
 * counts as lost only where a filter may have left the check out.
 */
export function lacksFeature({ record }: Target, name: string, { selection }: Report): boolean {
  if (!record?.features) return false;
  const has = hasFeature(record, name);
  if (has !== undefined) return !has;
  const isFiltered = (selection.filter ?? selection.filterOut ?? selection.paths) !== undefined;
  return isFiltered && !record.importedFrom && Object.keys(record.errors).length > 0;
}

/** One failure for each, whatever the run's filters and shard: any of its checks may have needed the feature. */
export function lostFeatures(baseline: Baseline, subject: Target, report: Report): Result[] {
  const { record } = subject;
  if (!record?.features) return [];
  const lines = blocksCovering(baseline, subject).flatMap((block) => block.lines);
  const skipped = new Set(lines.flatMap(({ entry }) => (entry?.listing === 'SKIP' ? entry.id : [])));
  const lost = new Map<string, Result>();
  for (const { features = [], number } of lines) {
    for (const name of features) {
      const id = `${record.backend}/${ID_PART}/${stemOf(name)}`;
      // A Skip line may be why a feature is unknown.
      const isLost =
        skipped.size > 0 ? hasFeature(record, name) === false : lacksFeature(subject, name, report);
      if (!isLost || skipped.has(id)) continue;
      const held = listedAs(record, name);
      lost.set(id, {
        id,
        device: record.id,
        status: 'FAIL',
        message: `the device ${held ? `has only ${held}, and not` : 'does not have'} ${name}, which line ${number} of the baseline expects`,
        failures: [{ fault: 'missing' }],
        lostFeature: name,
      });
    }
  }
  // Many platforms repeat their devices' extensions.
  return [...lost.values()].filter(
    ({ id }) => !(id.includes('/platform-') && lost.has(id.replace('/platform-', '/'))),
  );
}
