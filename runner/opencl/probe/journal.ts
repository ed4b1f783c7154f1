/** What the local probe's death would say, kept in a file that outlives it. */
import { writeSync } from 'node:fs';
import type { Death } from '../../core/evidence.ts';
import { JOURNAL_BYTES, JOURNAL_FD } from '../../core/probe-channel.ts';
import { CALL_NAMES } from './ask.ts';
import { mapFile } from './native.ts';

/** One JSON object: the first half is for a callback, and the second for a query's call. */
const HALF = JOURNAL_BYTES / 2;

export class Journal {
  private readonly bytes: Buffer;

  constructor() {
    writeSync(JOURNAL_FD, '{}'.padEnd(JOURNAL_BYTES), 0);
    this.bytes = mapFile(JOURNAL_FD, JOURNAL_BYTES);
    this.noteCall(0, 0);
    this.noteCallback(undefined);
  }

  noteCall(call: number, dataSize: number): void {
    this.bytes.write(`"call":"${CALL_NAMES[call]}","dataSize":${dataSize}}`.padStart(HALF), HALF, 'latin1');
  }

  noteCallback(state: Death['callback']): void {
    this.bytes.write((state ? `{"callback":"${state}",` : '{').padEnd(HALF), 0, 'latin1');
  }
}
