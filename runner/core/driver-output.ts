const KEPT_AT_EACH_END = 16 * 1024;
const LAST_WORDS = { lines: 3, characters: 600 };

/** The end of what a process printed, less what differs from run to run. A sanitizer's summary says it all. */
export function lastWordsIn(printed: string): string {
  const lines = printed.match(/^SUMMARY: .*/m) ?? printed.match(/^.*\S.*/gm) ?? [];
  return lines
    .slice(-LAST_WORDS.lines)
    .join('\n')
    .replace(/^(\S+: (?=\S+:\d+: .*Assertion|symbol lookup error)|==\d+== ?|qemu: uncaught.*\n?)/gm, '')
    .replace(/0x[\da-f]{8,}/gi, '0x...')
    .replace(/[^\P{Cc}\n]/gu, ' ')
    .trim()
    .slice(-LAST_WORDS.characters);
}

/** What a driver printed: its start, and its end, where a crash is explained. */
export class DriverOutput {
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private bytes = 0;

  add(text: Buffer): void {
    this.bytes += text.length;
    const room = KEPT_AT_EACH_END - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, text.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, text.subarray(room)]).subarray(-KEPT_AT_EACH_END);
  }

  toString(): string {
    const cut = this.bytes - this.head.length - this.tail.length;
    const gap = Buffer.from(cut > 0 ? `\n[${cut} bytes left out]\n` : '');
    return Buffer.concat([this.head, gap, this.tail]).toString();
  }
}
