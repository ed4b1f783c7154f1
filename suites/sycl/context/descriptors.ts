// RUN: %{run} %s
import { check, eachDevice, expect, fail, forEvery, show, warn } from 'infocheck';
import type { SyclAnswer, Value } from 'infocheck';
import { handlers, type Handled } from '../support/constructors.ts';
import { copying } from '../support/copies.ts';
import { checkSignatures, checkValue, expectObjects } from '../support/functions.ts';
import { checkDescriptors, checkMade, withNamed, type Expectation } from '../support/objects.ts';
import { places, rootDevices, type Place } from '../support/places.ts';

type Way = Place & Partial<Handled>;

/** The constructors' text does not rule out more devices, as long as they are of one platform. */
function judgeDevices(answer: SyclAnswer, { members }: Way): unknown {
  const names = [answer.value].flat();
  const hasAll = members.every(({ name }) => names.includes(name));
  if (
    hasAll &&
    new Set(names).size > members.length &&
    names.every((name) => /^device(-\d+)?$/.test(String(name)))
  )
    warn(
      `${answer.description} has ${names.length} devices; the context was made of ${members.length}`,
      answer,
    );
  return expectObjects(answer, members);
}

eachDevice('sycl/context', (device) => {
  const spec = 'sec:context-class';
  checkMade(device, 'context', { rule: 'A context can be made of one device.', spec });
  checkMade(device, 'platform-context', {
    rule: "A context can be made of all of a platform's devices.",
    spec,
  });

  check(
    'khr_get_default_context',
    {
      rule: "With sycl_khr_default_context, a platform's default context holds all of its root devices.",
      impact:
        "Memory that is allocated in the default context cannot be used on one of the platform's devices.",
      spec: 'api:platform-khr-get-default-context',
      when: 'SYCL_KHR_DEFAULT_CONTEXT',
    },
    async () => {
      const context = device.object('default-context');
      expect((await context.make()).expectDeclared()).to.equal(true);
      expect(await context.ask('context::devices'))
        .to.include('device')
        .and.to.have.length(device.deviceCount);
    },
  );

  const withinTheDevice = (name: string): Expectation<Way> => ({
    rule: 'It holds nothing that one of its devices lacks.',
    judge(answer: SyclAnswer) {
      const own = device.reported<Value[]>(name);
      const judge = (one: Value): unknown =>
        own.value.includes(one) ||
        fail(
          `${answer.description} has ${show(one)}, which ${own.description} lacks`,
          answer.fact.expecting({ excludes: [one] }),
          own,
        );
      const members = [answer.value].flat();
      return members.length > 0 ? forEvery(members, judge) : undefined;
    },
  });
  const capabilities = device.descriptorsOf('context').filter(({ name }) => name.startsWith('atomic_'));

  const contexts = device.sweep<Way>({
    noun: 'a context',
    spec: 'sec:context-ctors',
    ways: {
      place: {
        ...places(device),
        'from-a-list-of-one': { source: [device], members: [device] },
        'from-the-platform': { source: device.object('platform'), members: rootDevices(device) },
      },
      handler: handlers(device),
    },
    make: ({ source, handler = [] }) => device.construct('context', source, ...handler),
    operations: copying(device),
  });

  const named: Record<string, Way> = {
    context: { target: device, source: device, members: [device] },
    'platform-context': { target: device, source: rootDevices(device), members: rootDevices(device) },
  };
  const ofPlatform = "its devices' platform.";
  const ofDevices = 'the devices that the context was made of. One more of the same platform only warns.';
  checkDescriptors<Way>(
    device,
    'context',
    { objects: withNamed(device, named, contexts) },
    {
      platform: { rule: `It is ${ofPlatform}`, judge: (answer) => expect(answer).to.equal('platform') },
      devices: { rule: `They are ${ofDevices}`, judge: (answer, _, way) => judgeDevices(answer, way) },
      ...Object.fromEntries(capabilities.map(({ name }) => [name, withinTheDevice(name)])),
    },
  );

  checkSignatures(device, 'context');
  checkValue(device, 'context', 'get_platform', { rule: `get_platform gives ${ofPlatform}` }, () =>
    contexts.forEach(async (context) => expect(await context.call('get_platform')).to.equal('platform')),
  );
  checkValue(device, 'context', 'get_devices', { rule: `get_devices gives ${ofDevices}` }, () =>
    contexts.forEach(async (context, way) => judgeDevices(await context.call('get_devices'), way)),
  );

  // SYCL defines no property of a context, so one of a queue stands in.
  const context = device.object('context');
  checkValue(
    device,
    'context',
    'has_property',
    { rule: 'has_property is false of a property that the context was not made with.', advisory: true },
    async () => expect(await context.call('has_property<in_order>')).to.equal(false),
  );
  checkValue(
    device,
    'context',
    'get_property',
    {
      rule: 'get_property throws errc::invalid for a property that the context was not made with.',
      advisory: true,
    },
    async () => (await context.call('get_property<in_order>')).expectThrown('invalid'),
  );
});
