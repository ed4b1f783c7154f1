/** The subjects of a platform that a probe has found. */
import { quote } from 'shlex';
import { queryNamed } from './catalogue/queries.ts';
import { START_UP_KEY, type DeviceRecord } from '../report/model.ts';
import type { Sharing } from '../core/probe-session.ts';
import { emptyRecord } from '../core/records.ts';
import type { FoundPlatform } from './discovery.ts';
import { fileName } from './icd-registry.ts';
import { identify, IDENTITY } from './identity.ts';
import type { Scope } from './messages.ts';
import { prerequisitesOf, type StartUp, type Step } from './recipe.ts';
import { OpenclSubject } from './subject.ts';
import type { Target } from './target.ts';

function runPrefix({ probe, position }: FoundPlatform, deviceIndex: number): string {
  const settings = { ...probe?.settings, INFOCHECK_PLATFORM: position, INFOCHECK_DEVICE: deviceIndex };
  return ['env', ...Object.entries(settings).map(([name, value]) => quote(`${name}=${value}`))].join(' ');
}

/** `users` are the devices that the step may use: its own, or all of its platform's. */
function sharingOf({ type }: DeviceRecord, users: DeviceRecord[], step: Step): Sharing {
  // Only a CPU is sure to serve two processes at once: a GPU may be set to take one.
  if (users.every((user) => user.type === 'cpu')) return 'free';
  // A NULL handle past the loader often ends a driver, and a GPU's contexts are slow to make again.
  return type === 'gpu' && step.direct && prerequisitesOf(step).length === 0 ? 'aside' : 'exclusive';
}

/** The platform, then its devices, each with its name. */
export async function subjectsOf(found: FoundPlatform, target: Target): Promise<OpenclSubject[]> {
  const { probe, position, index, label } = found;
  const deviceRecords: DeviceRecord[] = [];
  const make = (startUp: StartUp, scope?: Scope, platform?: OpenclSubject): OpenclSubject => {
    const record: DeviceRecord = {
      ...emptyRecord('opencl', platform ? 'device' : 'platform'),
      name: label,
      host: target.host,
      abi: target.abi,
    };
    if (!platform && found.isUnregistered) record.library = fileName(found.library ?? label);
    record.evidence[START_UP_KEY] = startUp;
    if (index !== undefined) record.index = [index, ...(scope?.slice(1) ?? [])].join(':');
    if (platform) deviceRecords.push(record);
    const users = platform ? [record] : deviceRecords;
    return new OpenclSubject(
      record,
      platform,
      scope &&
        ((ledger, key) =>
          probe?.lanes.request({ scope, ledger, key, sharing: sharingOf(record, users, ledger.step(key)) })),
    );
  };
  if (position === undefined) return [make(found.startUp)];
  const platform = make(found.startUp, [position]);
  const devices = Array.from({ length: found.startUp.deviceCount ?? 0 }, (_, deviceIndex) => {
    const device = make({ deviceIndex }, [position, deviceIndex], platform);
    if (target.isThisMachine) device.substitutions = { '%{run}': runPrefix(found, deviceIndex) };
    return device;
  });
  const named = [platform, ...devices].map(async (subject) => {
    await subject.ask(IDENTITY[subject.platform ? 'device' : 'platform'].map(queryNamed));
    identify(subject, subject.platform ? 'unnamed device' : label);
    return subject;
  });
  return Promise.all(named);
}
