// RUN: %{run} %s
import { advise, array, catalogue, check, eachDevice, expect, expectStatus, forEvery, out } from 'infocheck';
import { together, untested } from 'infocheck';
import type { Call, Query, QueryName } from 'infocheck';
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
      // The host decides which sizes there are, so they are no part of a case's name.
      const parts = await partsOfEachSize(device);
      return forEvery(parts, ({ call }) =>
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
      const remark = 'on a context of sub-devices';
      return together([
        async () =>
          expect(await context.ask('CL_CONTEXT_DEVICES'), remark).to.be.oneOf([parts, parts.toReversed()]),
        async () => expect(await context.ask('CL_CONTEXT_NUM_DEVICES'), remark).to.equal(parts.length),
      ]);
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
    () => {
      const query = 'CL_DEVICE_REFERENCE_COUNT';
      const before = device.reported(query);
      const retain = device.call('clRetainDevice', [device]);
      const expectKept = async (change: Call, name: string): Promise<void> => {
        await expectStatus(change, 'CL_SUCCESS');
        expect(await device.after(change).ask(query), `after ${name}`).to.equal(before);
      };
      return together({
        retained: () => expectKept(retain, 'clRetainDevice'),
        async released() {
          const retained = device.after(await device.after(retain).ask(query));
          return expectKept(device.call('clReleaseDevice', [retained]), 'clReleaseDevice');
        },
      });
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
      return together([
        async () => expect(await part.ask('CL_DEVICE_PARENT_DEVICE_EXT')).to.equal(device),
        async () => expect(await part.ask('CL_DEVICE_MAX_COMPUTE_UNITS')).to.equal(each),
        async () => expect(await part.ask('CL_DEVICE_PARTITION_STYLE_EXT')).to.include(scheme),
        async () => expect(await part.ask('CL_DEVICE_REFERENCE_COUNT_EXT')).to.be.at.least(1),
      ]);
    },
  );
});
