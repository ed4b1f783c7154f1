import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import type { DeviceRecord, Measurement } from '../model.ts';
import { groupBy } from '../results.ts';
import type { DeviceNames } from './devices.tsx';
import { Scroller } from './page.tsx';

interface Bar {
  record: DeviceRecord;
  measurement: Measurement;
}

const FIGURE = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });

/** One chart for each family of measurements, such as `stream`, with all of its devices on one scale. */
export function Charts({ names }: { names: DeviceNames }): JSX.Element {
  const bars = names.report.devices.flatMap((record) =>
    (record.measurements ?? []).map((measurement) => ({ record, measurement })),
  );
  const charts = groupBy(bars, ({ measurement: { name, unit, better } }) =>
    printable(`${name.split('/')[0]}, in ${unit} (${better} is better)`),
  );
  return (
    <>
      {[...charts].map(([title, members]) => (
        <Chart title={title} bars={members} names={names} />
      ))}
    </>
  );
}

function Chart({ title, bars, names }: { title: string; bars: Bar[]; names: DeviceNames }): JSX.Element {
  const scale =
    bars.reduce((largest, { measurement: { value, max } }) => Math.max(largest, value, max), 0) || 1;
  const share = (figure: number): string => `${((100 * Math.max(figure, 0)) / scale).toFixed(1)}%`;
  return (
    <>
      <h3>{title}</h3>
      <Scroller label={title}>
        <table class="chart">
          <thead>
            <tr>
              <th scope="col">Measurement</th>
              <th scope="col" class="number">
                Value
              </th>
              <th scope="col" class="number">
                Least to most
              </th>
              <th scope="col">Value as a bar, range as a line</th>
            </tr>
          </thead>
          {[...groupBy(bars, ({ record }) => record)].map(([record, own]) => (
            <tbody data-records={names.keys([record])}>
              <tr class="group">
                <th scope="rowgroup" colSpan={4}>
                  {names.label(record)}
                </th>
              </tr>
              {own.map(({ measurement: { name, value, min, max } }) => (
                <tr>
                  <th scope="row">{printable(name)}</th>
                  <td class="number">{FIGURE.format(value)}</td>
                  <td class="number plain">
                    {FIGURE.format(min)} to {FIGURE.format(max)}
                  </td>
                  <td>
                    <svg aria-hidden="true">
                      <rect width={share(value)} height="100%" />
                      <line x1={share(min)} x2={share(max)} y1="50%" y2="50%" />
                    </svg>
                  </td>
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      </Scroller>
    </>
  );
}
