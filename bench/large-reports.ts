import { mergeReports } from '../runner/report/merge.ts';
import type { DeviceRecord, Report } from '../runner/report/model.ts';

/**
 * A farm's report: copies of a real report, each from a host of its own, until there are `devices` devices.
 * Without evidence, more of them fit in the longest string that Node can hold.
 */
export function largeReport(real: Report, devices: number, { evidence = true } = {}): Report {
  const perCopy = real.devices.filter(({ kind }) => kind === 'device').length;
  if (perCopy === 0) throw new Error('The report to copy has no device.');
  const onHost = (record: DeviceRecord, number: number): DeviceRecord => ({
    ...record,
    evidence: evidence ? record.evidence : {},
    host: record.host && { ...record.host, cpu: `${record.host.cpu} ${number}` },
  });
  const copies = Array.from({ length: Math.ceil(devices / perCopy) }, (_, number) => ({
    name: `copy ${number}`,
    report: { ...real, devices: real.devices.map((record) => onHost(record, number)) },
  }));
  return mergeReports(copies);
}
