/** The migration of report format 1. */
import { judgingOf } from '../backends.ts';
import { failuresOf } from '../core/failures.ts';
import type { Abi, Host, Report, Result } from '../report/model.ts';
import { byDevice, ownStatus } from '../report/results.ts';
import { queryFactsFor, savedSubjects } from './saved.ts';

/** Its probes ran in the judging Node, and only on little-endian hosts. */
function abiOn({ arch }: Host): Abi {
  return { arch, pointerBytes: ['arm', 'ia32'].includes(arch) ? 4 : 8, byteOrder: 'little' };
}

/** Why a check was not run stood only in its message. */
function liftReason(result: Result): void {
  const { status, message = '' } = result;
  if (status !== 'UNSUPPORTED') return;
  const [, needs] = /^needs ([\w.+()!-]+(?: (?:&&|\|\|) [\w.+()!-]+)*)$/.exec(message) ?? [];
  if (/--param|--backend|not captured|cannot tell whether|says to skip|need a live driver/.test(message))
    result.untested = true;
  else if (needs) result.needs = needs;
}

/** Its results get no mark: they kept only the first of their failures. */
export async function migrateFormat1(report: Report): Promise<void> {
  const groups = byDevice(report);
  for (const { record, results } of groups) {
    judgingOf(record.backend)?.migrate?.(record, results);
    if (record.host) record.abi ??= abiOn(record.host);
  }
  const subjects = new Map(savedSubjects(report.devices).map((subject) => [subject.record, subject]));
  for (const { record, results } of groups) {
    const subject = subjects.get(record);
    const features = record.kind === 'device' && subject?.features.list?.();
    if (features) record.features = features;
    for (const result of results) {
      const citations = result.citations?.filter(({ step }) => Object.hasOwn(record.evidence, step)) ?? [];
      const failures = failuresOf(ownStatus(result), [citations], subject);
      if (failures) result.failures = failures;
      const { calls } = judgingOf(record.backend)?.inWords?.(result, record) ?? {};
      if (calls) result.calls = calls;
      liftReason(result);
    }
  }
  report.queries = queryFactsFor(report.devices);
}
