/** The benchmark's figures as the console shows it. */
import type { DeviceRecord } from '../../report/model.ts';
import { printable } from '../../terminal.ts';
import { describeVariant } from './kernels.ts';
import { measurementOf, statisticsOf, type StreamOptions, type StreamRun } from './stream.ts';

const COLUMN_WIDTH = 13;

export function streamTable(
  record: DeviceRecord,
  { precision, repeats }: StreamOptions,
  run: StreamRun,
): string {
  const { arrayBytes, length, timings, wrongResult } = run;
  const board = record.values.CL_DEVICE_BOARD_NAME_AMD;
  const row = (name: string, cells: string[], last: string): string =>
    `${name.padEnd(8)}${cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join('')}  ${last}`;
  const rows = timings.map((timing) => {
    const { min, max, mean } = statisticsOf(timing.times);
    const rate = measurementOf(timing, arrayBytes, precision).value;
    return row(
      timing.operation.name,
      [rate.toFixed(1), ...[min, max, mean].map((time) => time.toFixed(6))],
      describeVariant(timing.variant),
    );
  });
  return [
    printable(
      `Device: ${board ? `${board} (${record.name})` : record.name}, driver ${record.version ?? 'unknown'}`,
    ),
    `Arrays: 3 of ${length} ${precision}s, ${(arrayBytes / 2 ** 20).toFixed(1)} MiB each; ${repeats} repeats, the first left out`,
    '',
    ...(wrongResult
      ? [`FAIL: the results are wrong, so there are no figures: ${wrongResult}`]
      : [
          row('Function', ['MB/s', 'Min (s)', 'Max (s)', 'Mean (s)'], 'Kernel'),
          ...rows,
          '',
          'Every element was verified.',
        ]),
    '',
  ].join('\n');
}
