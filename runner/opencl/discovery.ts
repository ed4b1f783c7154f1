/** Finds the platforms of this machine's drivers, each in a probe of its own, and numbers them as applications do. */
import { maskPrivatePaths } from '../private-paths.ts';
import type { BackendOptions } from '../core/backend.ts';
import type { ProbeStarter, StartedProbe } from './driver-start.ts';
import { explicitDrivers, isolating, registeredDrivers, type Driver } from './icd-registry.ts';
import type { Greeting } from './messages.ts';
import type { StartUp } from './recipe.ts';

/** A platform, or a driver that gave none. */
export interface FoundPlatform {
  label: string;
  startUp: StartUp;
  library?: string;
  probe?: StartedProbe;
  /** Its place in the probe's greeting. */
  position?: number;
  /** Its place among the platforms that applications get from the loader. */
  index?: number;
}

function platformsOf({ greeting }: StartedProbe): Greeting['platforms'] {
  return 'cause' in greeting ? [] : greeting.platforms;
}

/** The platforms that a probe has from one driver or, without one, from no library that we know of. */
function foundIn(probe: StartedProbe, driver?: Driver): FoundPlatform[] {
  const { label = 'system', library } = driver ?? {};
  const found = platformsOf(probe).flatMap(({ library: owner, dropped, deviceCount }, position) => {
    const startUp = { isIcd: Boolean(driver), droppedByLoader: dropped, deviceCount };
    return owner === library ? [{ label, library, probe, position, startUp }] : [];
  });
  if (found.length > 0 || !driver) return found;
  const { greeting } = probe;
  if ('cause' in greeting) return [{ label, library, probe, startUp: { death: greeting } }];
  const loadError = greeting.loadErrors[driver.library];
  // A driver whose hardware is absent loads and offers no platform, which is no fault.
  const startUp = loadError ? { loadError: maskPrivatePaths(loadError) } : undefined;
  return startUp ? [{ label, library, probe, startUp }] : [];
}

function unreadable({ label, library, error = '' }: Driver): FoundPlatform {
  return { label, library, startUp: { loadError: maskPrivatePaths(error) } };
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
  /** The drivers that `--icd` named. */
  explicit: Driver[];
  /** Why the platforms have no indices. */
  unnumbered?: string;
}

export async function discoverPlatforms(options: BackendOptions, starter: ProbeStarter): Promise<Discovery> {
  const explicit = explicitDrivers(options.icds);
  const drivers = explicit.length > 0 ? explicit : registeredDrivers(process.env);
  const loadable = drivers.filter(({ error }) => !error);
  const startAlone = async (driver: Driver): Promise<FoundPlatform[]> =>
    driver.error
      ? [unreadable(driver)]
      : foundIn(await starter.start([driver.library], isolating(driver.library)), driver);
  const startEachAlone = async (): Promise<FoundPlatform[]> =>
    (await Promise.all(drivers.map(startAlone))).flat();

  if (explicit.length > 0 || drivers.length === 1) {
    const platforms = await startEachAlone();
    platforms.filter(isShown).forEach((platform, index) => (platform.index = index));
    return { platforms, explicit };
  }

  // Only a process that sees all drivers can tell the loader's order.
  const libraries = loadable.map(({ library }) => library);
  const [overview, alone] = await Promise.all([
    starter.start(libraries, {}),
    options.listOnly ? [] : startEachAlone(),
  ]);
  const death = 'cause' in overview.greeting ? overview.greeting : undefined;
  const inOverview = (driver: Driver): FoundPlatform[] =>
    driver.error ? [unreadable(driver)] : foundIn(overview, driver);
  const listed = options.listOnly && (death ? await startEachAlone() : drivers.flatMap(inOverview));
  const platforms = [...(listed || alone), ...foundIn(overview)];
  numberAsLoader(platforms, overview);
  platforms.sort((a, b) => (a.index ?? Infinity) - (b.index ?? Infinity) || 0);
  const unnumbered = death && `the process that loads all drivers at once ended with ${death.detail}`;
  return { platforms, explicit, unnumbered };
}
