import type { BackendName, DeviceRecord } from '../report/model.ts';
import { openOpencl } from './opencl/live.ts';
import type { Backend, BackendOptions } from './subject.ts';

/** Stands in for a backend while its code loads, which a run without it then never pays for. */
function deferred(opening: Promise<Backend>): Backend {
  let opened: Backend | undefined;
  return {
    subjects: opening.then((backend) => (opened = backend).subjects),
    close: async () => (await opening).close(),
    get unnumbered() {
      return opened?.unnumbered;
    },
    get advice() {
      return opened?.advice ?? '';
    },
    get shortfalls() {
      return opened?.shortfalls ?? [];
    },
    get problems() {
      return opened?.problems ?? [];
    },
  };
}

/** Starts a backend's child processes at once; its subjects follow. */
export function openBackend(name: BackendName, options: BackendOptions, recording?: DeviceRecord[]): Backend {
  if (recording) return deferred(import('./saved.ts').then(({ openSaved }) => openSaved(recording, name)));
  if (name === 'opencl') return openOpencl(options);
  return deferred(import('./sycl/live.ts').then(({ LiveSycl }) => new LiveSycl(options)));
}
