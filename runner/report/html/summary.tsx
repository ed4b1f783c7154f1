import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import { failsTheRun, STATUSES, type DeviceRecord, type Result, type Status } from '../model.ts';
import { groupBy, type DeviceResults } from '../results.ts';
import { Scroller, type Tone } from './page.tsx';

export const BACKEND_TITLES: Record<DeviceRecord['backend'], string> = {
  opencl: 'OpenCL',
  sycl: 'SYCL',
  host: 'Host',
};

export function toneOf(status: Status): Tone {
  if (failsTheRun(status)) return 'bad';
  if (status === 'PASS') return 'good';
  return status === 'UNSUPPORTED' ? 'plain' : 'warn';
}

/** Tells apart devices of one name: by version, and by the `~2` that ends a repeated id. */
export function deviceDetail({ id, version, importedFrom }: DeviceRecord): string {
  const parts = [version, importedFrom && `from ${importedFrom}`, /~\d+$/.exec(id)?.[0]];
  return printable(parts.filter(Boolean).join(' '));
}

export function Summary({ devices }: { devices: DeviceResults[] }): JSX.Element {
  const seen = new Set<Status>(['PASS', 'FAIL']);
  for (const { results } of devices) for (const { status } of results) seen.add(status);
  const statuses = STATUSES.filter((status) => seen.has(status));
  return (
    <Scroller label="Results by device">
      <table class="summary">
        <thead>
          <tr>
            <th scope="col">Platform and device</th>
            {statuses.map((status) => (
              <th scope="col" class="number">
                {status}
              </th>
            ))}
          </tr>
        </thead>
        {[...groupBy(devices, ({ record }) => record.backend)].map(([backend, members]) => (
          <tbody>
            <tr class="group">
              <th scope="rowgroup">{BACKEND_TITLES[backend]}</th>
              <Counts statuses={statuses} results={members.flatMap(({ results }) => results)} />
            </tr>
            {members.map(({ record, results }) => (
              <tr>
                <th scope="row" class={record.platform ? 'indented' : undefined} title={printable(record.id)}>
                  {printable(record.name)}
                  <small>
                    {[record.type ?? record.kind, deviceDetail(record)].filter(Boolean).join(' · ')}
                  </small>
                </th>
                <Counts statuses={statuses} results={results} />
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </Scroller>
  );
}

function Counts({ statuses, results }: { statuses: Status[]; results: Result[] }): JSX.Element {
  const groups = groupBy(results, ({ status }) => status);
  return (
    <>
      {statuses.map((status) => {
        const count = groups.get(status)?.length ?? 0;
        return <td class={`number ${count ? toneOf(status) : 'plain'}`}>{count}</td>;
      })}
    </>
  );
}
