/** The table of results by device and status. */
import { colours } from '../../terminal.ts';
import { STATUSES, type Report, type Status } from '../model.ts';
import { groupBy } from '../results.ts';
import { platformsWithoutDevice } from '../wording/findings.ts';
import { deviceLabel, painted } from './results.ts';

const LONGEST_NAME = 56;

export function countsTable(report: Report): string[] {
  const { devices, results } = report;
  const counts = new Map<string, number>();
  for (const [device, own] of [...groupBy(results, ({ device }) => device), ['', results] as const]) {
    for (const [status, alike] of groupBy(own, ({ status }) => status))
      counts.set(`${device} ${status}`, alike.length);
  }
  const columns = STATUSES.filter((status) => status === 'PASS' || counts.has(` ${status}`));
  const bare = platformsWithoutDevice(report);
  const rows = devices.map((record): [string, string] => {
    const label = `${record.kind === 'device' ? '  ' : ''}${deviceLabel(record)}`.slice(0, LONGEST_NAME);
    return [`${record.backend.padEnd(8)}${label}${bare.includes(record) ? ' (no device)' : ''}`, record.id];
  });
  rows.push(['Total', '']);
  const width = rows.reduce((widest, [label]) => Math.max(widest, label.length), 'Backend Device'.length);
  const cell = (status: Status, text: string): string => text.padStart(Math.max(status.length, 5) + 2);
  const count = (id: string, status: Status): string => {
    const found = counts.get(`${id} ${status}`);
    return found ? painted(status, cell(status, String(found))) : cell(status, '-');
  };
  return [
    colours.bold('Backend Device'.padEnd(width) + columns.map((status) => cell(status, status)).join('')),
    ...rows.map(([label, id]) => label.padEnd(width) + columns.map((status) => count(id, status)).join('')),
  ];
}
