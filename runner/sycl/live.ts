/** The SYCL backend on this machine: a probe for each OpenCL driver, and one for the runtime's other backends. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSyclCatalogue, REVISION_PARAM, revisionOf } from './catalogue/descriptors.ts';
import { messageOf, UserError } from '../errors.ts';
import { explicitDrivers, isolating, type Driver } from '../opencl/icd-registry.ts';
import { openOpencl } from '../opencl/live.ts';
import { RecordIds } from '../core/records.ts';
import type { Drivers, BackendOptions } from '../core/backend.ts';
import type { Subject } from '../core/subject.ts';
import { buildProbe, type BuiltProbe } from './build/probe.ts';
import { findToolchain } from './build/toolchain.ts';
import { counterpartByHandle, counterpartByName } from './counterparts.ts';
import { OPENCL_BACKEND } from './cpp/objects.ts';
import { installedDrivers, vendorsOf } from './drivers.ts';
import { failureOf, platformsOf, unstarted, type FoundPlatform } from './platforms.ts';
import { startProbes, type SyclProbes } from './supervision.ts';
import type { SyclSubject } from './subject.ts';
import { substitutionsFor, type Selection } from './substitutions.ts';

const RUNTIME = 'the SYCL runtime';

function makeScratch(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'infocheck-sycl-'));
  } catch (error) {
    throw new UserError(`cannot write in the temporary folder: ${messageOf(error)}`);
  }
}

/** For the probes and for shell commands, which may set these again. */
function unhideDevices(): void {
  // A selector would renumber the devices, which --device and %{run} choose among.
  delete process.env.ONEAPI_DEVICE_SELECTOR;
  // The configuration file of Intel's compiler hides other vendors' OpenCL devices.
  process.env.SYCL_CONFIG_FILE_NAME = devNull;
}

function setIndex({ platform, devices }: FoundPlatform, index: number): void {
  platform.record.index = String(index);
  devices.forEach(({ record }, place) => (record.index = `${index}:${place}`));
}

function likeness({ platform, devices }: FoundPlatform): string {
  const { values } = platform.record;
  return JSON.stringify([platform.backend, values.name, values.version, devices.length]);
}

export class LiveSycl implements Drivers {
  readonly subjects: Promise<Subject[]>;
  readonly advice = [
    'The SYCL runtime needs a driver, such as PoCL for the CPU (apt-get install pocl-opencl-icd).',
    'Name one that is not registered with --icd LIBRARY.',
  ].join('\n');
  readonly shortfalls: string[] = [];
  readonly problems: string[] = [];
  unnumbered?: string;
  private readonly stop = new AbortController();
  private readonly started: SyclProbes[] = [];
  private readonly openclBackends = new Map<string, Drivers>();
  private found: FoundPlatform[] = [];
  private scratch?: string;
  private building?: Promise<BuiltProbe>;
  private substitutionsFor?: (device: Selection) => Record<string, string>;
  private others?: Promise<FoundPlatform[]>;

  constructor(private readonly options: BackendOptions) {
    this.subjects = this.findSubjects();
  }

  async close(): Promise<void> {
    this.stop.abort();
    await Promise.allSettled([
      this.building,
      ...[...this.started, ...this.openclBackends.values()].map((one) => one.close()),
    ]);
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
    for (const { platform, probes } of this.found) if (probes?.output) platform.record.output = probes.output;
    const kills = this.started.flatMap(({ outsideKills }) => outsideKills);
    this.problems.push(...new Set(kills.map(({ detail }) => `could not test the SYCL runtime: ${detail}`)));
  }

  private async findSubjects(): Promise<Subject[]> {
    const { options } = this;
    if (options.agent) throw new UserError('SYCL is tested on this machine only; leave out --agent');
    revisionOf(options.params[REVISION_PARAM]);
    const explicit = explicitDrivers(options.icds);
    const toolchain = findToolchain(options);
    unhideDevices();
    await loadSyclCatalogue();
    this.stop.signal.throwIfAborted();
    this.scratch = makeScratch();
    const { implementation } = await (this.building = buildProbe(toolchain, this.scratch, this.stop.signal));
    const ownVendors = vendorsOf(toolchain);
    const drivers = explicit.length > 0 ? explicit : installedDrivers(ownVendors);
    const allDrivers = explicit.length > 0 || ownVendors ? this.showing(drivers) : {};
    this.substitutionsFor = (device) => substitutionsFor(toolchain, device, allDrivers);
    if (!(OPENCL_BACKEND in implementation.macros)) this.found = await this.withoutOpencl(allDrivers);
    else
      this.found = await (explicit.length > 0
        ? this.onNamedDrivers(drivers)
        : this.onThisMachine(drivers, allDrivers));

    const machine = this.found.flatMap(({ devices }) => devices);
    for (const device of machine) device.machine = machine;
    const ids = new RecordIds();
    return this.found.flatMap(({ platform, devices }) => {
      platform.record.id = ids.next('sycl', `${platform.backend ?? ''} ${platform.record.name}`);
      for (const { record } of devices)
        Object.assign(record, {
          id: ids.next(platform.record.id, record.name),
          platform: platform.record.id,
        });
      return [platform, ...devices];
    });
  }

  /** For an implementation that has no interoperability with OpenCL, its drivers only serve for comparison. */
  private async withoutOpencl(settings: Record<string, string>): Promise<FoundPlatform[]> {
    const found = await this.probe(RUNTIME, settings);
    found.filter(({ platform }) => !platform.trouble).forEach(setIndex);
    return found;
  }

  private async onNamedDrivers(drivers: Driver[]): Promise<FoundPlatform[]> {
    const groups = await Promise.all(drivers.map((driver) => this.onDriver(driver)));
    for (const [index, { label }] of drivers.entries()) {
      if (!groups[index]?.some(({ devices }) => devices.length > 0))
        this.shortfalls.push(`--icd ${label} gives no SYCL device`);
    }
    const found = groups.flat();
    found.filter(({ platform }) => !platform.trouble).forEach(setIndex);
    return found;
  }

  /** Makes either loader show these drivers alone. */
  private showing(drivers: Driver[]): Record<string, string> {
    const [first, second] = drivers;
    if (first && !second) return isolating(first.library);
    const folder = mkdtempSync(join(this.scratch as string, 'vendors-'));
    drivers.forEach(({ library }, index) => writeFileSync(join(folder, `${index}.icd`), `${library}\n`));
    return { OCL_ICD_VENDORS: folder, OCL_ICD_FILENAMES: '' };
  }

  /** The platforms that the runtime has without any OpenCL driver. */
  private onOtherBackends(): Promise<FoundPlatform[]> {
    return (this.others ??= this.probe(RUNTIME, this.showing([])));
  }

  private async onThisMachine(drivers: Driver[], settings: Record<string, string>): Promise<FoundPlatform[]> {
    // Only a process that sees all drivers can tell the order in which applications get them.
    const [overview, others, ...onDrivers] = await Promise.all([
      this.probe(RUNTIME, settings),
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
    const seen = await this.probe(label, isolating(library), library);
    const isMixed = seen.some(({ platform }) => platform.backend !== 'opencl' && !platform.trouble);
    const others = isMixed ? (await this.onOtherBackends()).map(likeness) : [];
    const found = seen.filter((one) => !others.includes(likeness(one)));
    if (found.length > 0) return found;
    // A runtime passes over a driver that does not load as it does one that has no device.
    const failure = await this.openclSubjects([library]).then(
      (subjects) => subjects.find(({ trouble }) => trouble)?.trouble,
      () => 'its library is missing',
    );
    return failure ? [unstarted(label, { failure })] : [];
  }

  private async openclSubjects(icds: string[]): Promise<Subject[]> {
    this.stop.signal.throwIfAborted();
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

  /** `library` is the one OpenCL driver that the settings show. */
  private async probe(
    label: string,
    settings: Record<string, string>,
    library?: string,
  ): Promise<FoundPlatform[]> {
    const built = await (this.building as Promise<BuiltProbe>);
    this.stop.signal.throwIfAborted();
    const probes = startProbes(built, settings, this.options);
    this.started.push(probes);
    const greeting = await probes.greeting;
    if (!('platforms' in greeting))
      return [unstarted(label, { ...built.implementation, ...failureOf(greeting) }, probes)];
    return platformsOf(greeting, {
      probes,
      implementation: built.implementation,
      substitutionsFor: (device) => this.substitutionsFor?.({ ...device, settings }) ?? {},
      counterpartOf: (subject) => this.counterpartOf(subject, library),
    });
  }
}
