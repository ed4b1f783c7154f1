/** Finds the platforms of this machine's drivers, each in a probe of its own, and numbers them as applications do. */
import type { BackendOptions } from '../core/backend.ts';
import type { ProbeStarter, StartedProbe } from './driver-start.ts';
import {
  configuredLayers,
  explicitDrivers,
  fileName,
  isolating,
  isSystemLibrary,
  registeredDrivers,
  type Driver,
} from './icd-registry.ts';
import type { PlatformList } from './messages.ts';
import type { StartUp } from './recipe.ts';

/** A platform, or a driver that gave none. */
export interface FoundPlatform {
  label: string;
  startUp: StartUp;
  library?: string;
  /** `--icd` named it, and applications do not get it. */
  isUnregistered?: boolean;
  probe?: StartedProbe;
  /** Its place in the probe's list of platforms. */
  position?: number;
  /** Its place among the platforms that applications get from the loader. */
  index?: number;
}

function platformsOf({ firstMessage }: StartedProbe): PlatformList['platforms'] {
  return 'cause' in firstMessage ? [] : firstMessage.platforms;
}

/** The platforms that a probe has from one driver or, without one, from no library that we know of. */
function foundIn(probe: StartedProbe, driver?: Driver): FoundPlatform[] {
  const { label = 'system', library } = driver ?? {};
  const found = platformsOf(probe).flatMap(({ library: owner, dropped, isIcd, deviceCount }, position) => {
    const startUp = { isIcd, droppedByLoader: dropped, deviceCount };
    return owner === library ? [{ label, library, probe, position, startUp }] : [];
  });
  if (found.length > 0 || !driver) return found;
  const { firstMessage } = probe;
  if ('cause' in firstMessage) return [{ label, library, probe, startUp: { death: firstMessage } }];
  const loadError = firstMessage.loadErrors[driver.library];
  // A driver whose hardware is absent loads and offers no platform, which is no fault.
  return loadError ? [{ label, library, probe, startUp: { loadError } }] : [];
}

function isShown({ position, startUp }: FoundPlatform): boolean {
  return position !== undefined && !startUp.droppedByLoader;
}

function numberAsLoader(found: FoundPlatform[], overview: StartedProbe): void {
  const unnumbered = found.filter(isShown);
  platformsOf(overview).forEach(({ library, dropped }, index) => {
    const platform = unnumbered.find((one) => one.library === library && one.index === undefined);
    if (platform && !dropped) platform.index = index;
  });
}

export interface Discovery {
  platforms: FoundPlatform[];
  /** The drivers that `--icd` named, and that gave no device. */
  shortfalls?: string[];
  /** Why the platforms have no indices. */
  unnumbered?: string;
}

/** A bare name is taken to lead to the system's folders. */
function isSameLibrary(registered: string, named = ''): boolean {
  return registered === named || (registered === fileName(named) && isSystemLibrary(named));
}

async function startAlone(driver: Driver, starter: ProbeStarter): Promise<FoundPlatform[]> {
  const { label, library, error } = driver;
  if (error) return [{ label, library, startUp: { loadError: error } }];
  return foundIn(await starter.start([library], isolating(library)), driver);
}

async function amongNamed(drivers: Driver[], starter: ProbeStarter): Promise<Discovery> {
  const platforms = (await Promise.all(drivers.map((driver) => startAlone(driver, starter)))).flat();
  platforms.filter(isShown).forEach((platform, index) => (platform.index = index));
  const shortfalls = drivers
    .filter(({ library }) => !platforms.some((one) => one.library === library && one.startUp.deviceCount))
    .map(({ label }) => `--icd ${label} gives no device`);
  return { platforms, shortfalls };
}

/** One probe, the overview, has the user's own environment, and so sees what applications do and in their order. */
async function amongRegistered(
  drivers: Driver[],
  starter: ProbeStarter,
  listOnly?: boolean,
): Promise<Discovery> {
  const starting = starter.start(
    drivers.filter(({ error }) => !error).map(({ library }) => library),
    {},
  );
  const platformsOfDriver = async (driver: Driver): Promise<FoundPlatform[]> => {
    if (driver.error || (drivers.length > 1 && !listOnly)) return startAlone(driver, starter);
    const seen = foundIn(await starting, driver);
    const isInDoubt = seen.some(
      ({ startUp }) => startUp.droppedByLoader || (startUp.death && drivers.length > 1),
    );
    return isInDoubt ? startAlone(driver, starter) : seen;
  };
  const [overview, ...groups] = await Promise.all([starting, ...drivers.map(platformsOfDriver)]);
  const platforms = [...groups.flat(), ...foundIn(overview)];
  numberAsLoader(platforms, overview);
  const death = 'cause' in overview.firstMessage ? overview.firstMessage : undefined;
  for (const platform of death ? [] : platforms.filter(isShown))
    if (platform.index === undefined) platform.startUp.hiddenBySetUp = true;
  platforms.sort((a, b) => (a.index ?? Infinity) - (b.index ?? Infinity) || 0);
  // With no driver that we know of, the system's library is the driver.
  if (death && drivers.length === 0) platforms.push({ label: 'system', probe: overview, startUp: { death } });
  if (!death || drivers.length <= 1) return { platforms };
  return { platforms, unnumbered: `the process that loads all drivers at once ended with ${death.detail}` };
}

export async function discoverPlatforms(
  { icds, listOnly }: BackendOptions,
  starter: ProbeStarter,
): Promise<Discovery> {
  const { files } = starter.target;
  const [explicit, registered, layers] = await Promise.all([
    explicitDrivers(icds, files),
    registeredDrivers(files),
    configuredLayers(files),
  ]);
  const found = await (explicit.length > 0
    ? amongNamed(explicit, starter)
    : amongRegistered(registered, starter, listOnly));
  for (const platform of found.platforms) {
    if (layers.length > 0) platform.startUp.layers = layers;
    platform.isUnregistered =
      explicit.length > 0 && !registered.some(({ library }) => isSameLibrary(library, platform.library));
  }
  return found;
}
