// RUN: %{run} %s
import { ANY_ANSWER, anyOf, catalogue, checkObjects, eachDevice, expect, sweep } from 'infocheck';
import type { Answer, History, Made, NamedCase } from 'infocheck';
import { preferably } from '../support/warnings.ts';
import { anyPartition, BY_AFFINITY, BY_COUNTS, computeUnits } from './support/partitions.ts';
import { HAS_PARTITIONING, MEMORY_DOMAINS, NEXT_DOMAIN } from './support/partitions.ts';
import type { Partition } from './support/partitions.ts';
import { rowOf, splits, subDeviceTables, type State, type Way } from './support/tables.ts';

/** The queries whose answers are a sub-device's own. */
const OWN_QUERIES = [
  'CL_DEVICE_PARENT_DEVICE',
  'CL_DEVICE_PARTITION_TYPE',
  'CL_DEVICE_REFERENCE_COUNT',
  'CL_DEVICE_MAX_COMPUTE_UNITS',
  'CL_DEVICE_PARTITION_MAX_SUB_DEVICES',
  'CL_DEVICE_PARTITION_PROPERTIES',
  'CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
  'CL_DEVICE_GLOBAL_MEM_CACHE_SIZE',
  'CL_DEVICE_BUILT_IN_KERNELS',
];

const split = (...is: string[]): NamedCase => ({ is, covers: ['SUB-10'] });

const NAMED: Record<string, NamedCase> = {
  equally: split(),
  'by-counts': split('by-counts'),
  whole: { is: ['of-all-units'] },
  'of-a-sub-device': split('of-a-sub-device'),
  'of-one-compute-unit': split('of-one-unit', 'last-part'),
  'three-levels-deep': split('by-counts', 'three-levels-deep'),
  ...Object.fromEntries([...MEMORY_DOMAINS, NEXT_DOMAIN].map(rowOf).map((row) => [row, split(row)])),
};

eachDevice('opencl/sub-device', (device) => {
  function ask(object: History<Way, State>): Made {
    const { handle, way, state } = object;
    const { list, sizes } = way.scheme();
    const echoes = way.domain === NEXT_DOMAIN ? MEMORY_DOMAINS.map((one) => [BY_AFFINITY, one, 0]) : [list];
    return {
      handle,
      answers: {
        // A handle means nothing once it is released.
        CL_DEVICE_PARENT_DEVICE: state.isOrphan ? ANY_ANSWER : (splits.get(object) as Partition).parent,
        // Counts end in a 0 of their own, so whether the list's closing 0 must follow is disputed.
        CL_DEVICE_PARTITION_TYPE:
          list[0] === BY_COUNTS ? preferably(list, list.slice(0, -1)) : anyOf(...echoes),
        CL_DEVICE_MAX_COMPUTE_UNITS: (answer: Answer) =>
          sizes ? expect(answer).to.be.oneOf(sizes) : expect(answer).to.be.within(1, computeUnits(device)),
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES: (answer: Answer) =>
          expect(answer).to.be.at.most(Math.max(...(sizes ?? [computeUnits(device)]))),
      },
    };
  }

  checkObjects(device, {
    object: 'device',
    // The catalogue's limits are those of a root device.
    queries: OWN_QUERIES.map((name) => ({ ...catalogue.query(name), limits: [] })),
    when: `${HAS_PARTITIONING} && (partition-equally || partition-by-counts || partition-by-affinity)`,
    creation: 'clCreateSubDevices',
    counted: {
      retain: 'clRetainDevice',
      make: async (name) => (await anyPartition(device, name)).call.element(0),
      covers: ['SUB-15'],
    },
    mustBe: {
      CL_DEVICE_PARENT_DEVICE: ['the device that it was split from', 'SUB-11'],
      CL_DEVICE_PARTITION_TYPE: [
        'the list that it was made with, naming the domain used',
        'SUB-12',
        'SUB-13',
      ],
      CL_DEVICE_MAX_COMPUTE_UNITS: ['the number that the split gave it', 'SUB-14'],
      CL_DEVICE_PARTITION_MAX_SUB_DEVICES: ['at most its compute units', 'SUB-05'],
    },
    specimens: sweep(device, subDeviceTables(device), { ask, named: NAMED }),
  });
});
