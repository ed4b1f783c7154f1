// RUN: %{run} %s
import {
  check,
  eachDevice,
  expect,
  fail,
  forEvery,
  show,
  warn,
  type SyclAnswer,
  type Value,
} from 'infocheck';
import { checkDescriptors, checkMade, type Expectation } from '../support/objects.ts';

eachDevice('sycl/context', (device) => {
  const objects = ['context', 'platform-context'];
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

  const withinTheDevice = (name: string): Expectation => ({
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

  checkDescriptors(
    device,
    'context',
    { objects },
    {
      platform: {
        rule: "It is its devices' platform.",
        judge: (answer) => expect(answer).to.equal('platform'),
      },
      devices: {
        rule: 'They are the devices that the context was made of. One more of the same platform only warns.',
        judge(answer, context) {
          const count = context === 'context' ? 1 : device.deviceCount;
          const names = [answer.value].flat();
          // The constructor's text does not rule out more devices, as long as they are of one platform.
          if (new Set(names).size > count && names.includes('device') && !names.includes('another-device'))
            warn(
              `${answer.description} has ${names.length} devices; the context was made of ${count}`,
              answer,
            );
          if (count === 1) return expect(answer).to.equal(['device']);
          expect(answer).to.include('device').and.to.have.length(count).and.not.to.include('another-device');
          return expect(
            answer.fact.as('the number of distinct devices in', (all) => new Set([all].flat()).size),
          ).to.equal(count);
        },
      },
      ...Object.fromEntries(capabilities.map(({ name }) => [name, withinTheDevice(name)])),
    },
  );
});
