/** The contexts that an object can be made in: a dimension of every kind of object. */
import { setUp, untested } from 'infocheck';
import type { Call, Dimensions, Handle, OpenclDevice } from 'infocheck';
import { anyPartition, HAS_PARTITIONING } from '../sub-device/support/partitions.ts';

export interface Place {
  context: Call;
  devices: Handle[];
  /** The one of them that stands for the device under test. It is the last, since drivers favour the first. */
  own: Handle;
}

export interface Placed {
  contextOf: 'one device' | 'two devices' | 'two sub-devices';
  isAnotherContext?: boolean;
}

export const PLACES: Dimensions<Placed>[string] = {
  'in-the-usual-context': { contextOf: 'one device' },
  'in-another-context': { contextOf: 'one device', isAnotherContext: true },
  'for-two-devices': { contextOf: 'two devices' },
  'for-two-sub-devices': {
    contextOf: 'two sub-devices',
    when: `${HAS_PARTITIONING} && (partition-equally || partition-by-counts)`,
  },
};

async function twoSubDevices(device: OpenclDevice): Promise<Handle[]> {
  const { call } = await anyPartition(device, 'parts');
  const count = await setUp(() => call.read<number>(1));
  return count.value >= 2 ? [call.element(0), call.element(1)] : untested('needs two sub-devices');
}

export async function placeOf(device: OpenclDevice, { contextOf, isAnotherContext }: Placed): Promise<Place> {
  if (contextOf === 'one device') {
    const context = isAnotherContext ? device.makeContext('another-context') : device.context;
    return { context, devices: [device], own: device };
  }
  const devices = contextOf === 'two devices' ? [device.sibling, device] : await twoSubDevices(device);
  const context = device.makeContext(contextOf.replace(' ', '-'), devices);
  return { context, devices, own: devices[1] as Handle };
}
