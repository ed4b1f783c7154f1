// RUN: %{run} %s
import { about, array, blocked, check, eachDevice, expect, expectStatus, forEvery, out } from 'infocheck';
import { together, unsupported } from 'infocheck';
import type { Call, Fact, Handle } from 'infocheck';
import { DEVICE_QUEUE, queueWithList, TAKES_LISTS } from '../queue/support/queues.ts';

const DEFAULT = 'CL_QUEUE_DEVICE_DEFAULT';
const DEFAULT_QUEUE = `${DEVICE_QUEUE}|CL_QUEUE_ON_DEVICE_DEFAULT`;
const QUEUE_BYTES = 16384;

eachDevice('opencl/device-queue', (device) => {
  const common = { spec: 'CL_QUEUE_ON_DEVICE_DEFAULT', when: `${TAKES_LISTS} && device-queues` };
  const deviceQueue = (name: string, bits: string, context: Handle): Call =>
    queueWithList(device, name, ['CL_QUEUE_PROPERTIES', bits, 'CL_QUEUE_SIZE', QUEUE_BYTES, 0], context);
  const queuesBeside = (theDefault: Call, context: Handle): Handle[] => [
    theDefault,
    device.makeQueue('beside-default', 0, context).after(theDefault),
  ];

  // A driver may wrongly keep one default for the whole device, which other checks' calls then disturb: even
  // clCreateSubDevices can reset it. So these steps are made in one order, in a process of their own.
  const history = async (): Promise<Record<'context' | 'first' | 'again' | 'elsewhere', Call>> => {
    const context = device.makeContext('context-with-default', [device], {
      ownProcess: 'default-device-queue',
    });
    const canAsk = device.has('opencl-2.1+');
    const start = canAsk ? [await device.queue.ask(DEFAULT)] : [];
    const first = deviceQueue('default', DEFAULT_QUEUE, context.after(...start));
    const asked = canAsk
      ? await Promise.allSettled(queuesBeside(first, context).map((queue) => queue.ask(DEFAULT)))
      : [];
    const answered = asked.flatMap((ending) => (ending.status === 'fulfilled' ? ending.value : []));
    const again = deviceQueue('default-again', DEFAULT_QUEUE, context.after(first, ...answered));
    const otherContext = device.makeContext('other-context-with-default');
    const elsewhere = deviceQueue('other-default', DEFAULT_QUEUE, otherContext.after(again));
    return { context, first, again, elsewhere };
  };

  check(
    'default/echo',
    {
      ...common,
      rule: 'The default device queue reports its properties and size.',
      covers: ['QUE-03', 'QUE-09'],
    },
    async () => {
      const { first } = await history();
      const answers = { CL_QUEUE_PROPERTIES: DEFAULT_QUEUE, CL_QUEUE_SIZE: QUEUE_BYTES };
      return forEvery(Object.entries(answers), async ([name, due]) =>
        expect(await first.ask(name)).to.equal(due),
      );
    },
  );

  check(
    'default/made-twice',
    {
      ...common,
      rule: "Making a context's default device queue again gives the same queue, whose reference count is then at least 2.",
      titles: {
        'wrong-value':
          "clCreateCommandQueueWithProperties does not retain and return a context's default device queue",
      },
      covers: ['QUE-12'],
    },
    async () => {
      const { first, again } = await history();
      await expectStatus(again, 'CL_SUCCESS');
      const { returned } = await again.result();
      return together({
        returned: () => expect(returned, 'the context has a default queue already').to.equal(first),
        retained: async () =>
          expect(await first.after(again).ask('CL_QUEUE_REFERENCE_COUNT')).to.be.at.least(2),
      });
    },
  );

  check(
    'default/per-context',
    {
      ...common,
      rule: 'Each context has a default device queue of its own.',
      titles: {
        'wrong-value': 'clCreateCommandQueueWithProperties gives one default device queue to two contexts',
      },
      impact: 'Kernels of one context enqueue their children on a queue of another.',
      covers: ['QUE-01', 'QUE-12'],
    },
    async () => {
      const { first, elsewhere } = await history();
      await expectStatus(elsewhere, 'CL_SUCCESS');
      expect(
        (await elsewhere.result()).returned,
        'queue_default is the queue of another context',
      ).not.to.equal(first);
    },
  );

  check(
    `history/${DEFAULT}`,
    {
      rule: "A context's host and device queues name its default device queue, also once that is replaced.",
      spec: DEFAULT,
      when: `${common.when} && opencl-2.1+ && platform-opencl-2.1+`,
      covers: ['QUE-11'],
    },
    async () => {
      const { context, first, elsewhere } = await history();
      const queues = queuesBeside(first, context);
      const expectDefault = (due: Call, ...after: Call[]): Promise<void> =>
        forEvery(
          queues,
          async (queue) => expect(await queue.after(...after).ask(DEFAULT)).to.equal(due),
          (queue) => (queue === first ? 'device-queue' : 'host-queue'),
        );
      async function replaced(): Promise<void> {
        device.needs('replaceable-device-queue');
        if (device.reported('CL_DEVICE_MAX_ON_DEVICE_QUEUES').number < 2)
          unsupported('needs two device queues');
        const before = await Promise.all(queues.map((queue) => queue.ask(DEFAULT)));
        // The replacement waits, so that it is not made while the other checks make their defaults.
        await elsewhere.result().catch(() => undefined);
        const replacement = deviceQueue('replacement', DEVICE_QUEUE, context);
        const args = [context, device, replacement];
        const change = device.call('clSetDefaultDeviceCommandQueue', args, { after: [...before, elsewhere] });
        await expectStatus(change, 'CL_SUCCESS');
        return expectDefault(replacement, change);
      }
      return together({ made: () => expectDefault(first), replaced });
    },
  );

  check(
    'default/after-partition',
    {
      ...common,
      rule: 'A context keeps its default device queue when its device is asked how many sub-devices it would make.',
      when: `${common.when} && partition-equally`,
      titles: { 'wrong-value': 'clCreateSubDevices makes a context forget its default device queue' },
      impact:
        'A second default queue is made beside the first, and get_default_queue() gives kernels another queue than the host has.',
      covers: ['QUE-12'],
    },
    async () => {
      const context = device.makeContext('context-of-split-device', [device], { ownProcess: 'split-device' });
      const first = deviceQueue('default-before-partition', DEFAULT_QUEUE, context);
      const unsplit = deviceQueue('default-again-before-partition', DEFAULT_QUEUE, context.after(first));
      const equally = array('cl_device_partition_property', ['CL_DEVICE_PARTITION_EQUALLY', 1, 0]);
      const args = [device, equally, 0, null, out('cl_uint')];
      const split = device.call('clCreateSubDevices', args, { after: [unsplit], mayFail: true });
      const { returned } = await deviceQueue(
        'default-after-partition',
        DEFAULT_QUEUE,
        context.after(split),
      ).result();
      if ((await unsplit.result()).returned.value !== first.symbol)
        blocked('the default is never given twice', 'opencl/device-queue/default/made-twice');
      expect(returned, 'the context has a default queue already').to.equal(first);
    },
  );

  const capabilities = (): Fact => device.reported('CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES');
  check(
    'unadvertised/queue',
    {
      rule: 'A device without device-side enqueue refuses a device queue with CL_INVALID_QUEUE_PROPERTIES.',
      spec: 'clCreateCommandQueueWithProperties',
      when: `${TAKES_LISTS} && !device-queues && !custom`,
      tries: ['clCreateCommandQueue', 'a device queue that the device does not support'],
      covers: ['QUE-15'],
    },
    () => {
      const list = array('cl_queue_properties', ['CL_QUEUE_PROPERTIES', DEVICE_QUEUE, 0]);
      const args = [device.context, device, list];
      const creation = device.call('clCreateCommandQueueWithProperties', args, { lane: 'unadvertised' });
      return expectStatus(creation, 'CL_INVALID_QUEUE_PROPERTIES', capabilities());
    },
  );

  check(
    'unadvertised/replaceable-default',
    {
      rule: 'Where the default device queue cannot be replaced, trying to gives CL_INVALID_OPERATION.',
      spec: 'clSetDefaultDeviceCommandQueue',
      when: 'opencl-3.0+ && platform-opencl-2.1+ && !replaceable-device-queue && !custom',
      tries: ['clSetDefaultDeviceCommandQueue', 'a default that cannot be replaced'],
      covers: ['OPT-07'],
    },
    () => {
      const isOnDevice = device.has('device-queues');
      // If the driver does replace the default, that must not reach the other checks.
      const context = isOnDevice
        ? device.makeContext('context-of-kept', [device], { ownProcess: 'replaced-default' })
        : device.context;
      const queue = isOnDevice ? deviceQueue('kept', DEVICE_QUEUE, context) : device.queue;
      const change = device.call('clSetDefaultDeviceCommandQueue', [context, device, queue]);
      return about(isOnDevice ? 'a device queue' : 'a host queue', () =>
        expectStatus(change, 'CL_INVALID_OPERATION', capabilities()),
      );
    },
  );
});
