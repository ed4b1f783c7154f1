/** Every query's answers, side by side. */
import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import type { DeviceRecord } from '../model.ts';
import { groupBy } from '../results.ts';
import { shownValueOf } from '../hidden.ts';
import { measuredText, ownField, queriesOf } from '../values.ts';
import type { DeviceNames } from './devices.tsx';
import { backendTitle } from './summary.tsx';

/** With more, a row gives each different answer once, with the devices that gave it. */
const MOST_COLUMNS = 5;
const FOLDED_LENGTH = 300;
const PREVIEW_LENGTH = 40;
/** Longer answers stay folded on paper. */
const LONGEST_PRINTED = 4000;

interface Cell {
  text: string;
  state: 'value' | 'error' | 'absent';
  /** The length of a list. */
  entries?: number;
}

export function Matrices({ names }: { names: DeviceNames }): JSX.Element {
  const answering = names.report.devices.filter((record) => queriesOf(record).length > 0);
  const groups = groupBy(answering, ({ backend, kind }) => `${backendTitle(backend)} ${kind}s`);
  const devicesFirst = [...groups].sort(([a], [b]) => a.localeCompare(b, 'en'));
  return (
    <>
      {names.areSeveral && <p class="plain">A shaded row differs between devices.</p>}
      {devicesFirst.map(([title, records]) => matrix(title, records, names))}
    </>
  );
}

function cellOf(record: DeviceRecord, query: string, names: DeviceNames): Cell {
  const value = shownValueOf(record, query);
  const error = ownField(record.errors, query);
  if (value === undefined)
    return error === undefined
      ? { text: 'not asked', state: 'absent' }
      : { text: printable(error), state: 'error' };
  const { unit, separator } = ownField(names.report.queries, query) ?? {};
  const list = typeof value === 'string' && separator ? value.split(separator).filter(Boolean) : value;
  return {
    text: measuredText(value, unit),
    state: 'value',
    entries: Array.isArray(list) ? list.length : undefined,
  };
}

function content({ text, state, entries }: Cell): JSX.Element | string {
  if (state !== 'value') return <i class={state === 'error' ? 'warn' : 'plain'}>{text}</i>;
  if (text.length <= FOLDED_LENGTH) return text;
  return (
    <details class={text.length > LONGEST_PRINTED ? 'unprinted' : undefined}>
      <summary>
        {entries ? `${entries.toLocaleString('en')} entries` : `${text.slice(0, PREVIEW_LENGTH)}…`}
      </summary>
      {text}
    </details>
  );
}

function row(query: string, records: DeviceRecord[], names: DeviceNames): JSX.Element {
  const answers = records.map((record) => ({ record, cell: cellOf(record, query, names) }));
  const alike = [...groupBy(answers, ({ cell }) => `${cell.state} ${cell.text}`).values()];
  const differs = alike.length > 1;
  const cells = records.length <= MOST_COLUMNS ? answers.map((one) => [one]) : alike;
  return (
    <tr class={differs ? 'entry differs' : 'entry'}>
      <th scope="row">{printable(query)}</th>
      {cells.map((same) => {
        const owners = same.map(({ record }) => record);
        return (
          <td
            data-records={cells.length > 1 ? names.keys(owners) : undefined}
            data-label={differs ? names.list(owners) : undefined}
          >
            {content(same[0]?.cell as Cell)}
          </td>
        );
      })}
    </tr>
  );
}

function matrix(title: string, records: DeviceRecord[], names: DeviceNames): JSX.Element {
  const hasColumns = records.length <= MOST_COLUMNS;
  return (
    <section class="queries" data-records={names.keys(records)}>
      <h3>{printable(title)}</h3>
      <table class={`matrix ${hasColumns ? 'columns' : ''}`}>
        {hasColumns && (
          <thead>
            <tr>
              <th scope="col">Query</th>
              {records.map((record) => (
                <th scope="col" data-records={names.keys([record])}>
                  {names.label(record)}
                </th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {[...new Set(records.flatMap(queriesOf))].sort().map((query) => row(query, records, names))}
        </tbody>
      </table>
    </section>
  );
}
