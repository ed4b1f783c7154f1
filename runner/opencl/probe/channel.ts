/** The probe's end of its connection to the runner. It blocks, so no driver code runs between two steps. */
import { readSync, writeFileSync, writeSync } from 'node:fs';
import { CHANNEL_FD, JOURNAL_BYTES, JOURNAL_FD, REQUESTS_FD } from '../../core/probe-channel.ts';
import type { Greeting, Request } from '../messages.ts';
import type { Outcome } from '../recipe.ts';

const chunk = Buffer.allocUnsafe(256 * 1024);

/** Each list of orders that the runner sends, until it hangs up. */
export function* orders(): Generator<Request[]> {
  let unread = Buffer.alloc(0);
  for (let count; (count = readSync(REQUESTS_FD, chunk)) > 0;) {
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
    for (let end; (end = unread.indexOf('\n')) >= 0; unread = unread.subarray(end + 1)) {
      yield JSON.parse(unread.toString('utf8', 0, end));
    }
  }
}

export function send(message: Greeting | Outcome): void {
  writeFileSync(CHANNEL_FD, `${JSON.stringify(message)}\n`);
}

export function journal(call: string, dataSize: number): void {
  writeSync(JOURNAL_FD, JSON.stringify({ call, dataSize }).padEnd(JOURNAL_BYTES), 0);
}
