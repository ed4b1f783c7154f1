/** Makes of a dump the records that a live run would have made, less their evidence. */
import { ANY_ABI, answerType, statusName } from '../catalogue/c-types.ts';
import type { Query } from '../catalogue/model.ts';
import { START_UP_KEY, type DeviceRecord } from '../../report/model.ts';
import { identify } from '../identity.ts';
import { OpenclSubject } from '../subject.ts';
import { assignIds, emptyRecord } from '../../core/records.ts';
import { errorIn, type Dump, type Entry } from './dump.ts';
import { openEndedIn } from './open-ends.ts';
import { readValue } from './values.ts';

/** Not every unread value is a problem. People blank out identifiers before they post, and clinfo has no form for some vendors' answers. */
function isWorthReporting({ type, name }: Query): boolean {
  const { form } = answerType(type, ANY_ABI).element;
  return form !== 'bytes' && !/_(?:AMD|ARM|INTEL|NV)$|_PCI_/.test(name);
}

/**
 * The size was answered, and then the list was refused. clinfo asks even for an empty list, with a buffer of
 * size 0, and the specification is unclear on whether a driver may refuse that.
 */
function mayBeEmptyList({ query, text = '' }: Entry): boolean {
  const { isArray, element } = answerType(query.type, ANY_ABI);
  return isArray && element.form !== 'unsigned' && /: get CL_\w+ : error -30>/.test(text);
}

function recordOf(kind: 'platform' | 'device', entries: Entry[], problems: string[]): DeviceRecord {
  const record: DeviceRecord = { ...emptyRecord('opencl', kind), importedFrom: 'clinfo' };
  const openLists: string[] = [];
  const read = new Set<Query>();
  const unread = new Map<Query, string>();
  for (const entry of entries) {
    const { query, text, line, isOpenEnded, isPartial, isQuoted } = entry;
    if (entry.isNeverShown) openLists.push(query.name);
    if (entry.isNeverShown || read.has(query) || query.object !== kind || mayBeEmptyList(entry)) continue;
    const error = errorIn(text ?? '');
    const value = error || text === undefined ? undefined : readValue(query, text, isQuoted);
    if (error) record.errors[query.name] = statusName(error.status);
    else if (value !== undefined)
      (isPartial ? (record.partialValues ??= {}) : record.values)[query.name] = value;
    // A list that is empty was not cut between two names.
    if (isOpenEnded && (value as string | unknown[] | undefined)?.length) openLists.push(query.name);
    if (error || value !== undefined) read.add(query);
    else if (!unread.has(query)) unread.set(query, `line ${line}: ${query.name} is damaged`);
  }
  for (const [query, problem] of unread) {
    if (read.has(query) || !isWorthReporting(query)) continue;
    problems.push(`${problem}, and was not read`);
    // It was there, so nothing follows from its absence.
    openLists.push(query.name);
  }
  const openEnded = openEndedIn(record, openLists);
  return openEnded.length > 0 ? { ...record, openEnded } : record;
}

export function recordsOf({ platforms, isInOrder, gaps }: Dump): {
  records: DeviceRecord[];
  problems: string[];
} {
  const problems = [...gaps];
  const subjects = platforms.flatMap(({ entries, devices, deviceCount }, index) => {
    const platform = new OpenclSubject(recordOf('platform', entries, problems));
    if (deviceCount !== undefined) platform.record.evidence[START_UP_KEY] = { deviceCount };
    if (isInOrder) platform.record.index = `${index}`;
    identify(platform, 'unnamed platform');
    const ownDevices = devices.map((deviceEntries, deviceIndex) => {
      const device = new OpenclSubject(recordOf('device', deviceEntries, problems), platform);
      if (isInOrder) device.record.index = `${index}:${deviceIndex}`;
      identify(device, 'unnamed device');
      return device;
    });
    return [platform, ...ownDevices];
  });
  assignIds(subjects);
  return { records: subjects.map(({ record }) => record), problems };
}
