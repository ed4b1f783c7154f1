import type { Decoded } from './encode.ts';

type Integer = number | bigint;

export type Condition =
  | 'null-buffer'
  | 'buffer'
  | 'null-size-pointer'
  | 'size-pointer'
  | 'zero-size'
  | 'short-buffer'
  | 'exact-buffer'
  | 'larger-buffer'
  | 'refused'
  | 'answered'
  | 'other-thread'
  | 'concurrent';

/** An argument of a call, what it points to, or what the real driver says of it. */
export interface Reading {
  index?: number | 'result';
  offset?: number;
  width?: number;
  query?: string | string[];
}

export interface ArgumentTest extends Reading {
  equals?: Integer | string | Reading;
  atLeast?: Integer | Reading;
  atMost?: Integer;
  has?: Decoded;
  matches?: string;
  count?: number;
  not?: true;
}

/** Which calls to spoil, and how. fixtures/faulty-driver/README.md explains each field. */
export interface Fault {
  // Which calls
  query?: string | number;
  call?: `cl${string}` | 'load' | 'unload';
  when?: Condition | Condition[];
  device?: number;
  argument?: ArgumentTest | ArgumentTest[];
  inCallback?: true | `cl${string}`;
  after?: number;
  times?: number;
  acrossProcesses?: boolean;

  // The process
  print?: { text: string; to?: 'stdout' | 'stderr' };
  flood?: { megabytes: number; to?: 'stdout' | 'stderr' };
  delayMs?: number;
  stackBytes?: number;
  fork?: 'child' | 'daemon';
  crash?: 'segfault' | 'abort' | 'hang' | 'exit' | 'sigkill' | 'heap-overflow';

  // The call
  setArgument?: { index: number; value: Integer | string | Uint8Array; offset?: number };
  replaceArgument?: Reading & { index: number };
  status?: number | `CL_${string}`;

  // The value
  answer?: Decoded;
  answerOf?: Reading;
  addOf?: Reading;
  scale?: number;
  xor?: Decoded;
  add?: Integer;
  drift?: 'call' | 'process';
  offset?: number;
  output?: number;
  shift?: number;
  without?: string;
  replace?: [from: string | Uint8Array, to: string | Uint8Array];
  prepend?: string;
  append?: Decoded;
  width?: number;
  nul?: 'dropped' | 'replaced';

  // The protocol of a query
  reportedSize?: Integer | { plus: number } | 'buffer' | 'unwritten';
  shortBuffer?: 'truncate' | 'overrun' | 'untouched';
  checksSizeWithoutBuffer?: true;
  unwritten?: number;
  overrun?: number;
  pad?: true;
  correctProtocol?: true;
}
