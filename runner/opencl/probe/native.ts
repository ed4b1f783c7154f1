/** C as koffi reaches it: the process's symbols, and raw memory. */
import koffi from 'koffi';
import { signatureOf, type ParameterKind, type Prototype } from '../functions.ts';

// A correct driver can overflow koffi's default stack; this is the size that C programs get.
const STACK_BYTES = 8 * 1024 * 1024;
koffi.config({ sync_stack_size: STACK_BYTES, async_stack_size: STACK_BYTES });

const everything = koffi.load(null);
const dlopen = everything.func('void *dlopen(const char *, int)');
const dlsym = everything.func('void *dlsym(void *, const char *)');
const dlerror = everything.func('const char *dlerror()');
const mmap = everything.func('void *mmap(void *, size_t, int, int, int, long)');
const mprotect = everything.func('int mprotect(void *, size_t, int)');
export const memcpy = everything.func('void memcpy(void *, void *, size_t)');
export const strlen = everything.func('size_t strlen(void *)');

const isLinux = process.platform === 'linux';
const RTLD = { lazy: 1, global: isLinux ? 0x100 : 0x8, default: isLinux ? null : -2n };
const PROT = { none: 0, readWrite: 3 };
const MAP = { shared: 1, privateAnonymous: isLinux ? 0x22 : 0x1002 };
/** A multiple of every page size in use. */
const PAGE_BYTES = 65536;

export function openLibrary(path: string, isGlobal: number): [handle: bigint, reason: string] {
  const handle = dlopen(path, RTLD.lazy | (isGlobal && RTLD.global));
  return handle ? [handle, ''] : [0n, dlerror()];
}

const tellResidentBytes = (to: Returned): void => koffi.encode(to, 'uint64_t', process.memoryUsage.rss());

export function findSymbol(library: bigint, name: string): bigint {
  if (name === 'resident_bytes') return callbackTo(tellResidentBytes, signatureOf(name));
  return dlsym(library || RTLD.default, name) ?? 0n;
}

const KOFFI_TYPES: Record<ParameterKind | 'void', string> = {
  u32: 'uint32_t',
  i32: 'int32_t',
  u64: 'uint64_t',
  size: 'size_t',
  ptr: 'void *',
  status: 'void *',
  void: 'void',
};

type Returned = number | bigint | null | undefined;

export interface NativeFunction {
  (...args: bigint[]): Returned;
  async(...args: [...bigint[], (error: unknown, result: Returned) => void]): void;
}

function typeOf({ result, parameters }: Prototype): ReturnType<typeof koffi.proto> {
  return koffi.proto(
    KOFFI_TYPES[result === 'status' ? 'i32' : result],
    parameters.map((kind) => KOFFI_TYPES[kind]),
  );
}

/** A C function that calls `action`. When another thread calls it, koffi has the main thread do so. */
export function callbackTo(action: (...args: Returned[]) => void, prototype: Prototype): bigint {
  return koffi.register(action, koffi.pointer(typeOf(prototype)));
}

const functions = new Map<string, Map<bigint, NativeFunction>>();

export function functionAt(address: bigint, prototype: Prototype): NativeFunction {
  let known = functions.get(prototype.text);
  if (!known) functions.set(prototype.text, (known = new Map()));
  if (!known.has(address)) known.set(address, koffi.decode(address, typeOf(prototype)));
  return known.get(address) as NativeFunction;
}

export interface Memory {
  address: bigint;
  bytes: Buffer;
}

/** Memory that never moves, and ends at a page that no one may touch. */
export function mapFenced(size: number): Memory {
  const usable = Math.ceil(size / PAGE_BYTES) * PAGE_BYTES;
  const address: bigint = mmap(null, usable + PAGE_BYTES, PROT.readWrite, MAP.privateAnonymous, -1, 0);
  mprotect(address + BigInt(usable), PAGE_BYTES, PROT.none);
  return { address, bytes: Buffer.from(koffi.view(address, usable)) };
}

export function mapFile(descriptor: number, size: number): Buffer {
  return Buffer.from(koffi.view(mmap(null, size, PROT.readWrite, MAP.shared, descriptor, 0), size));
}

/** Leaves no core file after a crash, and no probe after the runner. */
export function tieToRunner(): void {
  const RLIMIT_CORE = 4;
  const PR_SET_PDEATHSIG = 1;
  const SIGKILL = 9;
  everything.func('int setrlimit(int, void *)')(RLIMIT_CORE, Buffer.alloc(16));
  if (isLinux) everything.func('int prctl(int, unsigned long)')(PR_SET_PDEATHSIG, SIGKILL);
}
