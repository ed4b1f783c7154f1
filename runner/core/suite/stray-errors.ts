/** Gives an error that no check awaited to the file whose code raised it. */
import { AsyncLocalStorage } from 'node:async_hooks';

const blame = new AsyncLocalStorage<(error: unknown) => void>();

/** `onStray` takes the errors of all that `work` starts and does not await. */
export function withStrayErrors<T>(onStray: (error: unknown) => void, work: () => T): T {
  return blame.run(onStray, work);
}

/** Ends in `otherwise` for an error that is no file's. Mocha's own handler would blame whichever test is running. */
export function catchStrayErrors(otherwise: (error: unknown) => void): void {
  const take = (error: unknown): void => (blame.getStore() ?? otherwise)(error);
  process.setUncaughtExceptionCaptureCallback(take);
  process.on('unhandledRejection', take);
}
