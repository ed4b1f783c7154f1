// RUN: %{run} %s
import {
  advise,
  array,
  catalogue,
  check,
  eachDevice,
  expect,
  expectStatus,
  forEvery,
  out,
  untested,
} from 'infocheck';
import type { Handle, Query, QueryName } from 'infocheck';
import { anyPartition, computeUnits, HAS_PARTITIONING, partsOfEachSize } from './support/partitions.ts';

/** The specification names five answers that may differ; the others here follow from those or from the split. */
const MAY_DIFFER =
  /PARTITION|PARENT|AFFINITY|REFERENCE_COUNT|COMPUTE_UNITS|BUILT_IN_KERNELS|GLOBAL_MEM_CACHE_SIZE|DEVICE_UUID/;

eachDevice('opencl/sub-device', (device) => {
  const when = HAS_PARTITIONING;

  check(
    'same-as-root',
    {
      rule: "A sub-device answers every query that its root does, and should give the root's answer unless the split changes it.",
      spec: 'clGetDeviceInfo',
      when,
      covers: ['SUB-16'],
    },
    async () => {
      const isShared = ({ name, when, volatile, unaskable, definedWhen = 'true' }: Query): boolean =>
        !volatile &&
        !unaskable &&
        !MAY_DIFFER.test(name) &&
        device.has(`(${when}) && (${definedWhen})`) === true;
      const queries = catalogue.queriesOf('device').filter(isShared);
      await forEvery(await partsOfEachSize(device), ({ call }) =>
        forEvery(queries, async ({ name }) => {
          const root = device.reported(name as QueryName);
          const answer = await call.element(0).ask(name);
          await expectStatus(answer, 'CL_SUCCESS', 'on a sub-device');
          await advise(() => expect(answer, 'on a sub-device').to.equal(root));
        }),
      );
    },
  );

  check(
    'context/CL_CONTEXT_DEVICES',
    {
      rule: 'A context that is made of sub-devices reports those sub-devices, and their number.',
      spec: 'CL_CONTEXT_DEVICES',
      titles: { 'wrong-value': 'A context of sub-devices does not report them as its devices' },
      when,
      covers: ['CTX-01', 'CTX-02', 'CTX-03'],
    },
    async () => {
      const { call } = await anyPartition(device, 'used');
      const made = await call.result();
      const gaveOne = made.succeeded && made.output(1).value === 1;
      const parts = gaveOne ? [call.element(0)] : [call.element(0), call.element(1)];
      const context = device.makeContext('context-of-parts', parts);
      const [devices, count] = await Promise.all([
        context.ask('CL_CONTEXT_DEVICES'),
        context.ask('CL_CONTEXT_NUM_DEVICES'),
      ]);
      expect(devices, 'on a context of sub-devices').to.be.oneOf([parts, parts.toReversed()]);
      expect(count, 'on a context of sub-devices').to.equal(parts.length);
    },
  );

  check(
    'queue/CL_QUEUE_DEVICE',
    {
      rule: 'A queue that is made on a sub-device reports that sub-device.',
      spec: 'CL_QUEUE_DEVICE',
      when,
      covers: ['QUE-02'],
    },
    async () => {
      const part = (await anyPartition(device, 'used')).call.element(0);
      const context = device.makeContext('context-of-part', [part]);
      const queue = device.call('clCreateCommandQueue', [context, part, 0], { name: 'queue-on-part' });
      await expectStatus(queue, 'CL_SUCCESS', 'on a sub-device');
      expect(await queue.ask('CL_QUEUE_DEVICE'), 'on the queue of a sub-device').to.equal(part);
    },
  );

  check(
    'root/CL_DEVICE_REFERENCE_COUNT',
    {
      rule: 'Retaining and releasing a root device succeed, and leave its count as it was.',
      spec: 'clRetainDevice',
      when,
      covers: ['SUB-03'],
    },
    async () => {
      const query = 'CL_DEVICE_REFERENCE_COUNT';
      const before = device.reported(query);
      let root: Handle = device;
      for (const change of ['clRetainDevice', 'clReleaseDevice'] as const) {
        const call = device.call(change, [root]);
        await expectStatus(call, 'CL_SUCCESS');
        const count = await device.after(call).ask(query);
        expect(count, `after ${change}`).to.equal(before);
        root = device.after(count);
      }
    },
  );

  check(
    'fission',
    {
      rule: 'A device that lists equal parts for cl_ext_device_fission makes sub-devices that report their origin.',
      spec: 'cl_ext_device_fission',
      when: 'cl_ext_device_fission && platform-opencl-1.2+',
    },
    async () => {
      const scheme = 'CL_DEVICE_PARTITION_EQUALLY_EXT';
      const each = Math.floor(computeUnits(device) / 2);
      if (each === 0 || !device.reported('CL_DEVICE_PARTITION_TYPES_EXT').value.includes(scheme))
        untested('the device cannot be split equally');
      const list = array('cl_device_partition_property_ext', [scheme, each, 0]);
      const call = device.call('clCreateSubDevicesEXT', [device, list, 3, out('cl_device_id[3]'), null]);
      await expectStatus(call, 'CL_SUCCESS');
      const part = call.element(0);
      expect(await part.ask('CL_DEVICE_PARENT_DEVICE_EXT')).to.equal(device);
      expect(await part.ask('CL_DEVICE_MAX_COMPUTE_UNITS')).to.equal(each);
      expect(await part.ask('CL_DEVICE_PARTITION_STYLE_EXT')).to.include(scheme);
      expect(await part.ask('CL_DEVICE_REFERENCE_COUNT_EXT')).to.be.at.least(1);
    },
  );
});
