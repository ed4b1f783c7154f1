import { setFlagsFromString } from 'node:v8';

/**
 * A short run ends before optimised code has paid for its compilation, which takes a core from the drivers.
 * Call it once the code is loaded: V8 refuses code caches that were made with other flags.
 */
export function stopOptimising(): void {
  setFlagsFromString('--no-opt');
}
