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
import { buildProbe } from './build.ts';
import { installedDrivers, vendorsOf } from './drivers.ts';
import { failureOf, platformsOf, unstarted, type FoundPlatform } from './platforms.ts';
import { startProbes, type SyclProbes } from './supervision.ts';
import { sharedSubstitutions } from './substitutions.ts';
import { findToolchain } from './toolchain.ts';

/** The configuration file of Intel's compiler hides other vendors' OpenCL devices. */
const UNHIDDEN = { SYCL_CONFIG_FILE_NAME: devNull };

const RUNTIME = 'the SYCL runtime';

function makeScratch(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'infocheck-sycl-'));
  } catch (error) {
    throw new UserError(`cannot write in the temporary folder: ${messageOf(error)}`);
  }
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
  private readonly openclBackends: Drivers[] = [];
  private found: FoundPlatform[] = [];
  private scratch?: string;
  private building?: Promise<string>;
  private others?: Promise<FoundPlatform[]>;

  constructor(private readonly options: BackendOptions) {
    this.subjects = this.findSubjects();
  }

  async close(): Promise<void> {
    this.stop.abort();
    await Promise.allSettled([
      this.building,
      ...[...this.started, ...this.openclBackends].map((one) => one.close()),
    ]);
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
    for (const { platform, probes } of this.found) if (probes?.output) platform.record.output = probes.output;
    const kills = this.started.flatMap(({ outsideKills }) => outsideKills);
    this.problems.push(...new Set(kills.map(({ detail }) => `could not test the SYCL runtime: ${detail}`)));
  }

  private async findSubjects(): Promise<Subject[]> {
    const { options } = this;
    revisionOf(options.params[REVISION_PARAM]);
    const explicit = explicitDrivers(options.icds);
    const toolchain = findToolchain(options);
    const scratch = (this.scratch = makeScratch());
    await Promise.all([
      (this.building = buildProbe(toolchain, scratch, this.stop.signal)),
      loadSyclCatalogue(),
    ]);
    const ownVendors = vendorsOf(toolchain);
    const drivers = explicit.length > 0 ? explicit : installedDrivers(ownVendors);
    const withAllDrivers = { ...UNHIDDEN, ...((explicit.length > 0 || ownVendors) && this.showing(drivers)) };
    this.found = await (explicit.length > 0
      ? this.onNamedDrivers(drivers)
      : this.onThisMachine(drivers, withAllDrivers));

    const ids = new RecordIds();
    const shared = sharedSubstitutions(toolchain, withAllDrivers);
    return this.found.flatMap(({ platform, devices }) => {
      platform.record.id = ids.next('sycl', `${platform.backend ?? ''} ${platform.record.name}`);
      for (const { record, substitutions = {} } of devices) {
        Object.assign(record, {
          id: ids.next(platform.record.id, record.name),
          platform: platform.record.id,
        });
        Object.assign(substitutions, shared);
      }
      return [platform, ...devices];
    });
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
    return (this.others ??= this.probe(RUNTIME, { ...UNHIDDEN, ...this.showing([]) }));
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
    let backend: Drivers | undefined;
    const openclSubjects = (): Promise<Subject[]> => {
      this.stop.signal.throwIfAborted();
      if (!backend) this.openclBackends.push((backend = openOpencl({ ...this.options, icds: [library] })));
      return backend.subjects;
    };
    const seen = await this.probe(label, { ...isolating(library), ...UNHIDDEN }, openclSubjects);
    const isMixed = seen.some(({ platform }) => platform.backend !== 'opencl' && !platform.trouble);
    const others = isMixed ? (await this.onOtherBackends()).map(likeness) : [];
    const found = seen.filter((one) => !others.includes(likeness(one)));
    if (found.length > 0) return found;
    // A runtime passes over a driver that does not load as it does one that has no device.
    const failure = await openclSubjects().then(
      (subjects) => subjects.find(({ trouble }) => trouble)?.trouble,
      () => 'its library is missing',
    );
    return failure ? [unstarted(label, { failure })] : [];
  }

  private async probe(
    label: string,
    settings: Record<string, string>,
    openclSubjects?: () => Promise<Subject[]>,
  ): Promise<FoundPlatform[]> {
    const program = await (this.building as Promise<string>);
    this.stop.signal.throwIfAborted();
    const probes = startProbes(program, settings, this.options);
    this.started.push(probes);
    const greeting = await probes.greeting;
    if ('platforms' in greeting) return platformsOf(probes, settings, greeting, openclSubjects);
    return [unstarted(label, failureOf(greeting), probes)];
  }
}
