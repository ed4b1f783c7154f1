// RUN: %{run} %s
import { advise, array, check, eachDevice, expect, fail, forEvery, out, show, unsupported } from 'infocheck';
import type { Input, QueryName } from 'infocheck';
import {
  affinityDomains,
  BY_AFFINITY,
  BY_COUNTS,
  byCounts,
  computeUnits,
  EQUALLY,
  HAS_PARTITIONING,
  MEMORY_DOMAINS,
  NEXT_DOMAIN,
  partition,
  partSizes,
} from '../support/partitions.ts';

eachDevice('opencl/sub-device', (device) => {
  const spec = 'clCreateSubDevices';
  const expectStatus = async (list: Input[], claim: QueryName, statuses: string[]): Promise<void> => {
    const { status } = await partition(device, 'attempt', list).call.result();
    const claimed = device.reported(claim);
    const judge = (): unknown =>
      expect(status, `${claim} is ${show(claimed.value)}`)
        .given(claimed)
        .to.be.oneOf(statuses);
    // Where a refusal is due, it is also true that the device could not be split.
    const isRefused = status.value === 'CL_DEVICE_PARTITION_FAILED' && !statuses.includes('CL_SUCCESS');
    await (isRefused ? advise(judge) : judge());
  };
  const ones = (count: number): Input[] => byCounts(Array<number>(count).fill(1));

  check(
    'equal-parts',
    {
      rule: 'Splitting equally gives as many sub-devices as the compute units allow, whether or not they are stored.',
      spec: EQUALLY,
      when: `${HAS_PARTITIONING} && partition-equally`,
      covers: ['SUB-10', 'SUB-14'],
    },
    async () => {
      const { each } = partSizes(device);
      const { call, list } = partition(device, 'equally', [EQUALLY, each, 0]);
      const countOnly = device.call(spec, [
        device,
        array('cl_device_partition_property', list),
        0,
        null,
        out('cl_uint'),
      ]);
      const [made, counted] = await Promise.all([call.result(), countOnly.result()]);
      if (!made.succeeded) unsupported('the split itself fails');
      for (const count of [made.output(1), counted.output()])
        expect(count)
          .given(device.reported('CL_DEVICE_MAX_COMPUTE_UNITS'))
          .to.equal(Math.floor(computeUnits(device) / each));
    },
  );

  check(
    'counted-parts',
    {
      rule: 'Splitting by counts gives one sub-device for each count, with that many compute units.',
      spec: BY_COUNTS,
      when: `${HAS_PARTITIONING} && partition-by-counts`,
      covers: ['SUB-10', 'SUB-14'],
    },
    async () => {
      const { counts } = partSizes(device);
      const { call } = partition(device, 'by-counts', byCounts(counts));
      const made = await call.result();
      if (!made.succeeded) unsupported('the split itself fails');
      expect(made.output(1)).to.equal(counts.length);
      const sizes = await Promise.all(
        counts.map((_, part) => call.element(part).ask('CL_DEVICE_MAX_COMPUTE_UNITS')),
      );
      const units = sizes.map(({ value }) => value).sort((a, b) => b - a);
      if (String(units) !== String(counts))
        fail(`the sub-devices have ${show(units)} compute units; expected ${show(counts)}`, ...sizes);
    },
  );

  check(
    'limit/CL_DEVICE_PARTITION_MAX_SUB_DEVICES',
    {
      rule: 'The most sub-devices can be made, and one more gives CL_INVALID_DEVICE_PARTITION_COUNT.',
      spec,
      when: `${HAS_PARTITIONING} && partition-by-counts`,
      covers: ['SUB-10'],
    },
    async () => {
      const claim = 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES';
      const most = device.number(claim);
      if (most > computeUnits(device)) unsupported('it exceeds the compute units');
      if (most >= 2) await expectStatus(ones(most), claim, ['CL_SUCCESS']);
      await expectStatus(ones(most + 1), claim, ['CL_INVALID_DEVICE_PARTITION_COUNT']);
    },
  );

  check(
    'limit/CL_DEVICE_MAX_COMPUTE_UNITS',
    {
      rule: 'Asking for more compute units than there are gives CL_INVALID_DEVICE_PARTITION_COUNT.',
      spec,
      when: `${HAS_PARTITIONING} && partition-by-counts`,
    },
    () =>
      expectStatus(byCounts([computeUnits(device), 1]), 'CL_DEVICE_MAX_COMPUTE_UNITS', [
        'CL_INVALID_DEVICE_PARTITION_COUNT',
      ]),
  );

  check(
    'unadvertised/scheme',
    {
      rule: 'A scheme that the device does not list is refused with CL_INVALID_VALUE.',
      spec,
      when: `${HAS_PARTITIONING} && !(partition-equally && partition-by-counts && partition-by-affinity)`,
    },
    async () => {
      // The other errors apply too where the driver knows a scheme, and this device is too small for it.
      const refusals = ['CL_INVALID_VALUE', 'CL_DEVICE_PARTITION_FAILED'];
      const attempts: [feature: string, list: Input[], statuses: string[]][] = [
        ['partition-equally', [EQUALLY, 1, 0], refusals],
        ['partition-by-counts', ones(1), [...refusals, 'CL_INVALID_DEVICE_PARTITION_COUNT']],
        ['partition-by-affinity', [BY_AFFINITY, NEXT_DOMAIN, 0], refusals],
      ];
      // In turn, so that a driver without the function dies once.
      for (const [feature, list, statuses] of attempts)
        if (!device.has(feature)) await expectStatus(list, 'CL_DEVICE_PARTITION_PROPERTIES', statuses);
    },
  );

  check(
    'claim/CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
    {
      rule: 'A device that lists affinity domains takes them, also where it does not list their scheme.',
      spec: 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
      when: `${HAS_PARTITIONING} && !partition-by-affinity`,
      covers: ['SUB-09'],
    },
    () =>
      expectStatus(
        [BY_AFFINITY, affinityDomains(device)[0] ?? unsupported('it lists no domain'), 0],
        'CL_DEVICE_PARTITION_AFFINITY_DOMAIN',
        ['CL_SUCCESS', 'CL_DEVICE_PARTITION_FAILED'],
      ),
  );

  check(
    'unadvertised/affinity-domain',
    {
      rule: 'An affinity domain that the device does not list is refused.',
      spec,
      when: `${HAS_PARTITIONING} && partition-by-affinity`,
    },
    () =>
      forEvery(
        MEMORY_DOMAINS.filter((domain) => !affinityDomains(device).includes(domain)),
        (domain) =>
          expectStatus([BY_AFFINITY, domain, 0], 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN', [
            'CL_INVALID_VALUE',
            'CL_DEVICE_PARTITION_FAILED',
          ]),
      ),
  );
});
