import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import type { DeviceRecord } from '../model.ts';
import { counted, groupBy } from '../results.ts';
import { ownField, queriesOf, valueText } from '../values.ts';
import { Scroller } from './page.tsx';
import { BACKEND_TITLES, deviceDetail } from './summary.tsx';

/** More devices go into further tables, which cost the browser no layout while they are closed. */
const COLUMNS_PER_TABLE = 16;
const FOLDED_LENGTH = 160;
const PREVIEW_LENGTH = 20;

interface Row {
  query: string;
  differs: boolean;
  cells: Cell[];
}

interface Cell {
  text: string;
  state: 'value' | 'error' | 'absent';
  /** The length of a list. */
  entries?: number;
}

export function Matrices({ records }: { records: DeviceRecord[] }): JSX.Element {
  const answering = records.filter((record) => queriesOf(record).length > 0);
  const groups = groupBy(answering, ({ backend, kind }) => `${BACKEND_TITLES[backend]} ${kind}s`);
  const devicesFirst = [...groups].sort(([a], [b]) => a.localeCompare(b, 'en'));
  return (
    <>
      <div class="controls" id="controls" hidden>
        <label>
          Search <input type="search" id="search" placeholder="query or value (press /)" />
        </label>
        <label>
          <input type="checkbox" id="differences" /> Differences only
        </label>
        <output id="shown" class="plain" />
      </div>
      <p class="plain">A shaded row differs between devices. A dash was not asked; italics are an error.</p>
      {devicesFirst.map(([title, members]) => (
        <Matrix title={title} records={members} />
      ))}
    </>
  );
}

function cellOf({ values, errors }: DeviceRecord, query: string): Cell {
  const value = ownField(values, query);
  if (value !== undefined)
    return {
      text: valueText(value),
      state: 'value',
      entries: Array.isArray(value) ? value.length : undefined,
    };
  const error = ownField(errors, query);
  return error === undefined ? { text: '–', state: 'absent' } : { text: printable(error), state: 'error' };
}

function Matrix({ title, records }: { title: string; records: DeviceRecord[] }): JSX.Element {
  const rows = [...new Set(records.flatMap(queriesOf))].sort().map((query): Row => {
    const cells = records.map((record) => cellOf(record, query));
    return {
      query,
      cells,
      differs: cells.some(({ text, state }) => text !== cells[0]!.text || state !== cells[0]!.state),
    };
  });
  const starts = [...records.keys()].filter((index) => index % COLUMNS_PER_TABLE === 0);
  return (
    <section class="queries">
      <h3>{title}</h3>
      {starts.map((start) => {
        const end = Math.min(start + COLUMNS_PER_TABLE, records.length);
        const table = (
          <Scroller label={title}>
            <Table
              records={records.slice(start, end)}
              rows={rows.map((row) => ({ ...row, cells: row.cells.slice(start, end) }))}
            />
          </Scroller>
        );
        if (starts.length === 1) return table;
        return (
          <details open={start === 0}>
            <summary>
              {start + 1} to {end} of {records.length}
            </summary>
            {table}
          </details>
        );
      })}
    </section>
  );
}

function Table({ records, rows }: { records: DeviceRecord[]; rows: Row[] }): JSX.Element {
  return (
    <table class="matrix" style={`--columns: ${records.length}`}>
      <thead>
        <tr>
          <th scope="col">Query</th>
          {records.map((record) => (
            <th scope="col" title={printable(record.id)}>
              {printable(record.name)}
              <small>{deviceDetail(record)}</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ query, differs, cells }) => (
          <tr class={differs ? 'differs' : undefined}>
            <th scope="row">{printable(query)}</th>
            {cells.map(renderCell)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function renderCell({ text, state, entries }: Cell): JSX.Element {
  if (state === 'absent')
    return (
      <td class="plain" title="not asked">
        {text}
      </td>
    );
  if (state === 'error')
    return (
      <td class="warn">
        <i>{text}</i>
      </td>
    );
  if (text.length <= FOLDED_LENGTH) return <td>{text}</td>;
  return (
    <td>
      <details>
        <summary>
          {entries ? counted(entries, 'entry', 'entries') : `${text.slice(0, PREVIEW_LENGTH)}…`}
        </summary>
        {text}
      </details>
    </td>
  );
}
