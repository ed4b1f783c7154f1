/** Makes a crash or a hang end the program with the status that means "present". */
import type { Death } from '../../core/evidence.ts';
import { cString, shownText } from './c-text.ts';
import type { Listing } from './listing.ts';

const EVERYWHERE = ['SIGSEGV', 'SIGILL', 'SIGFPE', 'SIGABRT'];
const ONLY_POSIX = ['SIGBUS', 'SIGTRAP', 'SIGSYS'];
const USUAL_SECONDS = 10;

/** Goes just ahead of a call that did not return. */
export function watch(listing: Listing, what: string, death: Death | undefined): void {
  const hangs = death?.cause === 'timeout';
  const seconds = Math.ceil(Number(/([\d.]+) s\b/.exec(death?.detail ?? '')?.[1]) || USUAL_SECONDS);
  const more = [...ONLY_POSIX.filter((name) => death?.detail.includes(name)), ...(hangs ? ['SIGALRM'] : [])];
  const signals = [...EVERYWHERE, ...(listing.isWindows ? [] : more)];
  listing.add(`puts(${cString(`${shownText(what)}\n  expected: it returns`)});`);
  listing.add(signals.map((name) => `signal(${name}, died);`).join(' '));
  if (!hangs) return;
  if (!listing.isWindows) return listing.add(`alarm(${seconds});`);
  listing.functions.set(
    'time_out',
    `static void time_out(void *unused) { (void)unused; sleep(${seconds}); died(0); }`,
  );
  listing.add('_beginthread(time_out, 0, NULL);');
}
