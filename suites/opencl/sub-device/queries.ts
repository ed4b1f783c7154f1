// RUN: %{run} %s
import { anyOf, catalogue, checkObjects, eachDevice, expect } from 'infocheck';
import type { Answer, Input, Made, Specimen } from 'infocheck';
import { preferably } from '../support/warnings.ts';
import {
  affinityDomains,
  anyPartition,
  BY_AFFINITY,
  BY_COUNTS,
  byCounts,
  computeUnits,
  EQUALLY,
  HAS_PARTITIONING,
  ifPossible,
  MEMORY_DOMAINS,
  NEXT_DOMAIN,
  notOffered,
  partition,
  partSizes,
  singleUnits,
  splitAgain,
  whole,
} from './support/partitions.ts';
import type { Partition } from './support/partitions.ts';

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

eachDevice('opencl/sub-device', (device) => {
  /** `sizes` are the numbers of compute units that it may have, and `echoes` the lists that it may report. */
  const part = (
    { call, list, parent }: Partition,
    sizes?: number[],
    echoes: Input[][] = [list],
    index = 0,
  ): Made => {
    const handle = call.element(index);
    return {
      handle,
      madeBy: call,
      answers: {
        CL_DEVICE_PARENT_DEVICE: parent,
        // Counts end in a 0 of their own, so whether the list's closing 0 must follow is disputed.
        CL_DEVICE_PARTITION_TYPE:
          list[0] === BY_COUNTS ? preferably(list, list.slice(0, -1)) : anyOf(...echoes),
        CL_DEVICE_MAX_COMPUTE_UNITS: (answer: Answer) =>
          sizes ? expect(answer).to.be.oneOf(sizes) : expect(answer).to.be.within(1, computeUnits(device)),
        CL_DEVICE_PARTITION_MAX_SUB_DEVICES: (answer: Answer) =>
          expect(answer).to.be.at.most(Math.max(...(sizes ?? [computeUnits(device)]))),
      },
    };
  };

  const byDomain = (domain: string): Specimen => ({
    name: domain.replace('CL_DEVICE_AFFINITY_DOMAIN', 'by').toLowerCase().replaceAll('_', '-'),
    description: `a sub-device of a split by ${domain}`,
    when: 'partition-by-affinity',
    covers: ['SUB-10'],
    async make(name) {
      const listed = affinityDomains(device);
      // A scheme that is listed with no domain must still work somehow.
      if (!(listed.length > 0 ? listed : [NEXT_DOMAIN]).includes(domain))
        notOffered(device, 'the domain is not listed');
      const used = domain === NEXT_DOMAIN ? MEMORY_DOMAINS : [domain];
      const echoes = used.map((one) => [BY_AFFINITY, one, 0]);
      return part(await ifPossible(partition(device, name, [BY_AFFINITY, domain, 0])), undefined, echoes);
    },
  });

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
    specimens: [
      {
        name: 'equally',
        description: 'a sub-device of an equal split',
        when: 'partition-equally',
        covers: ['SUB-10'],
        make(name) {
          const { each } = partSizes(device);
          return part(partition(device, name, [EQUALLY, each, 0]), [each]);
        },
      },
      {
        name: 'by-counts',
        description: 'a sub-device of a split by counts',
        when: 'partition-by-counts',
        covers: ['SUB-10'],
        make(name) {
          const { counts } = partSizes(device);
          return part(partition(device, name, byCounts(counts)), counts);
        },
      },
      {
        name: 'whole',
        description: 'a sub-device with all the compute units',
        when: 'partition-equally',
        make: async () => part(await whole(device), [computeUnits(device)]),
      },
      {
        name: 'of-a-sub-device',
        description: 'a sub-device of a sub-device',
        when: 'partition-equally',
        covers: ['SUB-10'],
        async make(name) {
          const { each } = partSizes(device);
          return part(await splitAgain(device, name, await whole(device), [EQUALLY, each, 0]), [each]);
        },
      },
      {
        name: 'of-one-compute-unit',
        description: 'the last of the sub-devices of one compute unit',
        when: 'partition-equally || partition-by-counts',
        covers: ['SUB-10'],
        async make() {
          const units = singleUnits(device);
          const made = await units.call.result();
          const last = made.succeeded ? Math.max(0, Number(made.output(1).value) - 1) : 0;
          return part(units, [1], [units.list], last);
        },
      },
      {
        name: 'three-levels-deep',
        description: 'a sub-device three levels below the root',
        when: 'partition-equally && partition-by-counts',
        covers: ['SUB-10'],
        async make(name) {
          const { counts } = partSizes(device);
          const middle = await whole(device, await whole(device));
          return part(await splitAgain(device, name, middle, byCounts(counts)), counts);
        },
      },
      ...[...MEMORY_DOMAINS, NEXT_DOMAIN].map(byDomain),
    ],
  });
});
