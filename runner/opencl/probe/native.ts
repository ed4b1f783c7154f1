/** The probe's access to C: the process's symbols, and raw memory. */
import koffi from 'koffi';
import type { ParameterKind, Signature } from '../functions.ts';

// A correct driver can overflow koffi's default stack; this is the size that C programs get.
const STACK_BYTES = 8 * 1024 * 1024;
koffi.config({ sync_stack_size: STACK_BYTES, async_stack_size: STACK_BYTES });

export type Address = bigint;
export type NativeArgument = bigint | number | Buffer | null;
export type NativeFunction = (...args: NativeArgument[]) => number | bigint | null | undefined;

const everything = koffi.load(null);
const dlopen = everything.func('void *dlopen(const char *, int)');
const dlsym = everything.func('void *dlsym(void *, const char *)');
const dlerror = everything.func('const char *dlerror()');
const mmap = everything.func('void *mmap(void *, size_t, int, int, int, long)');
const mprotect = everything.func('int mprotect(void *, size_t, int)');

const isLinux = process.platform === 'linux';
const RTLD = { lazy: 1, global: isLinux ? 0x100 : 0x8, default: isLinux ? null : -2n };
const PROT = { none: 0, readWrite: 3 };
const MAP_PRIVATE_ANONYMOUS = isLinux ? 0x22 : 0x1002;
/** A multiple of every page size in use. */
const PAGE_BYTES = 65536;

/** Gives the library's handle, or the dynamic linker's reason. */
export function openLibrary(path: string, { global = false } = {}): Address | string {
  return dlopen(path, RTLD.lazy | (global ? RTLD.global : 0)) ?? dlerror();
}

/** Without a library, the symbol is found as a linked program finds it, so preloaded interposers count. */
export function findSymbol(name: string, library?: Address): Address | null {
  return dlsym(library ?? RTLD.default, name);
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

export function prototypeOf({ result, parameters }: Signature): [result: string, parameters: string[]] {
  return [result === 'status' ? 'int32_t' : KOFFI_TYPES[result], parameters.map((kind) => KOFFI_TYPES[kind])];
}

export function functionAt(address: Address, signature: Signature): NativeFunction {
  return koffi.decode(address, koffi.proto(...prototypeOf(signature)));
}

/** Calls a function on another thread. */
export function callInBackground(target: NativeFunction, args: NativeArgument[]): Promise<unknown> {
  const { async: start } = target as unknown as { async: (...args: unknown[]) => void };
  return new Promise((resolve) =>
    start.call(target, ...args, (_: unknown, result: unknown) => resolve(result)),
  );
}

export function pointerAt(address: Address, offset = 0): Address | null {
  return koffi.decode(address, offset, 'void *');
}

export function textAt(address: Address): string {
  return koffi.decode.string(address);
}

export interface Memory {
  address: Address;
  bytes: Buffer;
}

/** Memory that never moves, and ends at a page that no one may touch. */
export function mapFenced(size: number): Memory {
  const usable = Math.ceil(size / PAGE_BYTES) * PAGE_BYTES;
  const address: Address = mmap(null, usable + PAGE_BYTES, PROT.readWrite, MAP_PRIVATE_ANONYMOUS, -1, 0);
  mprotect(address + BigInt(usable), PAGE_BYTES, PROT.none);
  return { address, bytes: Buffer.from(koffi.view(address, usable)) };
}

/** Leaves no core file after a crash, and no probe after the runner. */
export function tieToRunner(): void {
  const RLIMIT_CORE = 4;
  const PR_SET_PDEATHSIG = 1;
  const SIGKILL = 9;
  everything.func('int setrlimit(int, void *)')(RLIMIT_CORE, Buffer.alloc(16));
  if (isLinux) everything.func('int prctl(int, unsigned long)')(PR_SET_PDEATHSIG, SIGKILL);
}
