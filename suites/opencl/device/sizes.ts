// RUN: %{run} %s
// Limits that bound each other. The minimums of single queries are in schemas/opencl/device.json.
import { advise, allOf, catalogue, check, eachDevice, expect, type QueryName } from 'infocheck';

const GIB = 1024 ** 3;

/** Only a row with a requirement is stated by the specification; the others are common sense. */
const AT_MOST: [smaller: QueryName, larger: QueryName, covers?: string][] = [
  ['CL_DEVICE_PARTITION_MAX_SUB_DEVICES', 'CL_DEVICE_MAX_COMPUTE_UNITS', 'SUB-05'],
  ['CL_DEVICE_MAX_MEM_ALLOC_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_GLOBAL_MEM_CACHE_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_LOCAL_MEM_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_PRINTF_BUFFER_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_PIPE_MAX_PACKET_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  // A pixel has at least one byte.
  ['CL_DEVICE_IMAGE_MAX_BUFFER_SIZE', 'CL_DEVICE_GLOBAL_MEM_SIZE'],
  ['CL_DEVICE_SUB_GROUP_SIZES_INTEL', 'CL_DEVICE_MAX_WORK_GROUP_SIZE'],
  ['CL_DEVICE_MAX_WORK_ITEM_SIZES', 'CL_DEVICE_MAX_WORK_GROUP_SIZE'],
  ['CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE', 'CL_DEVICE_MAX_WORK_GROUP_SIZE'],
  ['CL_DEVICE_MAX_NUM_SUB_GROUPS', 'CL_DEVICE_MAX_WORK_GROUP_SIZE'],
  ['CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE', 'CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE'],
];

eachDevice('opencl/device', (device) => {
  for (const [smaller, larger, covers] of AT_MOST) {
    const level = covers ? { covers: [covers] } : { advisory: true as const };
    const rule = `${smaller} does not exceed ${larger}.`;
    const when = allOf(catalogue.query(smaller).when, '!custom');
    const titles = { 'wrong-value': `${smaller} exceeds ${larger}` };
    check(`at-most/${smaller}`, { rule, spec: smaller, when, titles, ...level }, () => {
      const own = device.reported(smaller);
      const size = Array.isArray(own.value)
        ? own.as('the largest of', (all) => Math.max(0, ...(all as number[])))
        : own;
      expect(size).to.be.at.most(device.reported(larger));
    });
  }

  check(
    'at-most/CL_DEVICE_ADDRESS_BITS',
    {
      rule: "The largest allocation fits the device's addresses.",
      spec: 'CL_DEVICE_ADDRESS_BITS',
      when: '!custom && !64-bit-addresses',
      advisory: true,
      titles: { 'wrong-value': 'CL_DEVICE_MAX_MEM_ALLOC_SIZE exceeds what the device can address' },
    },
    () => {
      const bits = device.reported('CL_DEVICE_ADDRESS_BITS');
      expect(device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE'), `addresses have ${bits.value} bits`)
        .given(bits)
        .to.be.at.most(2 ** bits.value);
    },
  );

  check(
    'at-least/CL_DEVICE_MAX_MEM_ALLOC_SIZE',
    {
      rule: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE is at least a quarter of global memory. From OpenCL 2.0, it need not exceed 1 GiB. Before that, 1 GiB or more is only a warning, since the CTS and the present text allow it.',
      spec: 'CL_DEVICE_MAX_MEM_ALLOC_SIZE',
      when: '!custom',
      covers: ['MIN-05'],
    },
    () => {
      const memory = device.reported('CL_DEVICE_GLOBAL_MEM_SIZE');
      const quarter = Math.floor(Number(memory.value) / 4);
      const least = device.has('opencl-2.0+') === false ? quarter : Math.min(quarter, GIB);
      const size = device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE');
      return advise(
        () => expect(size, `global memory has ${memory.value} bytes`).given(memory).to.be.at.least(least),
        size.number >= GIB,
      );
    },
  );
});
