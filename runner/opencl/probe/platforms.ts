/** Finds platforms through the loader and, for those that it drops in silence, in their own libraries. */
import { NODE_ABI } from '../../core/records.ts';
import { constantValue } from '../catalogue/c-types.ts';
import { signatureOf, type Signature } from '../functions.ts';
import type { Greeting } from '../messages.ts';
import { readWord, wordsIn } from './memory.ts';
import {
  findSymbol,
  functionAt,
  openLibrary,
  pointerAt,
  type Address,
  type NativeFunction,
} from './native.ts';

const SYSTEM_LIBRARY =
  process.platform === 'darwin' ? '/System/Library/Frameworks/OpenCL.framework/OpenCL' : 'libOpenCL.so.1';
const TAKES_PLATFORM = /Platform(Info)?$|DeviceIDs|CreateContext/;
const MOST_HANDLES = 65536;
const LOOK_UP_BY_NAME: Signature = { origin: 'core', result: 'ptr', parameters: ['ptr'] };

function cString(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

/** Calls a function that ends in `(count, handles, count_ret)` twice, to get all of its handles. */
function enumerate(list: NativeFunction | undefined, ...leading: bigint[]): Address[] {
  const count = Buffer.alloc(4);
  if (list?.(...leading, 0, null, count) !== 0) return [];
  const length = Math.min(count.readUInt32LE(), MOST_HANDLES);
  const handles = Buffer.alloc(length * NODE_ABI.pointerBytes);
  if (length === 0 || list(...leading, length, handles, null) !== 0) return [];
  return wordsIn(handles)
    .map((offset) => readWord(handles, offset, NODE_ABI.pointerBytes))
    .filter((handle) => handle !== 0n);
}

export class Platform {
  readonly devices: Address[];
  library?: string;
  private readonly functions = new Map<string, NativeFunction | undefined>();

  constructor(
    readonly handle: Address,
    readonly dropped: boolean,
  ) {
    // Before OpenCL 3.0, CL_DEVICE_TYPE_ALL leaves out custom devices.
    const found = ['CL_DEVICE_TYPE_ALL', 'CL_DEVICE_TYPE_CUSTOM'].flatMap((type) =>
      enumerate(this.function('clGetDeviceIDs'), handle, constantValue(type)),
    );
    this.devices = [...new Set(found)];
  }

  function(name: string): NativeFunction | undefined {
    if (!this.functions.has(name)) {
      const signature = signatureOf(name);
      const address = this.addressOf(name, signature);
      this.functions.set(name, address ? functionAt(address, signature) : undefined);
    }
    return this.functions.get(name);
  }

  private addressOf(name: string, { origin, dispatchSlot = 0 }: Signature): Address | null {
    if (origin === 'extension') {
      const lookUp = this.function('clGetExtensionFunctionAddressForPlatform');
      return (lookUp?.(this.handle, cString(name)) as Address | null) ?? null;
    }
    // The loader's own functions work on a dropped platform too, but it may refuse the platform's handle.
    if (this.dropped && origin === 'core' && TAKES_PLATFORM.test(name)) {
      const table = pointerAt(this.handle);
      return table && pointerAt(table, dispatchSlot * NODE_ABI.pointerBytes);
    }
    return findSymbol(name);
  }
}

/** The platforms that a driver library offers to any loader, or why it offers none. */
function platformsOfLibrary(path: string): Address[] | string {
  const library = openLibrary(path);
  if (typeof library === 'string') return library;
  const lookUp = findSymbol('clGetExtensionFunctionAddress', library);
  const address =
    findSymbol('clIcdGetPlatformIDsKHR', library) ??
    (lookUp && (functionAt(lookUp, LOOK_UP_BY_NAME)(cString('clIcdGetPlatformIDsKHR')) as Address | null));
  if (!address) return `${path} is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR`;
  return enumerate(functionAt(address, signatureOf('clGetPlatformIDs')));
}

export function findPlatforms(libraries: string[]): { platforms: Platform[]; greeting: Greeting } {
  const loader = openLibrary(SYSTEM_LIBRARY, { global: true });
  const getPlatforms = findSymbol('clGetPlatformIDs');
  if (typeof loader === 'string' || !getPlatforms) {
    return { platforms: [], greeting: { loaderError: String(loader), loadErrors: {}, platforms: [] } };
  }
  const shown = new Set(enumerate(functionAt(getPlatforms, signatureOf('clGetPlatformIDs'))));
  const platforms = [...shown].map((handle) => new Platform(handle, false));
  const loadErrors: Greeting['loadErrors'] = {};
  for (const library of libraries) {
    const offered = platformsOfLibrary(library);
    if (typeof offered === 'string') {
      loadErrors[library] = offered;
      continue;
    }
    for (const handle of offered) {
      const platform = platforms.find((known) => known.handle === handle) ?? new Platform(handle, true);
      if (!platforms.includes(platform)) platforms.push(platform);
      platform.library ??= library;
    }
  }
  const summaries = platforms.map(({ library, dropped, devices }) => ({
    library,
    dropped,
    deviceCount: devices.length,
  }));
  return { platforms, greeting: { loadErrors, platforms: summaries } };
}
