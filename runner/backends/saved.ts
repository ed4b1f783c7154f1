/** The backend behind `--from`: records with no driver behind them. */
import { BACKENDS, type BackendName, type DeviceRecord } from '../report/model.ts';
import { OpenclSubject } from './opencl/subject.ts';
import { emptyRecord } from './records.ts';
import type { Backend, Subject } from './subject.ts';
import { SyclSubject } from './sycl/subject.ts';

type Replay = (record: DeviceRecord, platform?: Subject) => Subject;

const REPLAYS: Partial<Record<BackendName, Replay>> = {
  opencl: (record, platform) => new OpenclSubject(record, platform as OpenclSubject | undefined),
  sycl: (record, platform) => new SyclSubject(record, platform as SyclSubject | undefined),
};

export function savedSubjects(records: DeviceRecord[]): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const record of records) {
    const subject = REPLAYS[record.backend as BackendName]?.(record, subjects.get(record.platform ?? ''));
    if (subject) subjects.set(record.id, subject);
  }
  return [...subjects.values()];
}

export function openSaved(records: DeviceRecord[], backend: BackendName): Backend {
  return {
    subjects: Promise.resolve(savedSubjects(records.filter((record) => record.backend === backend))),
    advice: 'The file given to --from holds none.',
    problems: [],
    shortfalls: [],
    close: () => Promise.resolve(),
  };
}

/** A platform and a device of each backend that have answered nothing: enough to list cases and feature names. */
export function blankSubjects(): Subject[] {
  return BACKENDS.flatMap((backend) =>
    savedSubjects([
      emptyRecord(backend, 'platform'),
      { ...emptyRecord(backend, 'device'), platform: 'platform' },
    ]),
  );
}
