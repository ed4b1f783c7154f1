// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, out } from 'infocheck';
import { OUT_OF_ORDER, PROFILING, queueWithList, TAKES_LISTS } from '../support/queues.ts';

eachDevice('opencl/queue', (device) => {
  for (const [name, bit, feature] of [
    ['out-of-order', OUT_OF_ORDER, 'out-of-order-queues'],
    ['profiling', PROFILING, 'profiling'],
  ] as const) {
    check(
      `unadvertised/${name}`,
      {
        rule: `A device that does not advertise ${bit} refuses it with CL_INVALID_QUEUE_PROPERTIES.`,
        spec: 'clCreateCommandQueue',
        when: `!${feature} && !custom`,
        covers: ['QUE-15'],
      },
      () => {
        const creations = [device.makeQueue(name, bit)];
        if (device.has(TAKES_LISTS))
          creations.push(queueWithList(device, `list-with-${name}`, ['CL_QUEUE_PROPERTIES', bit, 0]));
        const claim = device.reported('CL_DEVICE_QUEUE_PROPERTIES');
        return forEvery(creations, async (creation) =>
          expect((await creation.result()).status)
            .given(claim)
            .to.equal('CL_INVALID_QUEUE_PROPERTIES'),
        );
      },
    );
  }

  // Later versions need not have the function, and calling it where it is absent ends the process.
  check(
    'history/CL_QUEUE_PROPERTIES',
    {
      rule: 'clSetCommandQueueProperty gives the old properties, and the queue then reports the new ones.',
      spec: 'clSetCommandQueueProperty',
      when: 'opencl-1.0 && profiling',
      covers: ['QUE-13'],
    },
    async () => {
      const queue = device.makeQueue('changed', PROFILING);
      const change = device.call('clSetCommandQueueProperty', [
        queue,
        PROFILING,
        false,
        out('cl_command_queue_properties'),
      ]);
      expect((await change.result()).output()).to.equal(PROFILING);
      expect(await queue.after(change).ask('CL_QUEUE_PROPERTIES')).to.equal(0);
    },
  );
});
