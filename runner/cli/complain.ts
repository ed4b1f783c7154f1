import { printableLines } from '../terminal.ts';

/** Standard error is only for runs that end with status 2: autopkgtest fails a test that writes there. */
export function complain(...messages: string[]): void {
  for (const message of messages) process.stderr.write(`infocheck: ${printableLines(message)}\n`);
}
