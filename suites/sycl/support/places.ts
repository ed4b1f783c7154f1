/** The dimension that contexts, queues, pointers and bundles share: which device is used, and in which context. */
import type { Dimensions, SyclDevice, SyclObject, SyclRoot } from 'infocheck';

export interface Place {
  /** The device that is used. */
  target: SyclObject;
  /** What the context is made of. */
  source: SyclObject | SyclObject[];
  /** The devices that the context then has. */
  members: SyclObject[];
}

/** The root devices of the platform, as answers name them. */
export function rootDevices(root: SyclRoot): SyclObject[] {
  return root.deviceNames.map((name) => root.object(name));
}

export function places(device: SyclDevice): Dimensions<Place>[string] {
  const [part, secondPart] = [device.object('equal-part'), device.object('second-part')];
  const roots = rootDevices(device);
  const pair = [roots.find(({ name }) => name !== 'device') ?? device, device];
  return {
    'in-its-own-context': { target: device, source: device, members: [device] },
    'in-a-context-of-all-devices': { target: device, source: roots, members: roots },
    'on-the-second-of-two-devices': { when: 'several-devices', target: device, source: pair, members: pair },
    'on-the-second-of-two-sub-devices': {
      when: 'partition-equally',
      target: secondPart,
      source: [part, secondPart],
      members: [part, secondPart],
    },
  };
}
