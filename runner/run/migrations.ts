/** Brings a report of an earlier format up to date, one format at a time. */
import { judgingOf } from '../backends.ts';
import { diagnosisOf } from '../core/results.ts';
import { markOf } from '../report/mark.ts';
import type { Abi, Host, Report, Result } from '../report/model.ts';
import { byDevice, isFault, ownStatus } from '../report/results.ts';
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
function fromFormat1(report: Report): void {
  const groups = byDevice(report);
  for (const { record, results } of groups) {
    judgingOf(record.backend)?.migrate?.(record, results);
    if (record.host) record.abi ??= abiOn(record.host);
  }
  const subjects = new Map(savedSubjects(report.devices).map((subject) => [subject.record, subject]));
  for (const { record, results } of groups) {
    for (const result of results) {
      const status = ownStatus(result);
      const citations = result.citations?.filter(({ step }) => Object.hasOwn(record.evidence, step));
      const hasFailed = isFault(status) || status === 'WARN' || status === 'UNRESOLVED';
      const diagnosis = hasFailed && diagnosisOf({ status, citations }, { subject: subjects.get(record) });
      if (diagnosis) result.failures = [{ ...diagnosis, status }];
      const { calls } = judgingOf(record.backend)?.inWords?.(result, record) ?? {};
      if (calls) result.calls = calls;
      liftReason(result);
    }
  }
  report.queries = queryFactsFor(report.devices);
}

/** Its failures had no case but the shape of their call, and only the first had a message. */
function fromFormat2(report: Report): void {
  for (const { record, features } of savedSubjects(report.devices)) {
    Reflect.deleteProperty(record, 'evidenceChecksum');
    Reflect.deleteProperty(record, 'entryCount');
    if (record.kind === 'device') record.features = { ...features.list(), ...record.features };
  }
  for (const result of report.results) {
    const { id, message, citations, untested, needs, failures } = result;
    const status = ownStatus(result);
    // Without a feature to blame, the check may have been blocked.
    if (status === 'UNSUPPORTED') result.notJudged = untested ? 'left-out' : needs ? 'unclaimed' : 'blocked';
    if (!failures) continue;
    result.failures = failures.map((failure, at) => ({
      ...(failure.shape && { case: failure.shape }),
      ...failure,
      status,
      ...(at === 0 && { message, citations }),
      ...(result.status === 'XFAIL' && result.listed && { known: true }),
    }));
    result.mark &&= markOf(result.failures, id, ['']);
  }
}

export function migrate(report: Report, format: number): void {
  for (const step of [fromFormat1, fromFormat2].slice(format - 1)) step(report);
}
