/** The ways to make a memory object, and the operations on it, that buffers and images share. */
import { advised, anyOf, array } from 'infocheck';
import type { Dimensions, Expected, FunctionName, Handle, History, Input, OpenclDevice } from 'infocheck';
import type { Operation } from 'infocheck';
import { NO_EVENTS } from '../../support/calls.ts';
import { isInUsualPlace, placeOf, type Placed } from '../../support/places.ts';
import { needsAllocated, PAGE } from './calls.ts';

/** An object that is made from another has `ownFlags`, and its parent has `access` and `storage`. */
export interface Stored extends Placed {
  access: string[];
  storage: string[];
  svmFlags?: string;
  hostOffset?: number;
  hasParent?: boolean;
  ownFlags: string[];
  /** With these, the function that takes properties makes it. */
  properties?: Input[] | null;
}

export interface State {
  maps: number;
  hasReleasedParent?: boolean;
}

export const READ_ONLY = 'CL_MEM_READ_ONLY';
const [READ_WRITE, WRITE_ONLY] = ['CL_MEM_READ_WRITE', 'CL_MEM_WRITE_ONLY'];
const [USE, COPY, ALLOC] = ['CL_MEM_USE_HOST_PTR', 'CL_MEM_COPY_HOST_PTR', 'CL_MEM_ALLOC_HOST_PTR'];

export const FINE_GRAINED = `${READ_WRITE}|CL_MEM_SVM_FINE_GRAIN_BUFFER`;

export const FLAGS = {
  access: {
    'read-only': { access: [READ_ONLY] },
    'read-write': { access: [READ_WRITE] },
    'write-only': { access: [WRITE_ONLY] },
    'of-default-access': { access: [] },
    'read-by-the-host': { access: [WRITE_ONLY, 'CL_MEM_HOST_READ_ONLY'], when: 'opencl-1.2+' },
    'written-by-the-host': { access: [READ_WRITE, 'CL_MEM_HOST_WRITE_ONLY'], when: 'opencl-1.2+' },
    'hidden-from-the-host': { access: ['CL_MEM_HOST_NO_ACCESS'], when: 'opencl-1.2+' },
  },
  storage: {
    'on-the-device': { storage: [] },
    'using-host-memory': { storage: [USE] },
    'using-unaligned-host-memory': { storage: [USE], hostOffset: 132 },
    'copying-host-memory': { storage: [COPY] },
    'in-host-memory': { storage: [ALLOC] },
    'copied-into-host-memory': { storage: [ALLOC, COPY] },
    'over-SVM': { storage: [USE], svmFlags: '0', when: 'svm' },
    'over-fine-grained-SVM': { storage: [USE], svmFlags: FINE_GRAINED, when: 'svm-fine-buffer' },
    'copying-SVM': { storage: [COPY], svmFlags: FINE_GRAINED, when: 'svm-fine-buffer' },
  },
  inheritance: {
    'with-the-same-flags': { ownFlags: [] },
    'narrowed-to-reading': { ownFlags: [READ_ONLY] },
    'narrowed-to-kernels': { ownFlags: ['CL_MEM_HOST_NO_ACCESS'], when: 'opencl-1.2+' },
  },
} satisfies Dimensions<Stored>;

export const PROPERTIES: Dimensions<Stored>[string] = {
  'without-properties': {},
  'with-null-properties': { properties: null, when: 'opencl-3.0+' },
  'with-empty-properties': { properties: [0], when: 'opencl-3.0+' },
};

export const flagsGiven = ({ access, storage }: Stored): string[] => [...access, ...storage];
export const usesHostPointer = ({ storage }: Stored): boolean => storage.includes(USE);
export const takesHostPointer = (way: Stored): boolean => usesHostPointer(way) || way.storage.includes(COPY);
export const hasPlainAccess = ({ access, ownFlags }: Stored): boolean =>
  access[0] === READ_ONLY && ownFlags.length === 0;

/** A child cannot have more access than its parent, and the place does not bear on the flags. */
export const allowsFlags = (way: Stored): boolean =>
  (way.hasParent === true || way.ownFlags.length === 0) &&
  !(way.ownFlags.includes(READ_ONLY) && way.access.includes(WRITE_ONLY)) &&
  (isInUsualPlace(way) || (hasPlainAccess(way) && way.storage.length === 0));

/** Memory that is never freed, since a driver may use it after an object's release. */
export async function hostPointer(
  device: OpenclDevice,
  object: History<Stored, State>,
  context: Handle,
  size: number,
): Promise<Handle | null> {
  const { svmFlags, hostOffset = 0 } = object.way;
  if (!takesHostPointer(object.way)) return null;
  const settings = { name: 'host', extent: Math.ceil((size + hostOffset) / PAGE) * PAGE };
  if (!svmFlags) return object.call('aligned_alloc', [PAGE, settings.extent], settings).plus(hostOffset);
  return needsAllocated(device, object.call('clSVMAlloc', [context, svmFlags, settings.extent, 0], settings));
}

/** Only a pointer that is used comes back. Before OpenCL 1.2, one that was copied from may too. */
export function hostPointerOf(
  device: OpenclDevice,
  { way, parts }: History<Stored, State>,
  origin = 0,
): Expected {
  const pointer = parts.host?.plus((way.hostOffset ?? 0) + origin) ?? null;
  if (usesHostPointer(way)) return pointer;
  if (device.has('opencl-1.2+')) return null;
  // OpenCL 1.1 adds a sub-buffer's origin to any host pointer, even a NULL one.
  return pointer ? anyOf(null, pointer) : origin > 0 ? advised(null) : null;
}

export type Planner<Way> = (object: History<Way, State>) => [FunctionName, ...Input[]];

/** `isUsed` chooses the ways that operations bear on, and `children` are made from the object. */
export function memoryOperations<Way extends Stored>(
  device: OpenclDevice,
  isUsed: (way: Way) => boolean,
  { map, write, copy }: Record<'map' | 'write' | 'copy', Planner<Way>>,
  children: Record<string, Operation<Way, State>>,
): Record<string, Operation<Way, State>> {
  const where = (holds: (state: State, way: Way) => unknown) => (state: State, way: Way) =>
    hasPlainAccess(way) && isUsed(way) && Boolean(holds(state, way));
  const command = (plan: Planner<Way>): Operation<Way, State> => ({
    applies: where(({ maps }) => maps === 0),
    async perform(object) {
      const { context, own } = await placeOf(device, object.way);
      const queue = device.makeQueue('queue', 0, context, own);
      const [name, ...args] = plan(object);
      const settings = plan === map ? { name: `region-${object.state.maps + 1}` } : {};
      object.call(name, [queue, ...args, ...NO_EVENTS], settings);
      object.call('clFinish', [queue]);
    },
  });
  const transfer = (plan: Planner<Way>): Operation<Way, State> => ({
    ...command(plan),
    applies: where(({ maps }, way) => maps === 0 && isInUsualPlace(way)),
  });
  const migration = (flags: Input): Operation<Way, State> => ({
    ...command(({ handle }) => ['clEnqueueMigrateMemObjects', 1, array('cl_mem', [handle]), flags]),
    when: 'opencl-1.2+',
  });
  const ofChild = ([name, child]: [string, Operation<Way, State>]): [string, Operation<Way, State>][] => {
    const applies = where((state, way) => child.applies?.(state, way));
    const perform = async (object: History<Way, State>): Promise<unknown> =>
      object.call('clReleaseMemObject', [(await child.perform(object)) as Handle]);
    return [
      [`make-${name}`, { ...child, applies }],
      [`make-and-release-${name}`, { ...child, applies, perform }],
    ];
  };
  return {
    map: {
      ...command(map),
      applies: where(({ maps }) => maps < 2),
      effect: ({ maps }) => ({ maps: maps + 1 }),
    },
    unmap: {
      ...command(({ handle, parts, state }) => [
        'clEnqueueUnmapMemObject',
        handle,
        parts[`region-${state.maps}`] as Handle,
      ]),
      applies: where(({ maps }) => maps > 0),
      effect: ({ maps }) => ({ maps: maps - 1 }),
    },
    write: transfer(write),
    copy: transfer(copy),
    'migrate-to-the-device': migration(0),
    'migrate-to-the-host': migration('CL_MIGRATE_MEM_OBJECT_HOST'),
    ...Object.fromEntries(Object.entries(children).flatMap(ofChild)),
    'release-its-parent': {
      applies: where((state, way) => way.hasParent && !state.hasReleasedParent),
      effect: { hasReleasedParent: true },
      perform: ({ call, parts }) => call('clReleaseMemObject', [parts.parent as Handle]),
    },
    retain: {
      applies: where(({ maps }) => maps === 0),
      perform: ({ call, handle }) => call('clRetainMemObject', [handle]),
    },
  };
}
