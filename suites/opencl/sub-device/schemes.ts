// RUN: %{run} %s
import { advise, ANY_ERROR, array, blocked, check, checkArrays, eachDevice, expect } from 'infocheck';
import { expectStatus, fail, forEvery, out, show, together, unsupported } from 'infocheck';
import type { Input, QueryName, Rule } from 'infocheck';
import { affinityDomains, BY_AFFINITY, BY_COUNTS, byCounts, computeUnits } from './support/partitions.ts';
import { EQUALLY, HAS_PARTITIONING, MEMORY_DOMAINS, NEXT_DOMAIN, notOffered } from './support/partitions.ts';
import { partition, partSizes, singleUnitsList } from './support/partitions.ts';

const MOST = 'CL_DEVICE_PARTITION_MAX_SUB_DEVICES';
const DOMAINS = 'CL_DEVICE_PARTITION_AFFINITY_DOMAIN';
const [FAILED, TOO_MANY] = ['CL_DEVICE_PARTITION_FAILED', 'CL_INVALID_DEVICE_PARTITION_COUNT'];

const INVALID: [id: string, when: string, situation: string, error: string, list: Input[]][] = [
  ['no-scheme', 'partitions', 'an empty property list', 'CL_INVALID_VALUE', [0]],
  ['unknown-scheme', 'partitions', 'a name that is no scheme', 'CL_INVALID_VALUE', [0x10ff, 1, 0]],
  ['empty-parts', 'partition-equally', 'equal parts of no compute units', ANY_ERROR, [EQUALLY, 0, 0]],
  ['negative-count', 'partition-by-counts', 'a count below zero', TOO_MANY, byCounts([2, -1])],
];

eachDevice('opencl/sub-device', (device) => {
  const spec = 'clCreateSubDevices';
  const expectSplit = async (list: Input[], claim: QueryName, ...statuses: string[]): Promise<void> => {
    const result = await partition(device, 'attempt', list).call.result();
    // Where another error is due, CL_DEVICE_PARTITION_FAILED is true as well, and so only a warning.
    const isArguable = result.status.value === FAILED && !statuses.includes('CL_SUCCESS');
    await advise(() => expectStatus(result, statuses, device.reported(claim)), isArguable);
  };
  const where = (condition: string): Partial<Rule> => ({ spec, when: `${HAS_PARTITIONING} && ${condition}` });
  const ones = (count: number): Input[] => byCounts(Array<number>(count).fill(1));
  const splitting = (list: Input[]): Input[] => [device, array('cl_device_partition_property', list)];

  checkArrays(device, {
    call: spec,
    when: `${HAS_PARTITIONING} && (partition-equally || partition-by-counts)`,
    element: 'cl_device_id',
    makesObjects: true,
    lists: () => ({
      'a split into single compute units': () => splitting(singleUnitsList(device)),
      'a split by counts': () => splitting(byCounts(partSizes(device).counts)),
    }),
    laws: { entries: { id: 'handles' } },
  });

  for (const [id, scheme, situation, error, list] of INVALID) {
    const rule = `${spec} gives ${error} for ${situation}.`;
    check(`error/${id}`, { ...where(scheme), rule, tries: [spec, situation] }, async () => {
      partSizes(device);
      const result = await device.call(spec, [...splitting(list), 0, null, out('cl_uint')]).result();
      await advise(() => expectStatus(result, error), result.status.value === FAILED);
    });
  }

  check(
    'equal-parts',
    {
      rule: 'Splitting equally counts as many sub-devices as the compute units allow.',
      spec: EQUALLY,
      when: `${HAS_PARTITIONING} && partition-equally`,
      covers: ['SUB-10', 'SUB-14'],
    },
    async () => {
      const { each } = partSizes(device);
      const made = await partition(device, 'equally', [EQUALLY, each, 0]).call.result();
      if (!made.succeeded) blocked('the split itself fails', 'opencl/sub-device/create/equally');
      expect(made.output(1))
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
      if (!made.succeeded) blocked('the split itself fails', 'opencl/sub-device/create/by-counts');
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
    `limit/${MOST}`,
    {
      ...where('partition-by-counts'),
      tries: [spec, `as many counts as ${MOST}, or one more`],
      rule: `A split by counts can give ${MOST} sub-devices, and asking for one more gives ${TOO_MANY}.`,
      covers: ['SUB-10'],
    },
    () => {
      const most = device.reported(MOST).number;
      if (most > computeUnits(device))
        blocked('it exceeds the compute units', `opencl/device/at-most/${MOST}`);
      return together({
        reached: () =>
          most >= 2 ? expectSplit(ones(most), MOST, 'CL_SUCCESS') : notOffered(device, 'needs two parts'),
        exceeded: () => expectSplit(ones(most + 1), MOST, TOO_MANY),
      });
    },
  );

  check(
    'limit/CL_DEVICE_MAX_COMPUTE_UNITS',
    {
      ...where('partition-by-counts'),
      tries: [spec, 'more compute units than the device has'],
      rule: `Asking for more compute units than there are gives ${TOO_MANY}.`,
    },
    () => expectSplit(byCounts([computeUnits(device), 1]), 'CL_DEVICE_MAX_COMPUTE_UNITS', TOO_MANY),
  );

  check(
    'unadvertised/scheme',
    {
      ...where('!(partition-equally && partition-by-counts && partition-by-affinity)'),
      tries: [spec, 'a scheme that the device does not list'],
      rule: 'A scheme that the device does not list is refused, with CL_INVALID_VALUE or with the error for a split that the device cannot make.',
    },
    () => {
      const requests: [scheme: string, Input[], ...others: string[]][] = [
        ['equally', [EQUALLY, 1, 0]],
        ['by-counts', ones(1), TOO_MANY],
        ['by-affinity', [BY_AFFINITY, NEXT_DOMAIN, 0]],
      ];
      // The other errors apply too where the driver knows a scheme, and this device is too small for it.
      return forEvery(requests, ([scheme, list, ...others]) =>
        device.has(`partition-${scheme}`)
          ? unsupported('it is listed')
          : expectSplit(list, 'CL_DEVICE_PARTITION_PROPERTIES', 'CL_INVALID_VALUE', FAILED, ...others),
      );
    },
  );

  check(
    `claim/${DOMAINS}`,
    {
      ...where('!partition-by-affinity'),
      rule: `A device that lists an affinity domain splits by it or gives ${FAILED}, even if it does not list ${BY_AFFINITY}.`,
      spec: DOMAINS,
      tries: [spec, 'an affinity domain that the device lists'],
      covers: ['SUB-09'],
    },
    () => {
      if (affinityDomains(device).length === 0) notOffered(device, 'it lists no domain');
      return forEvery(affinityDomains(device), (domain) =>
        expectSplit([BY_AFFINITY, domain, 0], DOMAINS, 'CL_SUCCESS', FAILED),
      );
    },
  );

  const rule = 'An affinity domain that the device does not list is refused.';
  check(
    'unadvertised/affinity-domain',
    {
      ...where('partition-by-affinity'),
      rule,
      tries: [spec, 'an affinity domain that the device does not list'],
    },
    () =>
      forEvery(MEMORY_DOMAINS, (domain) =>
        affinityDomains(device).includes(domain)
          ? notOffered(device, 'it is listed')
          : expectSplit([BY_AFFINITY, domain, 0], DOMAINS, 'CL_INVALID_VALUE', FAILED),
      ),
  );
});
