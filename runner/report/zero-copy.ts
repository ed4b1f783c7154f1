/** Says, for each device, whether mapping host memory copies it. docs/zero-copy.md has the method. */
import { printable } from '../terminal.ts';
import type { DeviceRecord, Measurement, Report } from './model.ts';

/** A time that grows this many times over, and by this many microseconds, is taken for a copy. */
const GROWTH = { factor: 8, microseconds: 40 };

function family({ measurements = [] }: DeviceRecord, name: string): Measurement[] {
  return measurements.filter((measurement) => measurement.name.startsWith(`${name}/`));
}

function conclusion(record: DeviceRecord): string {
  const stale = family(record, 'stale-until-mapped').map(({ value }) => value > 0);
  if (stale.every(Boolean)) return 'mapping copies (host memory is stale until mapped)';
  if (stale.some(Boolean)) return 'mapping copies at some sizes (host memory is stale until mapped)';
  // The least times, since a busy machine only ever adds to them.
  const [small = 0, large = 0] = family(record, 'map').map(({ min }) => min);
  return large > GROWTH.factor * small && large - small > GROWTH.microseconds
    ? 'mapping probably copies (its time grows with size)'
    : 'zero-copy (writes show without a map)';
}

function claims({ values }: DeviceRecord): string {
  const { CL_DEVICE_HOST_UNIFIED_MEMORY: isUnified, CL_DEVICE_SVM_CAPABILITIES: svm } = values;
  const unified = typeof isUnified !== 'boolean' ? 'unknown' : isUnified ? 'yes' : 'no';
  const levels = (Array.isArray(svm) ? svm : []).map((level) =>
    String(level).replace('CL_DEVICE_SVM_', '').replaceAll('_', '-').toLowerCase(),
  );
  return `host-unified memory: ${unified}; SVM: ${levels.join(', ') || 'none'}`;
}

/** Two lines for each device whose maps were timed. */
export function zeroCopyLines({ devices }: Report): string[] {
  return devices.flatMap((record) => {
    const times = family(record, 'map').map(
      ({ name, value, unit }) => `${name.slice('map/'.length)} in ${Number(value.toPrecision(2))} ${unit}`,
    );
    if (times.length === 0 || family(record, 'stale-until-mapped').length === 0) return [];
    return [`${record.name}: ${conclusion(record)}`, `  maps ${times.join(', ')}; ${claims(record)}`].map(
      printable,
    );
  });
}
