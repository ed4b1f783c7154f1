/** The OpenCL backend on this machine's drivers. */
import { quote } from 'shlex';
import { queryNamed } from '../../catalogue/opencl.ts';
import type { DeviceRecord } from '../../report/model.ts';
import { emptyRecord, thisHost } from '../records.ts';
import type { Backend, BackendOptions } from '../subject.ts';
import { discoverPlatforms, type FoundPlatform } from './discovery.ts';
import { ProbeStarter } from './driver-start.ts';
import { assignIds, identify, IDENTITY } from './identity.ts';
import type { Scope } from './messages.ts';
import { START_UP_KEY, type StartUp } from './recipe.ts';
import { OpenclSubject } from './subject.ts';

const ADVICE = [
  'Install a driver, such as PoCL for the CPU (apt-get install pocl-opencl-icd),',
  'or name one that is not registered: --icd LIBRARY.',
].join('\n');

function runPrefix({ probe, position }: FoundPlatform, deviceIndex: number): string {
  const settings = { ...probe?.settings, INFOCHECK_PLATFORM: position, INFOCHECK_DEVICE: deviceIndex };
  return ['env', ...Object.entries(settings).map(([name, value]) => quote(`${name}=${value}`))].join(' ');
}

async function subjectsOf(found: FoundPlatform): Promise<OpenclSubject[]> {
  const { probe, position, index, label } = found;
  const make = (startUp: StartUp, scope?: Scope, platform?: OpenclSubject): OpenclSubject => {
    const record: DeviceRecord = {
      ...emptyRecord('opencl', platform ? 'device' : 'platform'),
      name: label,
      host: thisHost(),
    };
    record.evidence[START_UP_KEY] = startUp;
    if (index !== undefined) record.index = [index, ...(scope?.slice(1) ?? [])].join(':');
    return new OpenclSubject(
      record,
      platform,
      scope && ((ledger, key) => probe?.lanes.request({ scope, ledger, key }, record.type === 'cpu')),
    );
  };
  if (position === undefined) return [make(found.startUp)];
  const platform = make(found.startUp, [position]);
  const devices = Array.from({ length: found.startUp.deviceCount ?? 0 }, (_, deviceIndex) => {
    const device = make({ deviceIndex }, [position, deviceIndex], platform);
    device.substitutions = { '%{run}': runPrefix(found, deviceIndex) };
    return device;
  });
  const named = [platform, ...devices].map(async (subject) => {
    await subject.ask(IDENTITY[subject.platform ? 'device' : 'platform'].map(queryNamed));
    identify(subject, subject.platform ? 'unnamed device' : label);
    return subject;
  });
  return Promise.all(named);
}

export function openOpencl(options: BackendOptions): Backend {
  const starter = new ProbeStarter(options);
  const problems: string[] = [];
  const owners = new Map<DeviceRecord, FoundPlatform>();
  const backend: Backend = {
    subjects: findSubjects(),
    advice: ADVICE,
    problems,
    shortfalls: [],
    async close() {
      await Promise.all(starter.supervisors.map((supervisor) => supervisor.close()));
      for (const [record, { probe }] of owners) if (probe?.lanes.output) record.output = probe.lanes.output;
      const kills = starter.supervisors.flatMap(({ outsideKills }) => outsideKills);
      problems.push(...new Set(kills.map(({ detail }) => `could not test a driver: ${detail}`)));
    },
  };

  async function findSubjects(): Promise<OpenclSubject[]> {
    const { platforms, explicit, unnumbered } = await discoverPlatforms(options, starter);
    backend.unnumbered = unnumbered;
    if (starter.loaderError) {
      backend.advice = `The OpenCL loader did not open (${starter.loaderError}); Debian's is ocl-icd-libopencl1.\n${ADVICE}`;
    }
    for (const { label, library } of explicit) {
      const own = platforms.filter((platform) => platform.library === library);
      if (!own.some(({ startUp }) => startUp.deviceCount))
        backend.shortfalls.push(`--icd ${label} gives no device`);
    }
    const groups = await Promise.all(platforms.map(subjectsOf));
    groups.forEach(
      ([platform], index) => platform && owners.set(platform.record, platforms[index] as FoundPlatform),
    );
    assignIds(groups.flat());
    return groups.flat();
  }
  return backend;
}
