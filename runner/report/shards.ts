import type { DeviceRecord, Report } from './model.ts';
import { byDevice, groupBy, type NamedReport } from './results.ts';

const GIB = 2 ** 30;
const MAX_NAMED = 20;

/** What shards must have in common to add up to a whole run. */
function jobOf(report: Report): string {
  const { filter, filterOut, paths, shard, params } = report.selection;
  const devices = byDevice({ devices: report.devices, results: [] })
    .filter(({ record }) => record.kind === 'device')
    // A CPU device is named after the worker that the CI system happened to pick.
    .map(({ record: { backend, type, version, name, abi }, platform }) =>
      JSON.stringify([backend, platform?.name, type, version, abi?.arch, type === 'cpu' || name]),
    );
  return JSON.stringify([
    report.version,
    shard?.count,
    filter,
    filterOut,
    paths,
    Object.entries(params).sort(),
    devices.sort(),
  ]);
}

/** Workers of one model differ by a few pages of memory. */
function hardwareOf({ id, version, host }: DeviceRecord): unknown[] {
  return [id, version, host?.cpu, host?.cores, Math.round((host?.memoryBytes ?? 0) / GIB)];
}

function isShard({ report }: NamedReport): boolean {
  return report.selection.shard !== undefined;
}

/** The reports in groups whose devices are the same ones. The answers of unlike workers are never mixed. */
export function runsOf(inputs: NamedReport[]): NamedReport[][] {
  const copies = new Map<string, number>();
  const runs = groupBy(inputs, ({ report }) => {
    if (!report.selection.shard) return report;
    const machine = JSON.stringify([
      jobOf(report),
      report.devices.filter(({ kind }) => kind === 'device').map(hardwareOf),
    ]);
    // A shard's second copy belongs to a second run on the same kind of machine.
    const shard = `${report.selection.shard.index} ${machine}`;
    copies.set(shard, (copies.get(shard) ?? 0) + 1);
    return `${copies.get(shard)} ${machine}`;
  });
  return [...runs.values()].map((run) =>
    run.sort((a, b) => a.report.selection.shard!.index - b.report.selection.shard!.index),
  );
}

export function missingShards(inputs: NamedReport[]): string[] {
  const jobs = [...groupBy(inputs.filter(isShard), ({ report }) => jobOf(report)).values()];
  const hint =
    jobs.length > 1
      ? ' (shards belong together when their drivers, filters, parameters and infocheck versions agree)'
      : '';
  return jobs.flatMap((shards) => {
    const { count } = shards[0]!.report.selection.shard!;
    const given = groupBy(shards, ({ report }) => report.selection.shard!.index);
    const fullest = [...given.values()].reduce((a, b) => (b.length > a.length ? b : a));
    const missing: number[] = [];
    for (let index = 1; index <= count && missing.length <= MAX_NAMED; index++) {
      if ((given.get(index)?.length ?? 0) < fullest.length) missing.push(index);
    }
    if (missing.length === 0) return [];
    const list = missing.map((index, position) => (position < MAX_NAMED ? index : '...')).join(', ');
    const subject = missing.length === 1 ? `shard ${list} of ${count} is` : `shards ${list} of ${count} are`;
    const names = fullest.map(({ name }) => name).join(', ');
    return [
      `${subject} missing from ${fullest.length > 1 ? 'one of the runs' : 'the run'} of ${names}${hint}`,
    ];
  });
}
