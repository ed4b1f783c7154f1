/** Coverage is part of the verdict: what the user said must be there. */
import type { Subject } from '../backends/subject.ts';
import type { Section } from '../baseline/index.ts';
import { messageOf, UserError } from '../errors.ts';
import { evaluate } from '../lit/expression.ts';
import type { BackendName } from '../report/model.ts';
import { refuseUnknownFeatures } from './file-features.ts';
import { mentions, type DeviceFilters } from './selection.ts';

/** One message for each `--require` that a selected device does not meet. */
export function unmetRequirements(expressions: string[], subjects: Subject[]): string[] {
  try {
    refuseUnknownFeatures(expressions, subjects);
  } catch (error) {
    throw new UserError(`--require: ${messageOf(error).replace(/; declare.*/, '')}`);
  }
  const devices = subjects.filter(({ record }) => record.kind === 'device');
  return expressions.flatMap((expression) =>
    devices
      .filter(({ features }) => !evaluate(expression, features))
      .map(({ record }) => `--require ${expression} does not hold on ${record.name}`),
  );
}

/** Whether a baseline's section speaks of something that this run was asked to test. */
export function isWithinSelection(
  section: Section,
  backends: BackendName[],
  filters: DeviceFilters,
): boolean {
  const { platform, device, type } = filters;
  return (
    backends.includes(section.backend as BackendName) &&
    (platform.length === 0 || platform.some((text) => mentions(section.platform, text))) &&
    (type.length === 0 || (section.type !== undefined && type.includes(section.type))) &&
    // `--device` itself must yield a device, and says nothing of the others.
    device.length === 0
  );
}
