/** The SYCL backend on this machine: it builds the probe, and owns every process and file of the run. */
import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UserError } from '../errors.ts';
import { explicitDrivers } from '../opencl/icd-registry.ts';
import { openOpencl } from '../opencl/live.ts';
import type { Drivers, BackendOptions } from '../core/backend.ts';
import type { Subject } from '../core/subject.ts';
import { buildProbe, type BuiltProbe } from './build/probe.ts';
import { findToolchain, type Toolchain } from './build/toolchain.ts';
import { loadSyclCatalogue } from './catalogue/descriptors.ts';
import { REVISION_PARAM, revisionOf } from './catalogue/revisions.ts';
import { counterpartByHandle, counterpartByName } from './counterparts.ts';
import { OPENCL_BACKEND } from './cpp/objects.ts';
import { Discovery, type ProbeSource } from './discovery.ts';
import { installedDrivers, showing, vendorsOf } from './drivers.ts';
import { toolchainFeaturesOf } from './features/toolchain.ts';
import { failureOf, platformsOf, subjectsWithIds, unstarted, type FoundPlatform } from './platforms.ts';
import { startProbes, type SyclProbes } from './supervision.ts';
import type { SyclSubject } from './subject.ts';
import { substitutionsFor } from './substitutions.ts';

/** What all probes of a run share. */
interface Installation {
  toolchain: Toolchain;
  built: BuiltProbe;
  /** The settings that show a program every driver of the run. */
  allDrivers: Record<string, string>;
}

function makeScratch(): string {
  try {
    return mkdtempSync(join(tmpdir(), 'infocheck-sycl-'));
  } catch (error) {
    throw new UserError(`cannot write in the temporary folder: ${messageOf(error)}`);
  }
}

/** Probes and shell commands inherit this environment. A command may still set these variables itself. */
function unhideDevices(): void {
  // A selector would renumber the devices, which --device and %{run} choose among.
  delete process.env.ONEAPI_DEVICE_SELECTOR;
  // The configuration file of Intel's compiler hides other vendors' OpenCL devices.
  process.env.SYCL_CONFIG_FILE_NAME = devNull;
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
    // A mistaken revision is refused before the long build.
    revisionOf(options.params[REVISION_PARAM]);
    const explicit = explicitDrivers(options.icds);
    const toolchain = findToolchain(options);
    unhideDevices();
    await loadSyclCatalogue();
    this.stop.signal.throwIfAborted();
    this.scratch = makeScratch();
    this.building = buildProbe(toolchain, this.scratch, this.stop.signal);
    const built = await this.building;
    const ownVendors = vendorsOf(toolchain);
    const drivers = explicit.length > 0 ? explicit : installedDrivers(ownVendors);
    const allDrivers = explicit.length > 0 || ownVendors ? showing(drivers, this.scratch) : {};
    const source: ProbeSource = {
      probe: (...args) => this.probe({ toolchain, built, allDrivers }, ...args),
      openclSubjects: (icds) => this.openclSubjects(icds),
    };
    const discovery = new Discovery(source, this.scratch);
    if (!(OPENCL_BACKEND in built.implementation.macros))
      this.found = await discovery.withoutOpencl(allDrivers);
    else if (explicit.length > 0) this.found = await discovery.onNamedDrivers(drivers);
    else this.found = await discovery.onThisMachine(drivers, allDrivers);
    this.shortfalls.push(...discovery.shortfalls);
    this.unnumbered = discovery.unnumbered;

    const machine = this.found.flatMap(({ devices }) => devices);
    const toolchainFeatures = toolchainFeaturesOf(toolchain);
    for (const device of machine) Object.assign(device, { machine, toolchainFeatures });
    return subjectsWithIds(this.found);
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

  private async probe(
    { toolchain, built, allDrivers }: Installation,
    label: string,
    settings: Record<string, string>,
    library?: string,
  ): Promise<FoundPlatform[]> {
    this.stop.signal.throwIfAborted();
    const probes = startProbes(built, settings, this.options);
    this.started.push(probes);
    // The driver starts for OpenCL's answers while it starts for SYCL's. A failure shows when they are needed.
    if (library && !this.options.listOnly) this.openclSubjects([library]).catch(() => undefined);
    const greeting = await probes.greeting;
    if (!('platforms' in greeting))
      return [unstarted(label, { ...built.implementation, ...failureOf(greeting) }, probes)];
    return platformsOf(greeting, {
      probes,
      implementation: built.implementation,
      substitutionsFor: (device) => substitutionsFor(toolchain, { ...device, settings }, allDrivers),
      counterpartOf: (subject) => this.counterpartOf(subject, library),
    });
  }
}
