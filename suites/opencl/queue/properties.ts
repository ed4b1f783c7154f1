// RUN: %{run} %s
import { check, eachDevice, expect, expectStatus, forEvery, out, together, type Call } from 'infocheck';
import { OUT_OF_ORDER, PROFILING, queueWithList, TAKES_LISTS } from './support/queues.ts';

eachDevice('opencl/queue', (device) => {
  for (const [name, bit, feature] of [
    ['out-of-order', OUT_OF_ORDER, 'out-of-order-queues'],
    ['profiling', PROFILING, 'profiling'],
  ] as const) {
    const rule = `A device that does not advertise ${bit} refuses it with CL_INVALID_QUEUE_PROPERTIES.`;
    const when = `!${feature} && !custom`;
    check(
      `unadvertised/${name}`,
      {
        rule,
        spec: 'clCreateCommandQueue',
        when,
        tries: ['clCreateCommandQueue', 'a property that the device does not advertise'],
        covers: ['QUE-15'],
      },
      () => {
        const creations: Record<string, Call> = { bits: device.makeQueue(name, bit) };
        if (device.has(TAKES_LISTS))
          creations.list = queueWithList(device, `list-with-${name}`, ['CL_QUEUE_PROPERTIES', bit, 0]);
        const claim = device.reported('CL_DEVICE_QUEUE_PROPERTIES');
        return forEvery(Object.entries(creations), ([, creation]) =>
          expectStatus(creation, 'CL_INVALID_QUEUE_PROPERTIES', claim),
        );
      },
    );
  }

  // Later versions need not have the function, and calling it where it is absent ends the process.
  const spec = 'clSetCommandQueueProperty';
  const rule = `${spec} gives the old properties, and the queue then reports the new ones.`;
  check(
    'history/CL_QUEUE_PROPERTIES',
    { rule, spec, when: 'opencl-1.0 && profiling', covers: ['QUE-13'] },
    () => {
      const queue = device.makeQueue('changed', PROFILING);
      const change = device.call(spec, [queue, PROFILING, false, out('cl_command_queue_properties')]);
      return together({
        old: async () => expect(await change.read()).to.equal(PROFILING),
        new: async () => expect(await queue.after(change).ask('CL_QUEUE_PROPERTIES')).to.equal(0),
      });
    },
  );
});
