/** The OpenCL drivers that a SYCL runtime is run on when none is named. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { registeredDrivers, type Driver } from '../opencl/icd-registry.ts';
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
