/**
 * Node has loaded the system's libstdc++, and no sanitizer, before it opens a driver. A C program would have
 * got the ones that the driver was linked with, so the probe is given those first.
 */
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename } from 'node:path';

const SANITIZER = /^lib(asan|clang_rt\.asan)/;
const CXX_RUNTIME = /^libstdc\+\+/;

/** The paths of the libraries that the dynamic linker would load with this one. */
function linkedWith(library: string): string[] {
  // Listing a harmless program with the library preloaded finds it by name as dlopen does.
  const env = { ...process.env, LD_TRACE_LOADED_OBJECTS: '1', LD_PRELOAD: library };
  const lines = spawnSync('/bin/sh', { env, encoding: 'utf8', timeout: 10_000 }).stdout ?? '';
  return [...lines.matchAll(/ => (\/.*) \(0x/g)].map(([, path = '']) => path);
}

/** What to add to the probe's environment so that these drivers load, if anything could help. */
export function preloadsFor(libraries: string[]): Record<string, string> | undefined {
  const linked = libraries.flatMap(linkedWith);
  const named = (pattern: RegExp): string[] => linked.filter((path) => pattern.test(basename(path)));
  const [sanitizer] = named(SANITIZER);
  const newestRuntime = named(CXX_RUNTIME)
    .map((path) => realpathSync(path))
    .sort((a, b) => Number(b.split('.').at(-1)) - Number(a.split('.').at(-1)))[0];
  if (!sanitizer && !newestRuntime) return undefined;
  const { LD_PRELOAD, ASAN_OPTIONS } = process.env;
  return {
    LD_PRELOAD: [sanitizer, newestRuntime, LD_PRELOAD].filter(Boolean).join(':'),
    // Node's own leaks are not the driver's.
    ...(sanitizer && { ASAN_OPTIONS: ['detect_leaks=0', ASAN_OPTIONS].filter(Boolean).join(':') }),
  };
}
