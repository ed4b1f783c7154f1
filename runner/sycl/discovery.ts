/** Finds a runtime's platforms, each in a probe that sees one OpenCL driver, and numbers them as applications do. */
import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BackendOptions, Drivers } from '../core/backend.ts';
import type { Subject } from '../core/subject.ts';
import { distinct, isolating, LOCAL_FILES, registeredDrivers, type Driver } from '../opencl/icd-registry.ts';
import { openOpencl } from '../opencl/live.ts';
import type { BuiltProbe } from './build/probe.ts';
import type { Toolchain } from './build/toolchain.ts';
import { counterpartByHandle, counterpartByName } from './counterparts.ts';
import { OPENCL_BACKEND } from './cpp/objects.ts';
import { platformsOf, unstarted, type FoundPlatform } from './platforms.ts';
import type { SyclSubject } from './subject.ts';
import { substitutionsFor } from './substitutions.ts';
import { startProbes, type SyclProbes } from './supervision.ts';

const RUNTIME = 'the SYCL runtime';

type Settings = Record<string, string>;

function setIndex({ platform, devices }: FoundPlatform, index: number): void {
  platform.record.index = String(index);
  devices.forEach(({ record }, place) => (record.index = `${index}:${place}`));
}

/** The same for one platform in two probes. */
function fingerprint({ platform, devices }: FoundPlatform): string {
  const { values } = platform.record;
  return JSON.stringify([platform.backend, values.name, values.version, devices.length]);
}

/** A runtime from conda has a loader that looks in its own prefix, and not where the system's does. */
async function driversInPrefix({ root }: Toolchain): Promise<Driver[] | undefined> {
  const folder = root && join(root, 'etc/OpenCL/vendors');
  if (!folder || !existsSync(folder) || process.env.OCL_ICD_VENDORS) return undefined;
  return registeredDrivers({ ...LOCAL_FILES, environment: { OCL_ICD_VENDORS: folder } });
}

export class Discovery {
  /** The named drivers that gave no device. */
  readonly shortfalls: string[] = [];
  /** Why the platforms have no numbers, if they have none. */
  unnumbered?: string;
  readonly started: SyclProbes[] = [];
  readonly openclBackends = new Map<string, Drivers>();
  /** The settings that show a program every driver of the run. */
  private allDrivers: Settings = {};
  private others?: Promise<FoundPlatform[]>;

  constructor(
    private readonly options: BackendOptions,
    private readonly toolchain: Toolchain,
    private readonly built: BuiltProbe,
    private readonly scratch: string,
    private readonly signal: AbortSignal,
  ) {}

  /** `named` are the drivers of `--icd`. */
  async find(named: Driver[]): Promise<FoundPlatform[]> {
    const own = await driversInPrefix(this.toolchain);
    const drivers = named.length > 0 ? named : distinct([...(own ?? []), ...(await registeredDrivers())]);
    this.signal.throwIfAborted();
    if (named.length > 0 || own) this.allDrivers = this.showing(drivers);
    // For an implementation that has no interoperability with OpenCL, the drivers only serve for comparison.
    const hasOpencl = OPENCL_BACKEND in this.built.implementation.macros;
    if (hasOpencl && named.length === 0) return this.onThisMachine(drivers);
    const found = await (hasOpencl ? this.onNamedDrivers(named) : this.probe(RUNTIME, this.allDrivers));
    found.filter(({ platform }) => !platform.startFailure).forEach(setIndex);
    return found;
  }

  private async onNamedDrivers(drivers: Driver[]): Promise<FoundPlatform[]> {
    const groups = await Promise.all(drivers.map((driver) => this.onDriver(driver)));
    for (const [index, { label }] of drivers.entries()) {
      if (!groups[index]?.some(({ devices }) => devices.length > 0))
        this.shortfalls.push(`--icd ${label} gives no SYCL device`);
    }
    return groups.flat();
  }

  /** The platforms that the runtime has without any OpenCL driver. */
  private onOtherBackends(): Promise<FoundPlatform[]> {
    return (this.others ??= this.probe(RUNTIME, this.showing([])));
  }

  private async onThisMachine(drivers: Driver[]): Promise<FoundPlatform[]> {
    // Only a process that sees all drivers can tell the order in which applications get them.
    const [overview, ...groups] = await Promise.all([
      this.probe(RUNTIME, this.allDrivers),
      this.onOtherBackends(),
      ...drivers.map((driver) => this.onDriver(driver)),
    ]);
    const found = groups.flat();
    const failure = overview[0]?.platform.startFailure;
    if (failure) this.unnumbered = `the SYCL runtime did not start with all drivers at once: ${failure}`;
    for (const [index, seen] of failure ? [] : overview.entries()) {
      const same = found.find((one) => !one.platform.record.index && fingerprint(one) === fingerprint(seen));
      if (same) setIndex(same, index);
    }
    const place = ({ platform }: FoundPlatform): number => Number(platform.record.index ?? overview.length);
    return found.sort((a, b) => place(a) - place(b));
  }

  private async onDriver({ label, library }: Driver): Promise<FoundPlatform[]> {
    const seen = await this.probe(label, isolating(library), library);
    const isMixed = seen.some(({ platform }) => platform.backend !== 'opencl' && !platform.startFailure);
    const others = isMixed ? (await this.onOtherBackends()).map(fingerprint) : [];
    const found = seen.filter((one) => !others.includes(fingerprint(one)));
    if (found.length > 0) return found;
    // A runtime passes over a driver that does not load as it does one that has no device.
    const failure = await this.openclSubjects([library]).then(
      (subjects) => subjects.find(({ startFailure }) => startFailure)?.startFailure,
      () => 'its library is missing',
    );
    return failure ? [unstarted(label, { failure })] : [];
  }

  /** The settings that make either loader show these drivers alone. */
  private showing(drivers: Driver[]): Settings {
    const [first, second] = drivers;
    if (first && !second) return isolating(first.library);
    const folder = mkdtempSync(join(this.scratch, 'vendors-'));
    drivers.forEach(({ library }, index) => writeFileSync(join(folder, `${index}.icd`), `${library}\n`));
    return { OCL_ICD_VENDORS: folder, OCL_ICD_FILENAMES: '' };
  }

  /** What the OpenCL backend finds in these drivers. */
  private async openclSubjects(icds: string[]): Promise<Subject[]> {
    this.signal.throwIfAborted();
    const backend = this.openclBackends.get(icds.join()) ?? openOpencl({ ...this.options, icds });
    this.openclBackends.set(icds.join(), backend);
    return backend.subjects;
  }

  private async counterpartOf(subject: SyclSubject, library?: string): Promise<Subject | undefined> {
    if (library && subject.backend === 'opencl')
      return counterpartByHandle(subject, await this.openclSubjects([library]));
    if (subject.record.type !== 'gpu') return undefined;
    return counterpartByName(subject, await this.openclSubjects(this.options.icds).catch(() => []));
  }

  /** Starts a probe with these settings. `library` is the one OpenCL driver that they show. */
  private async probe(label: string, settings: Settings, library?: string): Promise<FoundPlatform[]> {
    this.signal.throwIfAborted();
    const probes = startProbes(this.built, settings, this.options);
    this.started.push(probes);
    // The driver starts for OpenCL's answers while it starts for SYCL's. A failure shows when they are needed.
    if (library && !this.options.listOnly) this.openclSubjects([library]).catch(() => undefined);
    return platformsOf(label, {
      probes,
      startUp: { ...this.built.implementation, driver: library },
      substitutionsFor: (device) =>
        substitutionsFor(this.toolchain, { ...device, settings }, this.allDrivers),
      counterpartOf: (subject) => this.counterpartOf(subject, library),
    });
  }
}
