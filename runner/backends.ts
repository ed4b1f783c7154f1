/** The registry of backends. Each is a folder with one entry here; the first is the default. */
import type { Backend, Judging } from './core/backend.ts';
import { judging as opencl } from './opencl/judging.ts';
import { openOpencl } from './opencl/live.ts';
import { judging as sycl } from './sycl/judging.ts';

export const BACKENDS: Record<string, Backend> = {
  opencl: { ...opencl, title: 'OpenCL', open: async (options) => openOpencl(options) },
  sycl: {
    ...sycl,
    title: 'SYCL',
    open: async (options) => new (await import('./sycl/live.ts')).LiveSycl(options),
  },
};

export const BACKEND_NAMES = Object.keys(BACKENDS);

/** Undefined for a name that is no backend's, such as `host`. */
export function judgingOf(name: string): Judging | undefined {
  return Object.hasOwn(BACKENDS, name) ? BACKENDS[name] : undefined;
}
