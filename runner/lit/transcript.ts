/** What a file's commands printed, each after a heading that names its line. */
import type { Command } from './directives.ts';

const KEPT_AT_START = 64 * 1024;
const KEPT_AT_END = 16 * 1024;
const HEADING = /RUN: at line \d+:.*/g;

export function headingOf({ line, text }: Command): string {
  return `RUN: at line ${line}: ${text}`;
}

/** Keeps the start and the end of a long output, and always the last heading, which names the command that failed. */
export class Transcript {
  private start = '';
  private end = '';
  private leftOut = 0;
  private lastHeadingLeftOut?: string;

  add(text: string): void {
    const room = KEPT_AT_START - this.start.length;
    this.start += text.slice(0, room);
    const rest = this.end + text.slice(room);
    this.end = rest.slice(-KEPT_AT_END);
    const dropped = rest.length - this.end.length;
    this.leftOut += dropped;
    for (const { 0: heading, index } of rest.matchAll(HEADING))
      if (index < dropped) this.lastHeadingLeftOut = heading;
  }

  toString(): string {
    if (this.leftOut === 0) return this.start + this.end;
    const gap = `[${this.leftOut} characters left out]`;
    return [this.start, gap, this.lastHeadingLeftOut, this.end].filter(Boolean).join('\n');
  }
}
