import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import type { Result, Status } from '../model.ts';
import { byDevice, groupBy } from '../results.ts';
import { WORST_FIRST } from '../status.ts';
import { ownField } from '../values.ts';
import { platformsWithoutDevice } from '../wording/findings.ts';
import type { DeviceNames } from './devices.tsx';
import { toneOf } from './page.tsx';

const BACKEND_TITLES = { opencl: 'OpenCL', sycl: 'SYCL', host: 'Host' };

export function backendTitle(backend: string): string {
  return ownField(BACKEND_TITLES, backend) ?? printable(backend);
}

function counts(statuses: Status[], results: Result[]): JSX.Element[] {
  const groups = groupBy(results, ({ status }) => status);
  return statuses.map((status) => {
    const count = groups.get(status)?.length ?? 0;
    return (
      <td class={`number ${count ? toneOf(status) : 'plain none'}`} data-label={status}>
        {count}
      </td>
    );
  });
}

export function Summary({ names }: { names: DeviceNames }): JSX.Element {
  const { report } = names;
  const seen = new Set<Status>(['PASS', 'FAIL', ...report.results.map(({ status }) => status)]);
  const statuses = WORST_FIRST.filter((status) => seen.has(status));
  const bare = platformsWithoutDevice(report);
  return (
    <table class="summary stacked">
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
      {[...groupBy(byDevice(report), ({ record }) => record.backend)].map(([backend, members]) => (
        <tbody data-records={names.keys(members.map(({ record }) => record))}>
          <tr class="group">
            <th scope="rowgroup">{backendTitle(backend)}, in all</th>
            {counts(
              statuses,
              members.flatMap(({ results }) => results),
            )}
          </tr>
          {members.map(({ record, results }) => (
            <tr data-records={names.keys([record])}>
              <th scope="row" class={record.platform ? 'indented' : undefined} title={printable(record.id)}>
                {bare.includes(record) && <b class="warn">No device: </b>}
                {names.label(record)}
              </th>
              {counts(statuses, results)}
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}
