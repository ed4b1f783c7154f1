/** Finds driver libraries and layers where ocl-icd and the Khronos loader do. */
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve, win32 } from 'node:path';
import { messageOf, UserError } from '../errors.ts';
import { noteInput } from '../file-uses.ts';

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
  exists(path: string): Promise<boolean>;
  /** Undefined for what is no folder. */
  list(path: string): Promise<string[] | undefined>;
  read(path: string): Promise<string>;
}

export const LOCAL_FILES: Files = {
  environment: process.env,
  resolve,
  exists: async (path) => existsSync(path),
  list: async (path) => (existsSync(path) && statSync(path).isDirectory() ? readdirSync(path) : undefined),
  async read(path) {
    noteInput(path, 'the registration');
    return readFileSync(path, 'utf8');
  },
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

async function readIcdFile(path: string, files: Files): Promise<Driver> {
  const label = fileName(path);
  try {
    const [library = ''] = (await files.read(path)).trim().split(/\s*\n/);
    return library ? { label, library } : { label, library: path, error: `${path} is empty` };
  } catch (error) {
    return { label, library: path, error: messageOf(error) };
  }
}

function library(path: string): Driver {
  return { label: fileName(path), library: path };
}

async function inFolder(folder: string, extension: string, files: Files): Promise<Driver[] | undefined> {
  const names = (await files.list(folder))?.filter((name) => name.endsWith(extension));
  return names && Promise.all(names.sort().map((name) => readIcdFile(join(folder, name), files)));
}

async function driversAt(place: string, vendorsFolder: string, files: Files): Promise<Driver[]> {
  const listed = await inFolder(place, '.icd', files);
  if (listed || !place.endsWith('.icd')) return listed ?? [library(place)];
  const registered = join(vendorsFolder, place);
  const isRegistered = !place.includes('/') && (await files.exists(registered));
  return [await readIcdFile(isRegistered ? registered : place, files)];
}

export function distinct(drivers: Driver[]): Driver[] {
  return drivers.filter(
    (driver, index) => drivers.findIndex((other) => other.library === driver.library) === index,
  );
}

function toBeLoaded(drivers: Driver[]): Driver[] {
  for (const driver of drivers) noteInput(driver.library, 'the driver');
  return distinct(drivers);
}

function pathsIn(list = '', { hasRegistry }: Files): string[] {
  return list.split(hasRegistry ? ';' : ':').filter(Boolean);
}

export async function registeredDrivers(files = LOCAL_FILES): Promise<Driver[]> {
  if (files.hasRegistry) return [];
  const { OCL_ICD_FILENAMES, OCL_ICD_VENDORS, OPENCL_VENDOR_PATH } = files.environment;
  const folder = OPENCL_VENDOR_PATH || SYSTEM_VENDORS;
  const place = OCL_ICD_VENDORS || folder;
  const isMissingFolder = !/\.(icd|so|dylib)\b/.test(place) && !(await files.exists(place));
  return toBeLoaded([
    ...pathsIn(OCL_ICD_FILENAMES, files).map(library),
    ...(isMissingFolder ? [] : await driversAt(place, folder, files)),
  ]);
}

/** The drivers that `--icd` names. A bare name that is no file here is left to the dynamic linker. */
export async function explicitDrivers(icds: string[], files = LOCAL_FILES): Promise<Driver[]> {
  const drivers: Driver[] = [];
  for (const icd of icds) {
    const exists = await files.exists(icd);
    if (!exists && /[/\\]/.test(icd))
      throw new UserError(
        `--icd ${icd}: no such file${files === LOCAL_FILES ? '' : ' where the agent runs'}`,
      );
    const found = await driversAt(exists ? files.resolve(icd) : icd, SYSTEM_VENDORS, files);
    if (found.length === 0) throw new UserError(`--icd ${icd}: the folder has no .icd file`);
    drivers.push(...found);
  }
  return toBeLoaded(drivers);
}

/** The file names of the layers that a loader is told to put between applications and drivers. */
export async function configuredLayers(files: Files): Promise<string[]> {
  const { OPENCL_LAYERS, OPENCL_LAYER_PATH } = files.environment;
  const system = files.hasRegistry ? [] : await inFolder(OPENCL_LAYER_PATH || SYSTEM_LAYERS, '.lay', files);
  const paths = [...(system ?? []).map((layer) => layer.library), ...pathsIn(OPENCL_LAYERS, files)];
  return paths.map((path) => fileName(path));
}

/** Makes either loader show one library alone. */
export function isolating(libraryPath: string): Record<string, string> {
  return { OCL_ICD_VENDORS: libraryPath, OCL_ICD_FILENAMES: libraryPath };
}
