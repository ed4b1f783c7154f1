/** Finds driver libraries where ocl-icd and the Khronos loader do. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { messageOf, UserError } from '../errors.ts';

const SYSTEM_VENDORS = '/etc/OpenCL/vendors';

export interface Driver {
  /** What the user or the system calls it. */
  label: string;
  library: string;
  /** Why its `.icd` file names no library. */
  error?: string;
}

function readIcdFile(path: string): Driver {
  const label = basename(path);
  try {
    const [library = ''] = readFileSync(path, 'utf8').trim().split(/\s*\n/);
    return library ? { label, library } : { label, library: path, error: `${path} is empty` };
  } catch (error) {
    return { label, library: path, error: messageOf(error) };
  }
}

function library(path: string): Driver {
  return { label: basename(path), library: path };
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function driversAt(place: string, vendorsFolder: string): Driver[] {
  if (isFolder(place)) {
    const files = readdirSync(place).filter((file) => file.endsWith('.icd'));
    return files.sort().map((file) => readIcdFile(join(place, file)));
  }
  if (!place.endsWith('.icd')) return [library(place)];
  const registered = join(vendorsFolder, place);
  return [readIcdFile(!place.includes('/') && existsSync(registered) ? registered : place)];
}

function distinct(drivers: Driver[]): Driver[] {
  return drivers.filter(
    (driver, index) => drivers.findIndex((other) => other.library === driver.library) === index,
  );
}

export function registeredDrivers(environment: NodeJS.ProcessEnv): Driver[] {
  const { OCL_ICD_FILENAMES = '', OCL_ICD_VENDORS, OPENCL_VENDOR_PATH } = environment;
  const folder = OPENCL_VENDOR_PATH || SYSTEM_VENDORS;
  const place = OCL_ICD_VENDORS || folder;
  const isMissingFolder = !existsSync(place) && !/\.(icd|so|dylib)\b/.test(place);
  return distinct([
    ...OCL_ICD_FILENAMES.split(':').filter(Boolean).map(library),
    ...(isMissingFolder ? [] : driversAt(place, folder)),
  ]);
}

/** The drivers that `--icd` names. A bare name that is no file here is left to the dynamic linker. */
export function explicitDrivers(icds: string[]): Driver[] {
  const drivers = icds.flatMap((icd) => {
    if (!existsSync(icd) && icd.includes('/')) throw new UserError(`--icd ${icd}: no such file`);
    const found = driversAt(existsSync(icd) ? resolve(icd) : icd, SYSTEM_VENDORS);
    if (found.length === 0) throw new UserError(`--icd ${icd}: the folder has no .icd file`);
    return found;
  });
  return distinct(drivers);
}

/** Makes either loader show one library alone. */
export function isolating(libraryPath: string): Record<string, string> {
  return { OCL_ICD_VENDORS: libraryPath, OCL_ICD_FILENAMES: libraryPath };
}
