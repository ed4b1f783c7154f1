/** Shows what the suite concluded about mapping host memory. docs/zero-copy.md has the method. */
import { printable } from '../terminal.ts';
import type { DeviceRecord, Report } from './model.ts';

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
    const maps = (record.measurements ?? []).filter(({ name }) => name.startsWith('map/'));
    const conclusion = maps.find((map) => map.conclusion)?.conclusion;
    if (!conclusion) return [];
    const times = maps.map(
      ({ name, value, unit }) => `${name.slice('map/'.length)} in ${Number(value.toPrecision(2))} ${unit}`,
    );
    return [`${record.name}: ${conclusion}`, `  maps ${times.join(', ')}; ${claims(record)}`].map(printable);
  });
}
