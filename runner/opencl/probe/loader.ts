/** Finds platforms through the loader and, for those that it drops in silence, in their own libraries. */
import type { PlatformList } from '../messages.ts';
import { stopIf, type Executor, type Order, type Register, type Registers } from '../orders.ts';
import { enumerate, lookUp, Platform } from './platform.ts';

/** Where applications get OpenCL from, in the order to try. */
function systemLibraries({ os, abi }: Executor, drivers: string[]): string[] {
  if (os === 'win32') return ['OpenCL.dll', ...drivers];
  if (os === 'darwin') return ['/System/Library/Frameworks/OpenCL.framework/OpenCL', ...drivers];
  if (os !== 'android') return ['libOpenCL.so.1', 'libOpenCL.so', ...drivers];
  const vendor = `/vendor/lib${abi.pointerBytes === 8 ? 64 : ''}`;
  const vendors = ['libOpenCL.so', 'egl/libGLES_mali.so', 'libPVROCL.so'].map((name) => `${vendor}/${name}`);
  return [...drivers, 'libOpenCL.so', ...vendors];
}

/** Opens the first that has OpenCL's functions into `library`, or gives the reason why the very first does not. */
async function openSystemLibrary(
  executor: Executor,
  library: Register,
  entry: Register,
  paths: string[],
): Promise<string | undefined> {
  let reason: string | undefined;
  for (const path of paths) {
    const replies = await executor.execute([
      ['load', library, 1, path],
      stopIf(library, '=', 0n),
      ['find', entry, 0n, 'clGetPlatformIDs'],
      ['tell', entry],
    ]);
    const own = replies.bytes().toString();
    if (!own && replies.word()) return undefined;
    reason ??= own || `${path} has no clGetPlatformIDs`;
  }
  return reason;
}

/** What a library offers to any loader, or why it offers nothing. The system's own library offers what is `shown`. */
async function offerOf(
  executor: Executor,
  registers: Registers,
  path: string,
  system: Register,
  shown: bigint[],
): Promise<{ handles: bigint[]; icdFinder?: Register } | string> {
  const [library, finder, entry] = [registers.next(), registers.next(), registers.next()];
  const icdFinder = registers.next();
  const find = (to: Register, name: string): Order[] => [
    ['find', to, library, name],
    ...lookUp(to, finder, [], name),
  ];
  const replies = await executor.execute([
    ['load', library, 0, path],
    stopIf(library, '=', 0n),
    ['tell', library, system],
    ['find', finder, library, 'clGetExtensionFunctionAddress'],
    ...find(entry, 'clIcdGetPlatformIDsKHR'),
    ...find(icdFinder, 'clIcdGetFunctionAddressForPlatformKHR'),
    ['tell', entry],
  ]);
  const reason = replies.bytes().toString();
  if (reason) return reason;
  if (replies.word() === replies.word()) return { handles: shown };
  if (!replies.word()) return `${path} is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR`;
  return { handles: await enumerate(executor, [], 'clGetPlatformIDs', entry), icdFinder };
}

export async function findPlatforms(
  executor: Executor,
  registers: Registers,
  libraries: string[],
): Promise<{ platforms: Platform[]; firstMessage: PlatformList }> {
  const [system, entry] = [registers.next(), registers.next()];
  const loaderError = await openSystemLibrary(executor, system, entry, systemLibraries(executor, libraries));
  if (loaderError) return { platforms: [], firstMessage: { loaderError, loadErrors: {}, platforms: [] } };
  const shown = await enumerate(executor, [], 'clGetPlatformIDs', entry);
  const platforms = shown.map((handle) => new Platform(executor, registers, handle, false));
  const loadErrors: PlatformList['loadErrors'] = {};
  for (const library of libraries) {
    const offer = await offerOf(executor, registers, library, system, shown);
    if (typeof offer === 'string') {
      loadErrors[library] = offer;
      continue;
    }
    for (const handle of offer.handles) {
      const platform =
        platforms.find((known) => known.handle === handle) ?? new Platform(executor, registers, handle, true);
      if (!platforms.includes(platform)) platforms.push(platform);
      platform.library ??= library;
      platform.icdFinder ??= offer.icdFinder;
    }
  }
  for (const platform of platforms) await platform.findDevices();
  const summaries = platforms.map(({ library, dropped, icdFinder, devices }) => ({
    library,
    dropped,
    isIcd: Boolean(icdFinder),
    deviceCount: devices.length,
  }));
  return { platforms, firstMessage: { loadErrors, platforms: summaries } };
}
