import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { messageOf, UserError } from '../errors.ts';
import { noteInput } from '../file-uses.ts';
import { decodeText } from '../text.ts';

export const STANDARD_INPUT = '-';

/** Just under the longest string that V8 can hold. */
export const MAX_FILE_MIB = 500;
const MAX_FILE_BYTES = MAX_FILE_MIB * 2 ** 20;
const CHUNK_BYTES = 2 ** 16;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  Z_DATA_ERROR: 'its name ends in .gz, but it is not a whole gzip file',
  Z_BUF_ERROR: 'the gzip file is truncated',
  ERR_BUFFER_TOO_LARGE: `it unpacks to more than ${MAX_FILE_MIB} MiB`,
};

export function inputName(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

function readInputBytes(path: string): Buffer {
  if (path !== STANDARD_INPUT) noteInput(path, 'the input');
  try {
    const bytes = path === STANDARD_INPUT ? readBounded(0) : readFile(path);
    return path.endsWith('.gz') ? gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) : bytes;
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new UserError(`cannot read ${inputName(path)}: ${cause}`);
  }
}

/** A user's text file: UTF-8, or what its byte order mark says. */
export function readInputFile(path: string): string {
  const text = decodeText(readInputBytes(path));
  if (!text.includes('\0')) return text;
  throw new UserError(
    `cannot read ${inputName(path)}: it holds NUL bytes, as archives and UTF-16 with no byte order mark do; give it as text`,
  );
}

/** A file that a user wrote, or copied from a web page with its code fence and its no-break spaces. */
export function readWrittenFile(path: string): string {
  return readInputFile(path)
    .replace(/^ {0,9}```\w*[ \t]*$/gm, '')
    .replaceAll('\u00a0', ' ');
}

function readFile(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    return readBounded(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A pipe does not tell its size and may never end, so the limit is also checked while reading. */
function readBounded(descriptor: number): Buffer {
  const { size } = fstatSync(descriptor);
  const chunks: Buffer[] = [];
  for (let total = 0; Math.max(size, total) <= MAX_FILE_BYTES;) {
    const chunk = Buffer.allocUnsafe(Math.max(size - total, CHUNK_BYTES));
    const length = readSync(descriptor, chunk);
    if (length === 0) return chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  throw new Error(`it is larger than the limit of ${MAX_FILE_MIB} MiB`);
}
