/** The SYCL backend on this machine: it builds the probe, and owns every process and file of the run. */
import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UserError } from '../errors.ts';
import { explicitDrivers } from '../opencl/icd-registry.ts';
import type { Drivers, BackendOptions } from '../core/backend.ts';
import { diskProblems } from '../core/disk-space.ts';
import { assignIds } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import { buildProbe, type BuiltProbe } from './build/probe.ts';
import { findToolchain } from './build/toolchain.ts';
import { REVISION_PARAM, revisionOf } from './catalogue/revisions.ts';
import { Discovery } from './discovery.ts';
import { toolchainFeaturesOf } from './features/dpcpp.ts';
import type { FoundPlatform } from './platforms.ts';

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
  private discovery?: Discovery;
  private found: FoundPlatform[] = [];
  private scratch?: string;
  private building?: Promise<BuiltProbe>;

  constructor(private readonly options: BackendOptions) {
    this.subjects = this.findSubjects();
  }

  async close(): Promise<void> {
    this.stop.abort();
    const { started = [], openclBackends } = this.discovery ?? {};
    const running = [...started, ...(openclBackends?.values() ?? [])];
    await Promise.allSettled([this.building, ...running.map((one) => one.close())]);
    if (this.scratch) rmSync(this.scratch, { recursive: true, force: true });
    for (const { platform, probes } of this.found) if (probes?.output) platform.record.output = probes.output;
    // Which of its calls make a driver build is the runtime's secret, so any may have.
    const printed = started.map(({ output }) => output).join('');
    if (started.length > 0)
      this.problems.push(...(await diskProblems({ builds: [true], hasDeath: false, printed })));
    const kills = started.flatMap(({ outsideKills }) => outsideKills);
    this.problems.push(...new Set(kills.map(({ detail }) => `could not test the SYCL runtime: ${detail}`)));
  }

  private async findSubjects(): Promise<Subject[]> {
    const { options } = this;
    if (options.agent) throw new UserError('SYCL is tested on this machine only; leave out --agent');
    // A mistaken revision is refused before the long build.
    revisionOf(options.params[REVISION_PARAM]);
    const explicit = await explicitDrivers(options.icds);
    const toolchain = findToolchain(options);
    unhideDevices();
    this.stop.signal.throwIfAborted();
    this.scratch = makeScratch();
    this.building = buildProbe(toolchain, this.scratch, this.stop.signal);
    const discovery = new Discovery(options, toolchain, await this.building, this.scratch, this.stop.signal);
    this.discovery = discovery;
    this.found = await discovery.find(explicit);
    this.shortfalls.push(...discovery.shortfalls);
    this.unnumbered = discovery.unnumbered;

    const machine = this.found.flatMap(({ devices }) => devices);
    const toolchainFeatures = toolchainFeaturesOf(toolchain);
    for (const device of machine) Object.assign(device, { machine, toolchainFeatures });
    const subjects = this.found.flatMap(({ platform, devices }) => [platform, ...devices]);
    // One runtime may offer platforms of one name on several backends.
    assignIds(subjects, ({ record, platform, backend = '' }) =>
      platform ? record.name : `${backend} ${record.name}`,
    );
    return subjects;
  }
}
