/** Makes the subjects of the platforms that one probe sees. */
import { emptyRecord, NODE_ABI, thisHost } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import { DEVICE_TYPES, START_UP_KEY, type DeviceRecord } from '../report/model.ts';
import { linkFailure } from './build/compiler.ts';
import { descriptorNamed } from './catalogue/descriptors.ts';
import { openclAnswers } from './counterparts.ts';
import type { StartUp } from './evidence.ts';
import { SyclSubject } from './subject.ts';
import type { ShownDevice } from './substitutions.ts';
import type { SyclProbes } from './supervision.ts';

/** What is asked before devices are selected. The name and version come first. */
const IDENTITY = {
  platform: ['name', 'version'],
  device: ['name', 'driver_version', 'device_type', 'max_compute_units'],
};

/** The device's index in a question to a platform. */
const NO_DEVICE = -1;

/** The dynamic loader's words, where the probe never ran. That is a fault of the flags, and not of the runtime. */
const NOT_LOADED = /(?<=sycl-probe-\w+: )(error while loading shared libraries|undefined symbol): .*/;

export interface FoundPlatform {
  platform: SyclSubject;
  devices: SyclSubject[];
  probes?: SyclProbes;
}

/** One started probe, and what its subjects need from the run. */
interface ProbeContext {
  probes: SyclProbes;
  /** The implementation, and the driver that its process was shown. */
  startUp: StartUp;
  substitutionsFor(device: Omit<ShownDevice, 'settings'>): Record<string, string>;
  counterpartOf(subject: SyclSubject): Promise<Subject | undefined>;
}

function liveRecord(kind: DeviceRecord['kind']): DeviceRecord {
  return { ...emptyRecord('sycl', kind), host: thisHost(), abi: NODE_ABI };
}

export function unstarted(name: string, startUp: StartUp, probes?: SyclProbes): FoundPlatform {
  const record = { ...liveRecord('platform'), name };
  record.evidence[START_UP_KEY] = startUp;
  return { platform: new SyclSubject(record), devices: [], probes };
}

async function identify(subject: SyclSubject): Promise<void> {
  const { record, startUp, backend } = subject;
  const kind = subject.platform ? 'device' : 'platform';
  await subject.ask(IDENTITY[kind].map((name) => descriptorNamed(kind, name)));
  const [name, version] = IDENTITY[kind].map((descriptor) => record.values[descriptor]?.toString().trim());
  record.name = name || `unnamed ${kind}`;
  record.version = subject.platform ? version : `${startUp.implementation} on ${backend}`;
  if (subject.platform) record.type = DEVICE_TYPES.find(subject.features.has);
}

/** `scope` tells the probe which of its platforms and devices is asked. Only a device has a `platform`. */
function liveSubject(
  { probes, counterpartOf }: ProbeContext,
  scope: string,
  platform?: SyclSubject,
): SyclSubject {
  const record = liveRecord(platform ? 'device' : 'platform');
  const subject: SyclSubject = new SyclSubject(record, platform, {
    request: (ledger, key) => probes.request({ scope, ledger, key }),
    async openclAnswers() {
      const counterpart = await counterpartOf(subject);
      return counterpart || subject.backend === 'opencl'
        ? openclAnswers(record.kind, counterpart)
        : undefined;
    },
  });
  return subject;
}

/** `label` names the one platform that stands for a runtime that did not start. */
export async function platformsOf(label: string, context: ProbeContext): Promise<FoundPlatform[]> {
  const { probes, startUp } = context;
  const first = await probes.firstMessage;
  if ('cause' in first) {
    const [notLoaded] = NOT_LOADED.exec(first.lastWords ?? '') ?? [];
    if (notLoaded) throw linkFailure([notLoaded]);
    return [unstarted(label, { ...startUp, death: first }, probes)];
  }
  if (!('platforms' in first)) {
    const failure = `platform::get_platforms() threw ${first.thrown}: ${first.message}`;
    return [unstarted(label, { ...startUp, failure }, probes)];
  }
  const { platforms, aspects } = first;
  const found = platforms.map(async (listed, position): Promise<FoundPlatform> => {
    const platform = liveSubject(context, `${position} ${NO_DEVICE}`);
    platform.record.evidence[START_UP_KEY] = { ...startUp, aspects, ...listed } satisfies StartUp;
    const firstNumber = platforms
      .slice(0, position)
      .reduce((sum, { backend, deviceCount }) => sum + (backend === listed.backend ? deviceCount : 0), 0);
    const devices = Array.from({ length: listed.deviceCount }, (_, index) => {
      const device = liveSubject(context, `${position} ${index}`, platform);
      device.substitutions = context.substitutionsFor({
        backend: String(device.backend),
        number: firstNumber + index,
      });
      return device;
    });
    await Promise.all([platform, ...devices].map(identify));
    return { platform, devices, probes };
  });
  return Promise.all(found);
}
