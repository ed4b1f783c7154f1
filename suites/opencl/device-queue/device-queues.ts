// RUN: %{run} %s
import { array, check, eachDevice, expect, forEvery, type Call, type Handle } from 'infocheck';
import { DEVICE_QUEUE, queueWithList, TAKES_LISTS } from '../support/queues.ts';

const DEFAULT_QUEUE = `${DEVICE_QUEUE}|CL_QUEUE_ON_DEVICE_DEFAULT`;
const QUEUE_BYTES = 16384;

eachDevice('opencl/device-queue', (device) => {
  const when = `${TAKES_LISTS} && device-queues`;
  const listOf = (bits: string): (string | number)[] => [
    ...['CL_QUEUE_PROPERTIES', bits],
    ...['CL_QUEUE_SIZE', QUEUE_BYTES, 0],
  ];
  const deviceQueue = (name: string, bits: string, context: Handle): Call =>
    queueWithList(device, name, listOf(bits), context);

  const queuesOf = (context: Handle, theDefault: Call): Handle[] => [
    theDefault,
    device.makeQueue('beside-default', 0, context).after(theDefault),
  ];

  // A driver may wrongly share one default among all contexts. So that no verdict then depends on which
  // check ran first, these steps form one history, which starts once a host queue was asked for the default.
  const history = async (): Promise<Record<'context' | 'first' | 'again' | 'elsewhere', Call>> => {
    const context = device.makeContext('context-with-default');
    const start = device.has('opencl-2.1+') ? [await device.queue.ask('CL_QUEUE_DEVICE_DEFAULT')] : [];
    const first = deviceQueue('default', DEFAULT_QUEUE, context.after(...start));
    const besideIt = device.has('opencl-2.1+')
      ? await Promise.allSettled(
          queuesOf(context, first).map((queue) => queue.ask('CL_QUEUE_DEVICE_DEFAULT')),
        )
      : [];
    const answered = besideIt.flatMap((ending) => (ending.status === 'fulfilled' ? ending.value : []));
    const again = deviceQueue('default-again', DEFAULT_QUEUE, context.after(first, ...answered));
    const otherContext = device.makeContext('other-context-with-default');
    const elsewhere = deviceQueue('other-default', DEFAULT_QUEUE, otherContext.after(again));
    return { context, first, again, elsewhere };
  };

  check(
    'default/echo',
    {
      rule: 'The default device queue reports the properties and the size that it was made with.',
      spec: 'clGetCommandQueueInfo',
      when,
      covers: ['QUE-03', 'QUE-09'],
    },
    async () => {
      const { first } = await history();
      expect(await first.ask('CL_QUEUE_PROPERTIES')).to.equal(DEFAULT_QUEUE);
      expect(await first.ask('CL_QUEUE_SIZE')).to.equal(QUEUE_BYTES);
    },
  );

  check(
    'default/made-twice',
    {
      rule: 'Making the default device queue again gives the same queue, with one more reference.',
      spec: 'CL_QUEUE_ON_DEVICE_DEFAULT',
      when,
      covers: ['QUE-12'],
    },
    async () => {
      const { first, again } = await history();
      const { status, returned } = await again.result();
      expect(status).to.equal('CL_SUCCESS');
      expect(returned).to.equal(first);
      expect(await first.after(again).ask('CL_QUEUE_REFERENCE_COUNT')).to.be.at.least(2);
    },
  );

  check(
    'default/per-context',
    {
      rule: 'Each context has a default device queue of its own.',
      spec: 'CL_QUEUE_ON_DEVICE_DEFAULT',
      when,
      covers: ['QUE-01', 'QUE-12'],
    },
    async () => {
      const { first, elsewhere } = await history();
      const { status, returned } = await elsewhere.result();
      expect(status).to.equal('CL_SUCCESS');
      expect(returned).not.to.equal(first);
    },
  );

  check(
    'history/CL_QUEUE_DEVICE_DEFAULT',
    {
      rule: "A context's host and device queues name its default device queue, also once that is replaced.",
      spec: 'CL_QUEUE_DEVICE_DEFAULT',
      when: `${when} && opencl-2.1+ && platform-opencl-2.1+`,
      covers: ['QUE-11'],
    },
    async () => {
      const { context, first, elsewhere } = await history();
      const queues = queuesOf(context, first);
      const before = await Promise.all(queues.map((queue) => queue.ask('CL_QUEUE_DEVICE_DEFAULT')));
      for (const answer of before) expect(answer).to.equal(first);
      if (!device.has('replaceable-device-queue') || device.number('CL_DEVICE_MAX_ON_DEVICE_QUEUES') < 2)
        return;
      const replacement = deviceQueue('replacement', DEVICE_QUEUE, context);
      const change = device.call('clSetDefaultDeviceCommandQueue', [context, device, replacement], {
        after: [...before, elsewhere],
      });
      const asked = queues.map((queue) => queue.after(change).ask('CL_QUEUE_DEVICE_DEFAULT'));
      // With nothing between the change and the questions, no other check can disturb the default.
      await Promise.allSettled(asked);
      expect((await change.result()).status).to.equal('CL_SUCCESS');
      await forEvery(asked, async (answer) => expect(await answer).to.equal(replacement));
    },
  );

  check(
    'unadvertised/queue',
    {
      rule: 'A device without device-side enqueue refuses a device queue with CL_INVALID_QUEUE_PROPERTIES.',
      spec: 'clCreateCommandQueueWithProperties',
      when: `${TAKES_LISTS} && !device-queues && !custom`,
      covers: ['QUE-15'],
    },
    async () => {
      const properties = array('cl_queue_properties', ['CL_QUEUE_PROPERTIES', DEVICE_QUEUE, 0]);
      const creation = device.call(
        'clCreateCommandQueueWithProperties',
        [device.context, device, properties],
        { lane: 'unadvertised' },
      );
      expect((await creation.result()).status)
        .given(device.reported('CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES'))
        .to.equal('CL_INVALID_QUEUE_PROPERTIES');
    },
  );

  check(
    'unadvertised/replaceable-default',
    {
      rule: 'Where the default device queue cannot be replaced, trying to gives CL_INVALID_OPERATION.',
      spec: 'clSetDefaultDeviceCommandQueue',
      when: 'opencl-3.0+ && platform-opencl-2.1+ && !replaceable-device-queue && !custom',
      covers: ['OPT-07'],
    },
    async () => {
      const hasDeviceQueues = device.has('device-queues');
      const context = hasDeviceQueues ? device.makeContext('context-of-kept') : device.context;
      const queue = hasDeviceQueues ? deviceQueue('kept', DEVICE_QUEUE, context) : device.queue;
      const { status } = await device
        .call('clSetDefaultDeviceCommandQueue', [context, device, queue])
        .result();
      expect(status)
        .given(device.reported('CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES'))
        .to.equal('CL_INVALID_OPERATION');
    },
  );
});
