/** The contexts that an object can be made in: a dimension of every kind of object. */
import { blocked, setUp, untested } from 'infocheck';
import type { Call, Dimensions, Handle, OpenclDevice } from 'infocheck';
import { anyPartition, HAS_PARTITIONING, nestedPart } from '../sub-device/support/partitions.ts';
import { succeeds } from './calls.ts';

export interface Place {
  context: Call;
  devices: Handle[];
  /** The one of them that stands for the device under test. It is the last, since drivers favour the first. */
  own: Handle;
}

export interface Placed {
  contextOf: 'one device' | 'two devices' | 'two sub-devices' | 'a nested sub-device' | 'one device twice';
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

/** For the objects whose answers name devices, or are given for each. */
export const EVERY_PLACE: Dimensions<Placed>[string] = {
  ...PLACES,
  'for-a-nested-sub-device': {
    contextOf: 'a nested sub-device',
    when: `${HAS_PARTITIONING} && partition-equally`,
  },
  'for-one-device-twice': { contextOf: 'one device twice' },
};

export const isInUsualPlace = (way: Placed): boolean =>
  way.contextOf === 'one device' && !way.isAnotherContext;
export const hasTwoDevices = ({ contextOf }: Placed): boolean => contextOf.startsWith('two');

async function listOf(device: OpenclDevice, { contextOf }: Placed): Promise<Handle[]> {
  if (contextOf === 'one device twice') return [device, device];
  if (contextOf === 'two devices') return [device.sibling, device];
  if (contextOf === 'a nested sub-device') return [(await nestedPart(device, 'nested')).call.element(0)];
  const { call } = await anyPartition(device, 'parts');
  const count = await setUp(() => call.read<number>(1));
  return count.value >= 2 ? [call.element(0), call.element(1)] : untested('needs two sub-devices');
}

export async function placeOf(device: OpenclDevice, way: Placed): Promise<Place> {
  if (way.contextOf === 'one device') {
    const context = way.isAnotherContext ? device.makeContext('another-context') : device.context;
    return { context, devices: [device], own: device };
  }
  const list = await listOf(device, way);
  const context = device.makeContext(way.contextOf.replace(/^a /, '').replaceAll(' ', '-'), list);
  if (way.contextOf === 'one device twice' && !(await succeeds(context)))
    blocked('needs a context of one device twice', 'opencl/context/create/with-device-twice');
  return { context, devices: [...new Set(list)], own: list.at(-1) as Handle };
}

/** A context that puts the root in the place of sub-devices, or keeps a repeat, has one fault with a check of its own. */
export async function needsDevicesKept(device: OpenclDevice, { context, own }: Place): Promise<void> {
  const { value } = (await context.ask('CL_CONTEXT_DEVICES')).needed;
  if (own !== device && value.includes(device.symbol))
    blocked('a context does not report its sub-devices', 'opencl/sub-device/context/CL_CONTEXT_DEVICES');
  if (new Set(value).size < value.length)
    blocked('a context repeats a device', 'opencl/context/value/CL_CONTEXT_DEVICES');
}
