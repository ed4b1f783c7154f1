import { UserError } from '../errors.ts';
import type { BackendName } from '../report/model.ts';
import { openOpencl } from './opencl/live.ts';
import type { Backend, BackendOptions } from './subject.ts';

/** Starts a backend's child processes at once; its subjects follow. */
export function openLive(name: BackendName, options: BackendOptions): Backend {
  if (name === 'opencl') return openOpencl(options);
  throw new UserError(`the ${name} backend is not built yet`);
}
