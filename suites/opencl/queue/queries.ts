// RUN: %{run} %s
import { constantValue, eachDevice } from 'infocheck';
import { DEVICE_QUEUE, OUT_OF_ORDER, PROFILING, queueMakers, TAKES_LISTS } from '../support/queues.ts';
import { checkReferenceCount } from '../support/reference-counts.ts';
import { checkObjects, type Specimen } from '../support/specimens.ts';

const PROPERTIES = 'CL_QUEUE_PROPERTIES';
const [HIGH, LOW] = [1, 4];
const SMALL_DEVICE_QUEUE = 8192;

eachDevice('opencl/queue', (device) => {
  const { plain, fromBits, fromList, onDevice, inFamily, inSharedContext } = queueMakers(device);

  const advertised: [name: string, bits: string, when: string][] = [
    ['profiling', PROFILING, 'profiling'],
    ['out-of-order', OUT_OF_ORDER, 'out-of-order-queues'],
    ['out-of-order-profiling', `${OUT_OF_ORDER}|${PROFILING}`, 'profiling && out-of-order-queues'],
  ];
  const hints: [name: string, hint: string, level: number][] = [
    ['priority', 'CL_QUEUE_PRIORITY_KHR', HIGH],
    ['throttle', 'CL_QUEUE_THROTTLE_KHR', LOW],
  ];

  const hostQueues: Specimen[] = [
    { name: 'plain', make: plain },
    { name: 'null-list', when: TAKES_LISTS, make: (name) => fromList(name, null) },
    { name: 'empty-list', when: TAKES_LISTS, make: (name) => fromList(name, [0]) },
    { name: 'list-with-no-bits', when: TAKES_LISTS, make: (name) => fromList(name, [PROPERTIES, 0, 0]) },
    ...advertised.flatMap(([title, bits, when]): Specimen[] => [
      { name: title, when, covers: ['QUE-14'], make: (name) => fromBits(name, bits) },
      {
        name: `list-with-${title}`,
        when: `${TAKES_LISTS} && ${when}`,
        covers: ['QUE-14'],
        make: (name) => fromList(name, [PROPERTIES, bits, 0]),
      },
    ]),
    ...hints.map(([title, hint, level]): Specimen => ({
      name: `list-with-${title}`,
      when: `${TAKES_LISTS} && cl_khr_${title}_hints`,
      make: (name) => fromList(name, [hint, level, PROPERTIES, 0, 0]),
    })),
    {
      name: 'through-extension',
      when: 'cl_khr_create_command_queue && profiling',
      make: (name) => fromList(name, [PROPERTIES, PROFILING, 0], 'clCreateCommandQueueWithPropertiesKHR'),
    },
    { name: 'in-last-family', when: `${TAKES_LISTS} && cl_intel_command_queue_families`, make: inFamily },
    { name: 'in-context-of-two-devices', make: inSharedContext },
  ];

  const deviceQueue = (name: string, list: (string | number)[]): Specimen => ({
    name,
    when: `${TAKES_LISTS} && device-queues`,
    covers: ['QUE-14'],
    make: () => onDevice(name, list),
  });
  const deviceQueues = [
    deviceQueue('on-device', [PROPERTIES, DEVICE_QUEUE, 0]),
    deviceQueue('on-device-with-size', [
      ...['CL_QUEUE_SIZE', SMALL_DEVICE_QUEUE],
      ...[PROPERTIES, `${DEVICE_QUEUE}|${PROFILING}`, 0],
    ]),
  ];

  checkObjects(device, {
    object: 'queue',
    creation: 'clCreateCommandQueueWithProperties',
    nullHandle: ['CL_INVALID_COMMAND_QUEUE', 'CALL-24'],
    creationOnly: hints.map(([, hint]) => Number(constantValue(hint))),
    covers: {
      all: ['CALL-04'],
      CL_QUEUE_CONTEXT: ['QUE-01'],
      CL_QUEUE_DEVICE: ['QUE-02'],
      CL_QUEUE_PROPERTIES: ['QUE-03'],
      CL_QUEUE_PROPERTIES_ARRAY: ['QUE-05', 'QUE-06', 'QUE-07'],
      CL_QUEUE_SIZE: ['QUE-08', 'QUE-09', 'QUE-10'],
      CL_QUEUE_DEVICE_DEFAULT: ['QUE-11', 'OPT-05'],
    },
    specimens: [...hostQueues, ...deviceQueues],
  });

  checkReferenceCount(device, {
    query: 'CL_QUEUE_REFERENCE_COUNT',
    retain: 'clRetainCommandQueue',
    release: 'clReleaseCommandQueue',
    make: (name) => device.makeQueue(name),
    covers: ['QUE-04'],
  });
});
