/** Linux shows what each thread waits for, so a wait that can never end need not be sat out. */
import { readdirSync, readFileSync } from 'node:fs';

const FUTEX_CALLS: Record<string, string> = { x64: '202', arm64: '98' };
/** FUTEX_WAIT and FUTEX_WAIT_BITSET on a word that no other process can reach, with either clock. */
const PRIVATE_WAITS = ['0x80', '0x89', '0x189'];

function waitsForAnotherThread(thread: string): boolean {
  const [call, , operation = '', , timeout] = readFileSync(`${thread}/syscall`, 'utf8').split(' ');
  return call === FUTEX_CALLS[process.arch] && PRIVATE_WAITS.includes(operation) && timeout === '0x0';
}

/**
 * Gives a function that looks at the threads of a Node process, and tells whether they have all waited for one another,
 * without a time limit, since its last look. A thread that is slow, or waits for a device or a socket, never counts.
 */
export function watchForStandstill(pid: number, { exceptMain = false } = {}): () => boolean {
  const look = (): string | undefined => {
    try {
      const ids = readdirSync(`/proc/${pid}/task`)
        .map(Number)
        .filter((id) => id !== pid);
      // The first thread that Node starts only keeps V8's timers.
      const others = ids.sort((a, b) => a - b).slice(1);
      const threads = (exceptMain ? others : [pid, ...others]).map((id) => `/proc/${pid}/task/${id}`);
      if (!threads.every(waitsForAnotherThread)) return undefined;
      // These count how often each has run.
      return threads.map((thread) => readFileSync(`${thread}/schedstat`, 'utf8')).join('');
    } catch {
      // Where the system does not tell, the deadline does.
      return undefined;
    }
  };
  let last: string | undefined;
  return () => {
    const before = last;
    last = look();
    return Boolean(last) && last === before;
  };
}
