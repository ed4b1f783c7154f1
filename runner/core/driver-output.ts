import { maskPrivatePaths } from '../private-paths.ts';

const KEPT_AT_EACH_END = 16 * 1024;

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
    return maskPrivatePaths(Buffer.concat([this.head, gap, this.tail]).toString());
  }
}
