/** The ways to make a sub-device, and the operations on it. */
import { array, untested } from 'infocheck';
import type { Call, Handle, History, Input, ObjectTables, OpenclDevice } from 'infocheck';
import { affinityDomains, BY_AFFINITY, byCounts, computeUnits, EQUALLY, ifPossible } from './partitions.ts';
import { MEMORY_DOMAINS, NEXT_DOMAIN, notOffered, partition, partSizes } from './partitions.ts';
import { singleUnitsList, splitAgain, whole } from './partitions.ts';
import type { Partition } from './partitions.ts';

/** A list of properties, and the numbers of compute units that a part may have. */
type Scheme = { list: Input[]; sizes?: number[] };

export interface Way {
  scheme(): Scheme;
  /** How many sub-devices, each with all the compute units, lie between it and the root. */
  depth: number;
  isLast?: boolean;
  isWhole?: boolean;
  domain?: string;
}

export interface State {
  isOrphan?: boolean;
}

const hasParent = ({ isOrphan }: State): boolean => !isOrphan;

export const rowOf = (domain: string): string =>
  domain.replace('CL_DEVICE_AFFINITY_DOMAIN', 'by').toLowerCase().replaceAll('_', '-');

/** The split that made each sub-device. */
export const splits = new WeakMap<History<Way, State>, Partition>();

export function subDeviceTables(device: OpenclDevice): ObjectTables<Way, State> {
  const equally = (each: number): Scheme => ({ list: [EQUALLY, each, 0], sizes: [each] });
  const counted = (sizes: number[]): Scheme => ({ list: byCounts(sizes), sizes });
  function byDomain(domain: string): Scheme {
    const listed = affinityDomains(device);
    // A scheme that is listed with no domain must still work somehow.
    if (!(listed.length > 0 ? listed : [NEXT_DOMAIN]).includes(domain))
      notOffered(device, 'the domain is not listed');
    return { list: [BY_AFFINITY, domain, 0] };
  }

  async function split({ way, caseName }: History<Way, State>): Promise<Partition> {
    let outer: Partition | undefined;
    for (let level = 0; level < way.depth; level++) outer = await whole(device, outer, 'outer', caseName);
    if (way.isWhole) return whole(device, outer, 'parts', caseName);
    const { list } = way.scheme();
    if (outer) return splitAgain(device, 'parts', outer, list);
    const made = partition(device, 'parts', list, device, caseName);
    return way.domain ? ifPossible(made) : made;
  }

  async function make(object: History<Way, State>): Promise<Handle> {
    const made = await split(object);
    splits.set(object, made);
    object.follow(made.call);
    const count = await made.call.read<number>(1);
    return made.call.element(
      object.way.isLast ? Math.max(0, Math.min(count.value, computeUnits(device)) - 1) : 0,
    );
  }

  const splitOf = (object: History<Way, State>): Partition => splits.get(object) as Partition;
  const makeContext = ({ call, handle }: History<Way, State>): Call =>
    call('clCreateContext', [null, 1, array('cl_device_id', [handle]), null, null], { name: 'context' });

  return {
    noun: 'a sub-device',
    ways: {
      scheme: {
        'by-equal-parts': { when: 'partition-equally', scheme: () => equally(partSizes(device).each) },
        'by-counts': { when: 'partition-by-counts', scheme: () => counted(partSizes(device).counts) },
        'by-one-count': {
          when: 'partition-by-counts',
          scheme: () => counted(partSizes(device).counts.slice(1)),
        },
        'of-all-units': {
          when: 'partition-equally',
          scheme: () => equally(computeUnits(device)),
          isWhole: true,
        },
        'of-one-unit': {
          when: 'partition-equally || partition-by-counts',
          scheme: () => ({ list: singleUnitsList(device), sizes: [1] }),
        },
        ...Object.fromEntries(
          [...MEMORY_DOMAINS, NEXT_DOMAIN].map((domain) => [
            rowOf(domain),
            { when: 'partition-by-affinity', domain, scheme: () => byDomain(domain) },
          ]),
        ),
      },
      depth: {
        'of-the-root': { depth: 0 },
        'of-a-sub-device': { when: 'partition-equally', depth: 1 },
        'three-levels-deep': { when: 'partition-equally', depth: 2 },
      },
      part: { 'first-part': {}, 'last-part': { isLast: true } },
    },
    // A sub-device need not list its root's domains.
    allows: ({ domain, depth }) => !domain || depth === 0,
    make,
    operations: {
      'retain-and-release': {
        applies: hasParent,
        perform({ call, handle }) {
          call('clRetainDevice', [handle]);
          call('clReleaseDevice', [handle]);
        },
      },
      'make-and-release-a-queue': {
        applies: hasParent,
        perform(object) {
          const context = makeContext(object);
          object.call('clReleaseCommandQueue', [
            object.call('clCreateCommandQueue', [context, object.handle, 0]),
          ]);
          object.call('clReleaseContext', [context]);
        },
      },
      'release-a-sibling': {
        applies: (state, { isLast }) => hasParent(state) && isLast === true,
        async perform(object) {
          const { call } = splitOf(object);
          if ((await call.read<number>(1)).value < 2) untested('it has no sibling');
          object.call('clReleaseDevice', [call.element(0)]);
        },
      },
      'release-its-parent': {
        applies: (state, { depth }) => hasParent(state) && depth > 0,
        effect: { isOrphan: true },
        perform: (object) => object.call('clReleaseDevice', [splitOf(object).parent]),
      },
    },
  };
}
