/** The ways to make a context, and the operations on it. */
import { advise, array, expect, text, unsupported } from 'infocheck';
import type { Call, Handle, History, Input, ObjectTables, OpenclDevice } from 'infocheck';
import { ALL, DEFAULT } from '../../platform/support/devices.ts';
import { placeOf, PLACES } from '../../support/places.ts';

type Member = 'own' | 'other' | 'part' | 'other part';

export interface Way {
  /** For clCreateContext: its list of devices. */
  members?: Member[];
  /** For clCreateContextFromType: the mask, given the device's own type. */
  type?(own: string): string;
  properties: Input[] | null;
  /** Its history is worth trying. A context takes long to make on a GPU, so few are made. */
  isUsed?: boolean;
}

export interface State {
  objects?: 'made' | 'released';
}

const USER_SYNC = 'CL_CONTEXT_INTEROP_USER_SYNC';
const SPLITS = PLACES['for-two-sub-devices']?.when;
const KINDS = ['Event', 'Program', 'MemObject', 'CommandQueue'];

export const namesPlatform = ({ properties }: Way): boolean => Number(properties?.length) > 1;

export async function membersOf(device: OpenclDevice, { members = [] }: Way): Promise<Handle[]> {
  const handleOf = async (member: Member): Promise<Handle> => {
    if (!member.endsWith('part')) return member === 'own' ? device : device.sibling;
    const { devices } = await placeOf(device, { contextOf: 'two sub-devices' });
    return devices[member === 'part' ? 0 : 1] as Handle;
  };
  return Promise.all(members.map(handleOf));
}

export const ownType = (device: OpenclDevice): string =>
  device.reported('CL_DEVICE_TYPE').value.find((type) => /_(CPU|GPU|ACCELERATOR|CUSTOM)$/.test(type)) ??
  unsupported('the device reports no type');

export function contextTables(device: OpenclDevice): ObjectTables<Way, State> {
  const platform = ['CL_CONTEXT_PLATFORM', device.platformHandle];

  /** The errors that the specification allows, and which are only a warning. */
  const excusesOf = (way: Way): string[] => [
    // The implementation chooses the platform, and may choose none.
    ...(namesPlatform(way) ? [] : ['CL_INVALID_PLATFORM']),
    // Having a default device was advice until a late revision of OpenCL 3.0.
    ...(way.type?.('') === DEFAULT && !device.has('platform-opencl-3.1+') ? ['CL_DEVICE_NOT_FOUND'] : []),
  ];

  async function make({ way, call }: History<Way, State>): Promise<Call> {
    const devices = await membersOf(device, way);
    const which = way.type ? [way.type(ownType(device))] : [devices.length, array('cl_device_id', devices)];
    const args = [way.properties && array('cl_context_properties', way.properties), ...which, null, null];
    const context = call(way.type ? 'clCreateContextFromType' : 'clCreateContext', args, { name: 'context' });
    const { status } = await context.result();
    if (way.type && !namesPlatform(way) && /PLATFORM|NOT_FOUND/.test(status.value))
      unsupported('the loader chose no platform, or another');
    // The property is core, but means something only to a driver that shares objects with another API.
    if (excusesOf(way).includes(status.value) || way.properties?.includes(USER_SYNC))
      await advise(() => expect(status).to.equal('CL_SUCCESS'));
    return context;
  }

  async function makeObjects({ way, call, handle, parts }: History<Way, State>): Promise<void> {
    const [first] = await membersOf(device, way);
    if (first) parts.CommandQueue = device.makeQueue('queue', 0, handle, first);
    call('clCreateBuffer', [first ? handle.after(parts.CommandQueue as Call) : handle, 0, 1, null], {
      name: 'MemObject',
    });
    const source = array('pointer', [text('kernel void nothing(void) {}')]);
    if (device.has('compiler'))
      call('clCreateProgramWithSource', [handle, 1, source, null], { name: 'Program' });
    if (device.has('opencl-1.1+')) call('clCreateUserEvent', [handle], { name: 'Event' });
  }

  const isUsed = (way: Way): boolean => way.isUsed === true && way.properties?.length === 3;
  return {
    noun: 'a context',
    ways: {
      devices: {
        'of-one-device': { members: ['own'], isUsed: true },
        'of-one-device-twice': { members: ['own', 'own'] },
        'of-two-devices': { members: ['other', 'own'], isUsed: true },
        'of-two-devices-with-a-repeat': { members: ['own', 'other', 'own'] },
        'of-a-sub-device': { when: SPLITS, members: ['part'] },
        'of-two-sub-devices': { when: SPLITS, members: ['other part', 'part'], isUsed: true },
        'of-sub-devices-with-a-repeat': { when: SPLITS, members: ['part', 'other part', 'part'] },
        'of-a-sub-device-and-another-device': { when: SPLITS, members: ['part', 'other'] },
        'of-its-own-type': { type: (own) => own, isUsed: true },
        'of-the-default-type': { when: '!custom', type: () => DEFAULT },
        'of-all-types': { when: '!custom', type: () => ALL },
        'of-two-types': { type: (own) => `${own}|CL_DEVICE_TYPE_${own.endsWith('CPU') ? 'GPU' : 'CPU'}` },
      },
      properties: {
        'with-the-platform': { properties: [...platform, 0] },
        'with-a-NULL-list': { properties: null },
        'with-an-empty-list': { properties: [0] },
        'with-user-sync-last': { when: 'opencl-1.2+', properties: [...platform, USER_SYNC, 'CL_FALSE', 0] },
        'with-user-sync-first': { when: 'opencl-1.2+', properties: [USER_SYNC, 'CL_FALSE', ...platform, 0] },
        'with-user-sync-on': { when: 'opencl-1.2+', properties: [...platform, USER_SYNC, 'CL_TRUE', 0] },
      },
    },
    allows: (way) => way.properties?.length === 3 || (way.isUsed === true && way.members?.length !== 2),
    make,
    release: 'clReleaseContext',
    operations: {
      'make-objects': {
        applies: ({ objects }, way) => !objects && isUsed(way),
        effect: { objects: 'made' },
        perform: makeObjects,
      },
      'release-the-objects': {
        applies: ({ objects }) => objects === 'made',
        effect: { objects: 'released' },
        perform({ call, parts }) {
          if (parts.Event) call('clSetUserEventStatus', [parts.Event, 0]);
          for (const kind of KINDS) if (parts[kind]) call(`clRelease${kind}`, [parts[kind]]);
        },
      },
      'retain-and-release': {
        applies: ({ objects }, way) => !objects && isUsed(way),
        perform({ call, handle }) {
          call('clRetainContext', [handle]);
          call('clReleaseContext', [handle]);
        },
      },
    },
  };
}
