import { deviceLabel } from '../../report/console.ts';
import type { DeviceRecord } from '../../report/model.ts';
import { valueText } from '../../report/values.ts';
import { printable } from '../../terminal.ts';
import type { DeviceFlags } from '../options.ts';
import { withSurvey } from '../surveyed.ts';

const WIDEST_NAME_COLUMN = 56;

function linesOf(record: DeviceRecord, trouble: string | undefined): string[] {
  const rows = [
    ...Object.entries(record.values).map(([query, value]) => [query, valueText(value)] as const),
    ...Object.entries(record.partialValues ?? {}).map(
      ([query, value]) => [query, `${valueText(value)} (of the bits that clinfo shows)`] as const,
    ),
    ...Object.entries(record.errors).map(([query, error]) => [query, `<${error}>`] as const),
  ].sort(([a], [b]) => (a < b ? -1 : 1));
  const width = Math.min(WIDEST_NAME_COLUMN, Math.max(...rows.map(([query]) => query.length)));
  return [
    `${record.backend} ${record.kind} ${deviceLabel(record)}`,
    ...(trouble ? [`  did not start: ${trouble}`] : []),
    ...rows.map(([query, text]) => `  ${query.padEnd(width)}  ${text}`),
    '',
  ];
}

export function runDump(flags: DeviceFlags): Promise<number> {
  return withSurvey(flags, { listOnly: false }, async ({ subjects }) => {
    await Promise.all(subjects.map((subject) => subject.takeInventory(new Set())));
    const lines = subjects.flatMap(({ record, trouble }) => linesOf(record, trouble));
    process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
  });
}
