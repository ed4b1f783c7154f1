/** The registry of backends. Each is a folder with one entry here; the first is the default. */
import type { Backend, Judging } from './core/backend.ts';
import { openOpencl } from './opencl/live.ts';

export const BACKENDS: Record<string, Backend> = {
  opencl: {
    title: 'OpenCL',
    open: async (options) => openOpencl(options),
    load: async () => (await import('./opencl/judging.ts')).judging,
  },
  sycl: {
    title: 'SYCL',
    open: async (options) => new (await import('./sycl/live.ts')).LiveSycl(options),
    load: async () => (await import('./sycl/judging.ts')).loadJudging(),
  },
};

export const BACKEND_NAMES = Object.keys(BACKENDS);

const loaded = new Map<string, Judging>();

/** Names that are no backend's, such as `host`, are passed over. */
export async function loadBackends(names: string[] = BACKEND_NAMES): Promise<void> {
  const wanted = Object.entries(BACKENDS).filter(([name]) => names.includes(name) && !loaded.has(name));
  await Promise.all(wanted.map(async ([name, backend]) => loaded.set(name, await backend.load())));
}

/** Undefined until `loadBackends` has been given the name. */
export function judgingOf(name: string): Judging | undefined {
  return loaded.get(name);
}
