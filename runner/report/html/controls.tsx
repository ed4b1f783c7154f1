import type { JSX } from 'preact';
import { SEVERITIES } from '../findings/model.ts';
import { severityNoun } from '../wording/findings.ts';
import type { DeviceNames } from './devices.tsx';

/** Hidden until the script shows them. Each field's name is its name in the address. */
export function Controls({ names }: { names: DeviceNames }): JSX.Element {
  const devices = names.report.devices.filter(({ kind }) => kind === 'device');
  return (
    <form class="controls" id="controls" role="search" autocomplete="off" hidden>
      <label>
        Search <input type="search" name="search" placeholder="findings, queries, values (press /)" />
      </label>
      {devices.length > 1 && (
        <label>
          Device{' '}
          <select name="device">
            <option value="">all</option>
            {devices.map((record) => (
              <option
                value={record.id}
                data-shows={names.keys([
                  record,
                  record.platform ? names.recordOf(record.platform) : undefined,
                ])}
              >
                {names.name(record)} · {names.detail(record)}
              </option>
            ))}
          </select>
        </label>
      )}
      <label>
        Severity{' '}
        <select name="severity">
          <option value="">all</option>
          {SEVERITIES.map((severity) => (
            <option value={severity}>{severityNoun(severity)}</option>
          ))}
        </select>
      </label>
      {names.areSeveral && (
        <label>
          <input type="checkbox" name="differences" /> Differences only
        </label>
      )}
      <output class="plain" />
    </form>
  );
}
