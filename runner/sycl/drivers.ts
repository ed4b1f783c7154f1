/** The OpenCL drivers that a SYCL runtime is run on when none is named, and how it is shown them. */
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isolating, registeredDrivers, type Driver } from '../opencl/icd-registry.ts';
import type { Toolchain } from './build/toolchain.ts';

/** A runtime from conda has a loader that looks in its own prefix, and not where the system's does. */
export function vendorsOf({ root }: Toolchain): string | undefined {
  const folder = root && join(root, 'etc/OpenCL/vendors');
  return folder && existsSync(folder) && !process.env.OCL_ICD_VENDORS ? folder : undefined;
}

export function installedDrivers(ownVendors: string | undefined): Driver[] {
  const own = ownVendors ? registeredDrivers({ OCL_ICD_VENDORS: ownVendors }) : [];
  const all = [...own, ...registeredDrivers(process.env)];
  return [...new Map(all.map((driver) => [driver.library, driver])).values()];
}

/** The settings that make either loader show these drivers alone. */
export function showing(drivers: Driver[], scratch: string): Record<string, string> {
  const [first, second] = drivers;
  if (first && !second) return isolating(first.library);
  const folder = mkdtempSync(join(scratch, 'vendors-'));
  drivers.forEach(({ library }, index) => writeFileSync(join(folder, `${index}.icd`), `${library}\n`));
  return { OCL_ICD_VENDORS: folder, OCL_ICD_FILENAMES: '' };
}
