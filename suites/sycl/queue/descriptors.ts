// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, together, type SyclAnswer, type SyclObject } from 'infocheck';
import { handlers, queueProperties, type Handled } from '../support/constructors.ts';
import { copying } from '../support/copies.ts';
import { checkSignatures, checkValue, expectObject } from '../support/functions.ts';
import { checkDescriptors, checkMade, withNamed } from '../support/objects.ts';
import { places, type Place } from '../support/places.ts';

interface Way extends Pick<Place, 'target'>, Partial<Pick<Place, 'source'> & Handled> {
  /** In place of one that is made of the source. */
  context?: SyclObject;
  isSelected?: boolean;
  in_order?: boolean;
  enable_profiling?: boolean;
}

const PROPERTIES = ['in_order', 'enable_profiling'] as const;

eachDevice('sycl/queue', (device) => {
  checkMade(device, 'queue', {
    rule: 'A queue can be made on a context and its device.',
    spec: 'api:queue-ctor-context-device',
  });

  check(
    'made/profiling-queue',
    {
      rule: 'enable_profiling works with aspect::queue_profiling, and throws errc::feature_not_supported without it.',
      impact:
        'A program that tests the aspect before it profiles gets an exception, or times that mean nothing.',
      spec: 'api:aspect-queue-profiling',
    },
    async () => {
      const [claim, attempt] = await Promise.all([
        device.hasAspect('queue_profiling'),
        device.object('profiling-queue').make(),
      ]);
      attempt.expectDeclared();
      return claim.value ? attempt.value : attempt.expectThrown('feature_not_supported');
    },
  );

  check(
    'khr_empty',
    {
      rule: 'With sycl_khr_queue_empty_query, khr_empty() is declared, and true for a queue that was waited for.',
      impact: 'A program that tests the macro does not compile, or one that polls the queue waits for ever.',
      spec: 'api:queue-khr-empty',
      titles: { missing: 'SYCL_KHR_QUEUE_EMPTY_QUERY is defined, but queue::khr_empty is missing' },
      when: 'SYCL_KHR_QUEUE_EMPTY_QUERY',
    },
    async () =>
      expect((await device.object('finished-queue').call('khr_empty()')).expectDeclared()).to.equal(true),
  );

  const contextOf = ({ context, source }: Way): SyclObject[] =>
    [context ?? (source && device.construct('context', source)) ?? []].flat();
  const part = device.object('equal-part');

  const queues = device.sweep<Way>({
    noun: 'a queue',
    spec: 'sec:queue-ctors',
    ways: {
      place: {
        ...places(device),
        'in-the-default-context': { target: device },
        'on-a-sub-device-in-the-context-of-its-parent': {
          when: 'partition-equally',
          target: part,
          source: device,
        },
      },
      choice: { 'given-its-device': {}, 'given-a-selector': { isSelected: true } },
      handler: handlers(device),
      order: { 'out-of-order': {}, 'in-order': { in_order: true } },
      profiling: { unprofiled: {}, profiled: { enable_profiling: true, when: 'aspect-queue_profiling' } },
    },
    // A selector sees only root devices.
    allows: ({ isSelected, target }) => !isSelected || target === device,
    make: (way) =>
      device.construct(
        'queue',
        ...contextOf(way),
        way.isSelected ? device.construct('only', way.target) : way.target,
        ...(way.handler ?? []),
        queueProperties(device, way.in_order, way.enable_profiling),
      ),
    operations: { ...copying(device), use: { perform: (queue) => device.construct('use', queue) } },
  });

  /** A default context has no name, and a check of its own. */
  function judgeContext(answer: SyclAnswer, way: Way): unknown {
    const [given] = contextOf(way);
    return given ? expectObject(answer, given) : answer.fact;
  }

  check(
    'default-context',
    {
      rule: "Queues that are made without a context have their platform's default context, which holds all its root devices.",
      impact: 'Memory that is allocated on one queue cannot be used on another.',
      spec: 'api:queue-ctor-device',
      titles: {
        'wrong-value': "Queues that are made without a context do not share the platform's default context",
      },
    },
    () => {
      const queue = device.construct('queue', device, device.object('no-properties'));
      const contexts = [queue, queue.apart('other')].map((one) => one.resultOf('get_context'));
      return together({
        shared: async () => expect(await device.invoke('operator==', ...contexts)).to.equal(true),
        devices: async () =>
          expect(await contexts[0]!.call('get_devices')).to.have.members(device.deviceNames),
      });
    },
  );

  const ofContext = 'the context that the queue was made on.';
  const ofDevice = 'the device that the queue was made on.';
  checkDescriptors<Way>(
    device,
    'queue',
    { objects: withNamed(device, { queue: { target: device, context: device.object('context') } }, queues) },
    {
      context: { rule: `It is ${ofContext}`, judge: (answer, _, way) => judgeContext(answer, way) },
      device: { rule: `It is ${ofDevice}`, judge: (answer, _, { target }) => expectObject(answer, target) },
    },
  );

  checkSignatures(device, 'queue');
  const members: Record<string, [rule: string, judge: (queue: SyclObject, way: Way) => Promise<unknown>]> = {
    get_context: [
      `gives ${ofContext}`,
      async (queue, way) => judgeContext(await queue.call('get_context'), way),
    ],
    get_device: [
      `gives ${ofDevice}`,
      async (queue, { target }) => expectObject(await queue.call('get_device'), target),
    ],
    is_in_order: [
      'is true exactly if the queue was made with in_order.',
      async (queue, way) => expect(await queue.call('is_in_order')).to.equal(Boolean(way.in_order)),
    ],
    has_property: [
      'is true exactly if the queue was made with the property.',
      (queue, way) =>
        forEvery(PROPERTIES, async (name) =>
          expect(await queue.call(`has_property<${name}>`)).to.equal(Boolean(way[name])),
        ),
    ],
    get_property: [
      'returns if the queue was made with the property, and otherwise throws errc::invalid.',
      (queue, way) =>
        forEvery(PROPERTIES, async (name) => {
          const answer = await queue.call(`get_property<${name}>`);
          return way[name] ? answer.fact : answer.expectThrown('invalid');
        }),
    ],
  };
  for (const [name, [rule, judge]] of Object.entries(members))
    checkValue(device, 'queue', name, { rule: `${name} ${rule}` }, () => queues.forEach(judge));

  const traits: Record<string, [rule: string, answers: [arguments: string, isDue: boolean][]]> = {
    is_property_v: [
      "is_property is true of a queue's properties, and false of another type.",
      [...PROPERTIES.map((name): [string, boolean] => [name, true]), ['int', false]],
    ],
    is_property_of_v: [
      "is_property_of is true of a queue's properties and queue, and false of those and context.",
      PROPERTIES.flatMap((name): [string, boolean][] => [
        [`${name}, queue`, true],
        [`${name}, context`, false],
      ]),
    ],
  };
  for (const [trait, [rule, answers]] of Object.entries(traits))
    checkValue(
      device,
      'queue',
      trait,
      { rule, titles: { 'wrong-value': `${trait} is wrong about a queue's properties` } },
      () =>
        forEvery(answers, async ([list, isDue]) =>
          expect(await device.invoke(`${trait}<${list}>`)).to.equal(isDue),
        ),
    );
});
