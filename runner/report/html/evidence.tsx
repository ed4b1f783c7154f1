/** What one result saw, as calls and answers. */
import type { JSX } from 'preact';
import { printable, printableLines } from '../../terminal.ts';
import { deathBehind } from '../findings/death.ts';
import type { DeviceRecord, Exchange, Result } from '../model.ts';
import { counted, explanationOf } from '../results.ts';

const CALLS_UNFOLDED = 4;

export function Message({ result }: { result: Result }): JSX.Element {
  return (
    <p class="message">
      {printableLines(explanationOf(result))}
      {result.notJudgedAgain && <small> (recorded earlier, and not judged again)</small>}
    </p>
  );
}

function CallList({ calls }: { calls: Exchange[] }): JSX.Element {
  return (
    <ol>
      {calls.map(({ call, answer }) => (
        <li class={answer ? undefined : 'plain'}>
          {printable(call)}
          {answer && <b> → {printable(answer)}</b>}
        </li>
      ))}
    </ol>
  );
}

export function Evidence({ result, record }: { result: Result; record: DeviceRecord }): JSX.Element {
  const { calls = [], output } = result;
  const { lastWords, place } = deathBehind(result, record) ?? {};
  const folded = calls.length > CALLS_UNFOLDED + 1 ? calls.length - CALLS_UNFOLDED : 0;
  return (
    <>
      {calls.length > 0 && (
        <div class="calls">
          {folded > 0 && (
            <details>
              <summary>{counted(folded, 'earlier call')}</summary>
              <CallList calls={calls.slice(0, folded)} />
            </details>
          )}
          <CallList calls={calls.slice(folded)} />
        </div>
      )}
      {lastWords && <pre>{`The driver's last words:\n${printableLines(lastWords)}`}</pre>}
      {place && <p>It died in {printable(place)}.</p>}
      {output && <pre tabIndex={0}>{printableLines(output)}</pre>}
    </>
  );
}
