/** Finds driver libraries and layers where ocl-icd and the Khronos loader do. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve, win32 } from 'node:path';
import { messageOf, UserError } from '../errors.ts';

const SYSTEM_VENDORS = '/etc/OpenCL/vendors';
const SYSTEM_LAYERS = '/etc/OpenCL/layers';
export const ENVIRONMENT_NAMES = [
  'OCL_ICD_FILENAMES',
  'OCL_ICD_VENDORS',
  'OPENCL_VENDOR_PATH',
  'OPENCL_LAYERS',
  'OPENCL_LAYER_PATH',
];

/** The files and environment of the machine that has the drivers. */
export interface Files {
  environment: NodeJS.ProcessEnv;
  /** Windows lists its drivers in the registry, which only the loader reads. */
  hasRegistry?: boolean;
  resolve(path: string): string;
  exists(path: string): boolean;
  /** Undefined for what is no folder. */
  list(path: string): string[] | undefined;
  read(path: string): string;
}

export const THESE_FILES: Files = {
  environment: process.env,
  resolve,
  exists: existsSync,
  list: (path) => (existsSync(path) && statSync(path).isDirectory() ? readdirSync(path) : undefined),
  read: (path) => readFileSync(path, 'utf8'),
};

export interface Driver {
  /** What the user or the system calls it. */
  label: string;
  library: string;
  /** Why its `.icd` file names no library. */
  error?: string;
}

/** It takes both kinds of separator. */
export const fileName = win32.basename;

export function isSystemLibrary(path: string): boolean {
  return !path.includes('/') || /^(\/usr)?\/lib/.test(path);
}

function readIcdFile(path: string, files: Files): Driver {
  const label = fileName(path);
  try {
    const [library = ''] = files.read(path).trim().split(/\s*\n/);
    return library ? { label, library } : { label, library: path, error: `${path} is empty` };
  } catch (error) {
    return { label, library: path, error: messageOf(error) };
  }
}

function library(path: string): Driver {
  return { label: fileName(path), library: path };
}

function inFolder(folder: string, extension: string, files: Files): Driver[] | undefined {
  const names = files.list(folder)?.filter((name) => name.endsWith(extension));
  return names?.sort().map((name) => readIcdFile(join(folder, name), files));
}

function driversAt(place: string, vendorsFolder: string, files: Files): Driver[] {
  const listed = inFolder(place, '.icd', files);
  if (listed || !place.endsWith('.icd')) return listed ?? [library(place)];
  const registered = join(vendorsFolder, place);
  return [readIcdFile(!place.includes('/') && files.exists(registered) ? registered : place, files)];
}

function distinct(drivers: Driver[]): Driver[] {
  return drivers.filter(
    (driver, index) => drivers.findIndex((other) => other.library === driver.library) === index,
  );
}

function pathsIn(list = '', { hasRegistry }: Files): string[] {
  return list.split(hasRegistry ? ';' : ':').filter(Boolean);
}

export function registeredDrivers(environment: NodeJS.ProcessEnv, files = THESE_FILES): Driver[] {
  if (files.hasRegistry) return [];
  const { OCL_ICD_FILENAMES, OCL_ICD_VENDORS, OPENCL_VENDOR_PATH } = environment;
  const folder = OPENCL_VENDOR_PATH || SYSTEM_VENDORS;
  const place = OCL_ICD_VENDORS || folder;
  const isMissingFolder = !files.exists(place) && !/\.(icd|so|dylib)\b/.test(place);
  return distinct([
    ...pathsIn(OCL_ICD_FILENAMES, files).map(library),
    ...(isMissingFolder ? [] : driversAt(place, folder, files)),
  ]);
}

/** The drivers that `--icd` names. A bare name that is no file here is left to the dynamic linker. */
export function explicitDrivers(icds: string[], files = THESE_FILES): Driver[] {
  const drivers = icds.flatMap((icd) => {
    if (!files.exists(icd) && /[/\\]/.test(icd))
      throw new UserError(
        `--icd ${icd}: no such file${files === THESE_FILES ? '' : ' where the agent runs'}`,
      );
    const found = driversAt(files.exists(icd) ? files.resolve(icd) : icd, SYSTEM_VENDORS, files);
    if (found.length === 0) throw new UserError(`--icd ${icd}: the folder has no .icd file`);
    return found;
  });
  return distinct(drivers);
}

/** The file names of the layers that a loader is told to put between applications and drivers. */
export function configuredLayers(files: Files): string[] {
  const { OPENCL_LAYERS, OPENCL_LAYER_PATH } = files.environment;
  const system = files.hasRegistry ? [] : (inFolder(OPENCL_LAYER_PATH || SYSTEM_LAYERS, '.lay', files) ?? []);
  return [...system.map((layer) => layer.library), ...pathsIn(OPENCL_LAYERS, files)].map((path) =>
    fileName(path),
  );
}

/** Makes either loader show one library alone. */
export function isolating(libraryPath: string): Record<string, string> {
  return { OCL_ICD_VENDORS: libraryPath, OCL_ICD_FILENAMES: libraryPath };
}
