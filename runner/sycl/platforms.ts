/** Makes the subjects of the platforms that one probe sees. */
import { START_UP_KEY, type Death } from '../core/evidence.ts';
import { descriptorNamed } from './catalogue/descriptors.ts';
import { DEVICE_TYPES } from '../report/model.ts';
import { emptyRecord, NODE_ABI, thisHost } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import { counterpartAt, openclAnswers } from './counterparts.ts';
import { type Greeting, type Outcome, type StartUp } from './evidence.ts';
import type { SyclProbes } from './supervision.ts';
import { SyclSubject } from './subject.ts';
import { runSubstitution } from './substitutions.ts';

/** What is asked before devices are selected. The name and version come first. */
const IDENTITY = {
  platform: ['name', 'version'],
  device: ['name', 'driver_version', 'device_type', 'max_compute_units'],
};

export interface FoundPlatform {
  platform: SyclSubject;
  devices: SyclSubject[];
  probes?: SyclProbes;
}

export function unstarted(name: string, startUp: StartUp, probes?: SyclProbes): FoundPlatform {
  const record = { ...emptyRecord('sycl', 'platform'), name, host: thisHost(), abi: NODE_ABI };
  record.evidence[START_UP_KEY] = startUp;
  return { platform: new SyclSubject(record), devices: [], probes };
}

export function failureOf(ending: Outcome | Death): StartUp {
  return 'cause' in ending
    ? { death: ending }
    : { failure: `platform::get_platforms() threw ${ending.thrown}: ${ending.message}` };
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

/** `openclSubjects` are those of the one driver that the probe sees. */
export function platformsOf(
  probes: SyclProbes,
  settings: Record<string, string>,
  { platforms, ...implementation }: Greeting,
  openclSubjects?: () => Promise<Subject[]>,
): Promise<FoundPlatform[]> {
  const found = platforms.map(async (listed, position): Promise<FoundPlatform> => {
    const counterpart = async (device: number): Promise<Subject | undefined> => {
      if (!openclSubjects || listed.backend !== 'opencl') return undefined;
      const [subjects, place] = await Promise.all([
        openclSubjects(),
        (devices[device] ?? platform).observe('platform', 'opencl-place'),
      ]);
      if (device < 0) return counterpartAt(subjects, place);
      const owner = await counterpart(-1);
      return owner && counterpartAt(subjects, place, owner);
    };
    const make = (device: number, owner?: SyclSubject): SyclSubject =>
      new SyclSubject(
        { ...emptyRecord('sycl', owner ? 'device' : 'platform'), host: thisHost(), abi: NODE_ABI },
        owner,
        {
          request: (ledger, key) => probes.request({ scope: `${position} ${device}`, ledger, key }),
          openclAnswers: async () => openclAnswers(await counterpart(device)),
        },
      );

    const platform = make(-1);
    platform.record.evidence[START_UP_KEY] = { ...implementation, ...listed } satisfies StartUp;
    // A selector counts the devices of a backend across its platforms.
    const firstNumber = platforms
      .slice(0, position)
      .reduce((sum, { backend, deviceCount }) => sum + (backend === listed.backend ? deviceCount : 0), 0);
    const devices: SyclSubject[] = Array.from({ length: listed.deviceCount }, (_, index) => {
      const device = make(index, platform);
      device.substitutions = runSubstitution(settings, `${device.backend}:${firstNumber + index}`);
      return device;
    });
    await Promise.all([platform, ...devices].map(identify));
    return { platform, devices, probes };
  });
  return Promise.all(found);
}
