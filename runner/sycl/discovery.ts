/** Finds a runtime's platforms, each in a probe that sees one OpenCL driver, and numbers them as applications do. */
import type { Subject } from '../core/subject.ts';
import { isolating, type Driver } from '../opencl/icd-registry.ts';
import { showing } from './drivers.ts';
import { unstarted, type FoundPlatform } from './platforms.ts';

const RUNTIME = 'the SYCL runtime';

export interface ProbeSource {
  /** Starts a probe with these settings. `library` is the one OpenCL driver that they show. */
  probe(label: string, settings: Record<string, string>, library?: string): Promise<FoundPlatform[]>;
  /** What the OpenCL backend finds in these drivers. */
  openclSubjects(icds: string[]): Promise<Subject[]>;
}

function setIndex({ platform, devices }: FoundPlatform, index: number): void {
  platform.record.index = String(index);
  devices.forEach(({ record }, place) => (record.index = `${index}:${place}`));
}

function likeness({ platform, devices }: FoundPlatform): string {
  const { values } = platform.record;
  return JSON.stringify([platform.backend, values.name, values.version, devices.length]);
}

export class Discovery {
  /** The named drivers that gave no device. */
  readonly shortfalls: string[] = [];
  /** Why the platforms have no numbers, if they have none. */
  unnumbered?: string;
  private others?: Promise<FoundPlatform[]>;

  constructor(
    private readonly source: ProbeSource,
    private readonly scratch: string,
  ) {}

  /** For an implementation that has no interoperability with OpenCL, its drivers only serve for comparison. */
  async withoutOpencl(settings: Record<string, string>): Promise<FoundPlatform[]> {
    const found = await this.source.probe(RUNTIME, settings);
    found.filter(({ platform }) => !platform.trouble).forEach(setIndex);
    return found;
  }

  async onNamedDrivers(drivers: Driver[]): Promise<FoundPlatform[]> {
    const groups = await Promise.all(drivers.map((driver) => this.onDriver(driver)));
    for (const [index, { label }] of drivers.entries()) {
      if (!groups[index]?.some(({ devices }) => devices.length > 0))
        this.shortfalls.push(`--icd ${label} gives no SYCL device`);
    }
    const found = groups.flat();
    found.filter(({ platform }) => !platform.trouble).forEach(setIndex);
    return found;
  }

  /** The platforms that the runtime has without any OpenCL driver. */
  private onOtherBackends(): Promise<FoundPlatform[]> {
    return (this.others ??= this.source.probe(RUNTIME, showing([], this.scratch)));
  }

  async onThisMachine(drivers: Driver[], settings: Record<string, string>): Promise<FoundPlatform[]> {
    // Only a process that sees all drivers can tell the order in which applications get them.
    const [overview, others, ...onDrivers] = await Promise.all([
      this.source.probe(RUNTIME, settings),
      this.onOtherBackends(),
      ...drivers.map((driver) => this.onDriver(driver)),
    ]);
    const found = [...others, ...onDrivers.flat()];
    const trouble = overview[0]?.platform.trouble;
    if (trouble) this.unnumbered = `the SYCL runtime did not start with all drivers at once: ${trouble}`;
    for (const [index, seen] of trouble ? [] : overview.entries()) {
      const same = found.find((one) => !one.platform.record.index && likeness(one) === likeness(seen));
      if (same) setIndex(same, index);
    }
    const place = ({ platform }: FoundPlatform): number => Number(platform.record.index ?? overview.length);
    return found.sort((a, b) => place(a) - place(b));
  }

  private async onDriver({ label, library }: Driver): Promise<FoundPlatform[]> {
    const seen = await this.source.probe(label, isolating(library), library);
    const isMixed = seen.some(({ platform }) => platform.backend !== 'opencl' && !platform.trouble);
    const others = isMixed ? (await this.onOtherBackends()).map(likeness) : [];
    const found = seen.filter((one) => !others.includes(likeness(one)));
    if (found.length > 0) return found;
    // A runtime passes over a driver that does not load as it does one that has no device.
    const failure = await this.source.openclSubjects([library]).then(
      (subjects) => subjects.find(({ trouble }) => trouble)?.trouble,
      () => 'its library is missing',
    );
    return failure ? [unstarted(label, { failure })] : [];
  }
}
