/** Sweeps allocations, and the pointers in and around them, for the functions that say what a pointer points into. */
import { array, sweep } from 'infocheck';
import type { Call, Dimensions, Handle, History, Made, NamedCase, OpenclDevice, Specimen } from 'infocheck';
import { placeOf, PLACES, type Place, type Placed } from '../../support/places.ts';

/** No alignment divides it, so no other allocation starts at its end. */
export const SIZE = 1001;

export type Allocation<Way> = History<Way, { isFreed?: boolean }>;

export interface Pointer {
  /** From the start of the allocation, or null for a NULL pointer. */
  offset: number | null;
  isForeign?: boolean;
}

export interface Allocator<Way> {
  ways: Dimensions<Way>;
  allows(way: Way): boolean;
  allocate(object: Allocation<Way>, place: Place, name: string): Call;
  free(object: Allocation<Way>, context: Handle, memory: Handle): unknown;
  /** `base` is the allocation that the pointer lies in, if any. */
  ask(
    object: Allocation<Way>,
    at: Place & { pointer: Handle | null; base?: Handle; isForeign?: boolean },
  ): Made;
  named?: Record<string, NamedCase>;
}

const POINTERS: Dimensions<Pointer>[string] = {
  'at-its-start': { offset: 0 },
  inside: { offset: 130 },
  'at-its-last-byte': { offset: SIZE - 1 },
  'past-its-end': { offset: SIZE },
  'at-NULL': { offset: null },
  'of-another-context': { offset: 0, isForeign: true },
};

export function pointerSpecimens<Way extends Placed>(
  device: OpenclDevice,
  allocator: Allocator<Way>,
): Specimen[] {
  const placeFor = async ({ way, parts }: Allocation<Way>): Promise<Place> =>
    parts.context ? { context: parts.context, devices: [device], own: device } : placeOf(device, way);
  const allocate = async (object: Allocation<Way>, name: string): Promise<Call> =>
    allocator.allocate(object, await placeFor(object), name);
  const free = async (object: Allocation<Way>, memory: Handle): Promise<unknown> =>
    allocator.free(object, (await placeFor(object)).context, memory);
  return sweep<Way, { isFreed?: boolean }, Pointer>(
    device,
    {
      noun: 'an allocation',
      ways: { ...allocator.ways, place: PLACES as Dimensions<Way>[string] },
      allows: allocator.allows,
      make(object) {
        // In a context of its own, no other allocation takes its address once it is freed.
        const args = [null, 1, array('cl_device_id', [device]), null, null];
        if (object.way.isAnotherContext) object.call('clCreateContext', args, { name: 'context' });
        return allocate(object, 'allocation');
      },
      operations: {
        'allocate-another': { applies: ({ isFreed }) => !isFreed, perform: (one) => allocate(one, 'other') },
        'allocate-and-free-another': {
          applies: ({ isFreed }) => !isFreed,
          perform: async (object) => free(object, await allocate(object, 'other')),
        },
        free: {
          applies: ({ isFreed }, way) => !isFreed && way.isAnotherContext === true,
          effect: { isFreed: true },
          perform: (object) => free(object, object.handle),
        },
      },
    },
    {
      named: allocator.named,
      arguments: { pointer: POINTERS },
      async ask(object, { offset, isForeign }) {
        const { handle, state } = object;
        const place = await placeFor(object);
        const isInside = offset !== null && offset < SIZE && !isForeign && !state.isFreed;
        return allocator.ask(object, {
          ...place,
          context: isForeign ? device.makeContext('foreign-context', place.devices) : place.context,
          pointer: offset === null ? null : handle.plus(offset),
          base: isInside ? handle : undefined,
          isForeign,
        });
      },
    },
  );
}
