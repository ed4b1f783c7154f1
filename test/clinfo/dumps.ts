/** Dumps that the installed clinfo makes of the installed drivers. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importDump } from '../../runner/opencl/clinfo/index.ts';
import { run, scratchDir } from '../support/cli.ts';
import { DRIVERS, registered, type DriverName } from '../support/drivers.ts';

export const FORMATS = ['human', 'raw', 'json'] as const;
export type Format = (typeof FORMATS)[number];

const outputs = new Map<string, Promise<string>>();

export function clinfo(format: Format, ...drivers: DriverName[]) {
  const key = [format, ...drivers].join();
  if (!outputs.has(key)) {
    const env = registered(...drivers.map((name) => DRIVERS[name]));
    outputs.set(
      key,
      run('clinfo', [`--${format}`], { env }).then(({ stdout }) => stdout),
    );
  }
  return outputs.get(key)!;
}

export function read(text: string) {
  return importDump(text, 'paste.txt');
}

export function saved(text: string | Buffer) {
  const file = join(scratchDir(), 'paste.txt');
  writeFileSync(file, text);
  return file;
}

/** A whole plain dump of one device with these labels and values. An indented label may stand alone. */
export function plainDump(rows: string[][], extensions = 'cl_khr_icd') {
  const all = [
    ['Number of platforms', '1'],
    ['  Platform Name', 'Lab'],
    ['  Platform Version', 'OpenCL 1.2 '],
    [],
    ['  Platform Name', 'Lab'],
    ['Number of devices', '1'],
    ['  Device Name', 'Bench'],
    ...rows.map(([label, value]) => [`  ${label}`, value]),
    ['  Device Extensions', extensions],
    [],
  ];
  return all.map(([label, value = '']) => (label ? `${label.padEnd(48)}  ${value}\n` : '\n')).join('');
}
