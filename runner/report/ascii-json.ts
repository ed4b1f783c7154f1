import { unicodeEscape } from '../terminal.ts';

/** One character outside ASCII would slow the reading of a whole report. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\x7f-\uffff]/g, unicodeEscape);
}
