/** The migration of report format 1. */
import { judgingOf, loadBackends } from '../backends.ts';
import { failuresOf } from '../core/failures.ts';
import type { Abi, Host, Report } from '../report/model.ts';
import { byDevice, countEntries, ownStatus } from '../report/results.ts';
import { queryFactsFor, savedSubjects } from './saved.ts';

/** Its probes ran in the judging Node, and only on little-endian hosts. */
function abiOn({ arch }: Host): Abi {
  return { arch, pointerBytes: ['arm', 'ia32'].includes(arch) ? 4 : 8, byteOrder: 'little' };
}

/** Its results get no mark: they kept only the first of their failures. */
export async function migrateFormat1(report: Report): Promise<void> {
  await loadBackends(report.devices.map(({ backend }) => backend));
  for (const { record, results } of byDevice(report)) {
    judgingOf(record.backend)?.migrate?.(record, results);
    if (record.host) record.abi ??= abiOn(record.host);
    record.entryCount = countEntries(record);
    const [subject] = savedSubjects([record]);
    for (const result of results) {
      const citations = result.citations?.filter(({ step }) => Object.hasOwn(record.evidence, step)) ?? [];
      const failures = failuresOf(ownStatus(result), [citations], subject);
      if (failures) result.failures = failures;
    }
  }
  report.queries = queryFactsFor(report.devices);
}
