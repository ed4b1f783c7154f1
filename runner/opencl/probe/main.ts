/** The local probe: the process that runs a driver's code. It blocks between steps, and judges nothing. */
import { readSync, writeFileSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CHANNEL_FD, REQUESTS_FD } from '../../core/probe-channel.ts';
import { NODE_ABI } from '../../core/records.ts';
import { setUserTypes } from '../catalogue/c-types.ts';
import type { Preamble, Request } from '../messages.ts';
import { Replies, type Executor } from '../orders.ts';
import { Journal } from './journal.ts';
import { KoffiThread } from './koffi-thread.ts';
import { tieToRunner } from './native.ts';
import { Prober } from './prober.ts';

/** Each request that the runner sends, until it hangs up. */
function* requests(): Generator<Request | Preamble> {
  const chunk = Buffer.allocUnsafe(256 * 1024);
  let unread = Buffer.alloc(0);
  for (let count; (count = readSync(REQUESTS_FD, chunk)) > 0;) {
    unread = Buffer.concat([unread, chunk.subarray(0, count)]);
    for (let end; (end = unread.indexOf('\n')) >= 0; unread = unread.subarray(end + 1))
      yield* JSON.parse(unread.toString('utf8', 0, end));
  }
}

function send(message: object): void {
  writeFileSync(CHANNEL_FD, `${JSON.stringify(message)}\n`);
}

function koffiExecutor(): Executor {
  const thread = new KoffiThread(new Journal());
  return {
    abi: NODE_ABI,
    os: process.platform,
    get mayMoveCallback() {
      return thread.callbacks.areDue;
    },
    async execute(list) {
      if (thread.callbacks.areDue) await nextTurn();
      await thread.run(list);
      return new Replies(thread.replies.splice(0));
    },
  };
}

async function serve(): Promise<void> {
  tieToRunner();
  const prober = new Prober(koffiExecutor());
  send(await prober.start(process.argv.slice(2)));
  for (const request of requests()) {
    if ('types' in request) setUserTypes(request.types);
    else send(await prober.carryOut(request));
  }
  process.exit(0);
}

void serve();
