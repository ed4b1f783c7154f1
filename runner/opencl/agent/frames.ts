/** Reads what comes over the connection: anything at all, then the agent's handshake, then frames. */
import { withAlignment } from '../../core/records.ts';
import { crc32 } from 'node:zlib';
import { VERSION } from '../../generated/agent-version.ts';
import type { Abi, Host } from '../../report/model.ts';

export interface Handshake {
  abi: Abi;
  host: Host;
  /** The agent's table of typed calls. */
  prototypes: string[];
}

/** From the agent: a worker's replies (`r`), prints (`p`) or death (`d`), or its answer (`a`) to a request. */
export interface Frame {
  kind: string;
  id: number;
  bytes: Buffer;
}

const LONGEST_BANNER = 1024 * 1024;
const LONGEST_HEADER = 30;
const LONGEST_PAYLOAD = 65536;
const HANDSHAKE = /\ninfocheck-agent (\S{1,40})(.*)(\r*)\n/;
const DETAILS =
  /^ (\w{1,16}) (\w{1,16}) ([48]) (big|little) (-?\d{1,6}) (\d{1,15}) ([ipv][ipquz,v]{0,30000})$/;
const HEADER = /^([rpda]) ([\da-f]{1,8}) ([\da-f]{1,5}) ([\da-f]{1,8})\n/;
const MEMORY_UNIT = 4096;

/** Its message completes a sentence about the agent's command. */
export class ProtocolError extends Error {}

/** Makes a name that the agent sent short, and safe to print. */
export function printableName(text: string): string {
  return text.slice(0, 128).replace(/[^ -~]/g, '?');
}

function sample(text: string): string {
  return JSON.stringify(text.slice(0, 40).replace(/[^ -~\n]/g, '?'));
}

function handshakeFrom([, version = '', details = '', carriageReturn]: RegExpExecArray): Handshake {
  if (version !== VERSION)
    throw new ProtocolError(
      'started the agent of another version of infocheck. Write it again with `infocheck agent`, and rebuild it',
    );
  if (carriageReturn)
    throw new ProtocolError(
      'reaches the agent through a terminal, which alters bytes. Use ssh -T, adb shell -T, or docker exec -i without -t',
    );
  const [, os, arch = '', pointerBytes, byteOrder, cores, memory, table = ''] = DETAILS.exec(details) ?? [];
  if (!os) throw new ProtocolError(`sent a malformed handshake: ${sample(details)}`);
  return {
    abi: withAlignment(
      { arch, pointerBytes: Number(pointerBytes), byteOrder: byteOrder as Abi['byteOrder'] },
      os,
    ),
    host: {
      os,
      arch,
      cpu: 'unknown',
      cores: Math.max(1, Number(cores)),
      memoryBytes: Math.min(Number(memory) * MEMORY_UNIT, Number.MAX_SAFE_INTEGER),
    },
    prototypes: table.split(','),
  };
}

/** It runs on from frame to frame, so that a lost frame shows as well as an altered one. */
function checksum(earlier: number, { kind, id, bytes }: Frame): number {
  const start = (earlier ^ id ^ (kind.charCodeAt(0) << 24)) >>> 0;
  return bytes.length > 0 ? crc32(bytes, start) : start;
}

export class FrameWriter {
  private sum = 0;

  write(frame: Frame): Buffer {
    this.sum = checksum(this.sum, frame);
    const numbers = [frame.id, frame.bytes.length, this.sum].map((number) => number.toString(16));
    return Buffer.concat([Buffer.from(`${frame.kind} ${numbers.join(' ')}\n`), frame.bytes]);
  }
}

export class FrameReader {
  handshake?: Handshake;
  private sum = 0;
  private unread: Buffer = Buffer.alloc(0);

  /** What has come in place of a handshake. */
  get banner(): string {
    return this.handshake ? '' : this.unread.toString();
  }

  *read(bytes: Buffer): Generator<Frame> {
    this.unread = this.unread.length > 0 ? Buffer.concat([this.unread, bytes]) : bytes;
    if (!this.handshake) this.readHandshake();
    while (this.handshake && this.unread.length > 0) {
      const start = this.unread.toString('latin1', 0, LONGEST_HEADER);
      const [header, kind = '', id = '', digits = '', sum = ''] = HEADER.exec(start) ?? [];
      if (!header && start.length < LONGEST_HEADER && !start.includes('\n')) return;
      const size = parseInt(digits, 16);
      if (!header || size > LONGEST_PAYLOAD)
        throw new ProtocolError(`sent what no agent sends: ${sample(this.unread.toString('latin1', 0, 40))}`);
      const end = header.length + size;
      if (this.unread.length < end) return;
      const frame = { kind, id: parseInt(id, 16), bytes: this.unread.subarray(header.length, end) };
      this.sum = checksum(this.sum, frame);
      if (this.sum !== parseInt(sum, 16))
        throw new ProtocolError('sent what no agent sends: bytes were lost or altered on the way');
      this.unread = this.unread.subarray(end);
      yield frame;
    }
  }

  private readHandshake(): void {
    const text = this.unread.toString('latin1');
    const handshake = HANDSHAKE.exec(text);
    if (handshake) {
      this.handshake = handshakeFrom(handshake);
      this.unread = this.unread.subarray(handshake.index + handshake[0].length);
    } else if (text.length > LONGEST_BANNER)
      throw new ProtocolError(`starts no agent: it only prints, from ${sample(text)} on`);
  }
}
