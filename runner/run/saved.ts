/** Records with no driver behind them, as `--from` gives. */
import { BACKEND_NAMES, judgingOf } from '../backends.ts';
import type { Drivers } from '../core/backend.ts';
import { emptyRecord } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import type { DeviceRecord, Report } from '../report/model.ts';
import { queriesOf } from '../report/values.ts';

export function savedSubjects(records: DeviceRecord[]): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const record of records) {
    const subject = judgingOf(record.backend)?.replay(record, subjects.get(record.platform ?? ''));
    if (subject) subjects.set(record.id, subject);
  }
  return [...subjects.values()];
}

export async function openSaved(records: DeviceRecord[], backend: string): Promise<Drivers> {
  return {
    subjects: Promise.resolve(savedSubjects(records.filter((record) => record.backend === backend))),
    advice: 'The file given to --from holds none.',
    problems: [],
    shortfalls: [],
    close: () => Promise.resolve(),
  };
}

/** A platform and a device of each backend that have answered nothing: enough to list checks and feature names. */
export function blankSubjects(): Subject[] {
  return BACKEND_NAMES.flatMap((backend) =>
    savedSubjects([
      emptyRecord(backend, 'platform'),
      { ...emptyRecord(backend, 'device'), platform: 'platform' },
    ]),
  );
}

/** What today's catalogues say of the queries that these records name. */
export function queryFactsFor(records: DeviceRecord[]): Report['queries'] {
  const queries: Report['queries'] = {};
  const add = (name: string | undefined, { backend }: DeviceRecord): void => {
    const facts =
      name === undefined || Object.hasOwn(queries, name) ? undefined : judgingOf(backend)?.factsOf(name);
    if (facts) queries[name!] = facts;
  };
  for (const record of records) {
    for (const name of queriesOf(record)) add(name, record);
    for (const entry of Object.values(record.evidence))
      add((entry as { query?: string } | null)?.query, record);
  }
  return queries;
}
