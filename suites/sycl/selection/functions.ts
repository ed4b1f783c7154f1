// RUN: %{run} %s
import { check, eachPlatform, expect, fail, forEvery, together, unsupported } from 'infocheck';
import type { SyclAnswer, SyclObject } from 'infocheck';
import { DEVICE_TYPES, ofType } from '../support/device-types.ts';
import { checkSignatures, checkValue, expectObjects } from '../support/functions.ts';
import { rootDevices } from '../support/places.ts';

const impact = 'A program runs on another device than the one that it asked for, or on none.';

// What a process lists and chooses from includes the devices of its other platforms.
eachPlatform('sycl/selection', (platform) => {
  checkSignatures(platform, 'selection');
  const aspects = platform.knownAspects.filter(({ extension }) => !extension).map(({ name }) => name);
  const objectsIn = ({ value }: SyclAnswer<string[]>): SyclObject[] =>
    value.filter((name) => !name.startsWith('another-')).map((name) => platform.object(name));

  async function devicesOfPlatforms(type: string): Promise<SyclObject[]> {
    const platforms = objectsIn(await platform.invoke('platform::get_platforms'));
    return (await Promise.all(platforms.map((one) => one.call<string[]>('get_devices', type)))).flatMap(
      objectsIn,
    );
  }
  const allDevices = (): Promise<SyclObject[]> => devicesOfPlatforms('all');

  checkValue(
    platform,
    'selection',
    'get_devices',
    {
      rule: 'device::get_devices lists each root device of the given type once, from all platforms. For automatic it lists the one that each platform gives.',
      titles: { 'wrong-value': 'device::get_devices() lists the wrong devices' },
    },
    () =>
      forEvery(['default', 'all', 'automatic', 'host', ...DEVICE_TYPES], async (type) => {
        const listed = await platform.invoke('device::get_devices', ...(type === 'default' ? [] : [type]));
        if (type === 'automatic') return expectObjects(listed, await devicesOfPlatforms(type));
        const all = await allDevices();
        return expectObjects(listed, ['default', 'all'].includes(type) ? all : await ofType(all, type));
      }),
  );

  /** The choice is one of these, or throws if there is none. */
  function expectChoice(choice: SyclAnswer, candidates: string[]): void {
    if (candidates.length === 0) return choice.expectThrown('runtime');
    expect(choice).to.be.oneOf([...new Set(candidates)]);
  }

  async function chooses(selector: SyclObject, wanted: string[], denied: string[] = []): Promise<void> {
    const devices = await allDevices();
    const fits = async (device: SyclObject): Promise<boolean> => {
      const answers = await Promise.all([...wanted, ...denied].map((aspect) => device.hasAspect(aspect)));
      if (answers.some(({ isDeclared }) => !isDeclared)) unsupported('needs an aspect that is not declared');
      return answers.every(({ value }, at) => value === at < wanted.length);
    };
    const fitting = await Promise.all(devices.map(fits));
    expectChoice(
      await platform.invoke('device', selector),
      devices.flatMap(({ name }, at) => (fitting[at] ? name : [])),
    );
  }

  for (const kind of ['default', 'cpu', 'gpu', 'accelerator']) {
    const what =
      kind === 'default'
        ? 'a device'
        : `a device of the type ${kind}, and throws errc::runtime if there is none`;
    for (const name of [`${kind}_selector_v`, `${kind}_selector`]) {
      const title = `The ${kind} selector chooses the wrong device`;
      const titles = { 'wrong-value': title, accepted: title };
      checkValue(
        platform,
        'selection',
        name,
        { rule: `${name} chooses ${what}.`, impact, titles },
        async () => {
          const all = await allDevices();
          if (all.length === 0) unsupported('there is no device');
          const candidates = kind === 'default' ? all : await ofType(all, kind);
          expectChoice(
            await platform.invoke('device', platform.construct(name)),
            candidates.map(({ name }) => name),
          );
        },
      );
    }
  }

  const ASPECT_TITLE = 'aspect_selector chooses a device that does not fit, or none that does';
  checkValue(
    platform,
    'selection',
    'aspect_selector',
    {
      rule: 'aspect_selector chooses a device that has all the listed aspects and none of the denied ones, and throws errc::runtime if there is none.',
      impact,
      titles: { 'wrong-value': ASPECT_TITLE, accepted: ASPECT_TITLE, refused: ASPECT_TITLE },
    },
    () => {
      const selector = (...args: (string | string[])[]): SyclObject =>
        platform.construct('aspect_selector', ...args);
      // The second aspect of a list must count as much as the first, on any type of device.
      const pairs = aspects.flatMap((aspect) =>
        ['cpu', 'gpu'].map((type): [string, string] => [type, aspect]),
      );
      const ofEach = (judge: (aspect: string) => unknown) => () => forEvery(aspects, judge);
      const ofPairs = (judge: (pair: [string, string]) => unknown) => () =>
        forEvery(pairs, judge, (pair) => pair.join('-and-'));
      return together({
        none: () => together([() => chooses(selector(), []), () => chooses(selector([]), [])]),
        argument: ofEach((aspect) => chooses(selector(aspect), [aspect])),
        template: ofEach((aspect) => chooses(platform.construct(`aspect_selector<${aspect}>`), [aspect])),
        denied: ofEach((aspect) => chooses(selector([], [aspect]), [], [aspect])),
        'two-arguments': ofPairs((pair) => chooses(selector(...pair), pair)),
        'two-listed': ofPairs((pair) => chooses(selector(pair), pair)),
        'two-denied': ofPairs((pair) => chooses(selector([], pair), [], pair)),
        'listed-and-denied': ofPairs(([type, aspect]) =>
          chooses(selector([type], [aspect]), [type], [aspect]),
        ),
      });
    },
  );

  /** The devices to which a selector gives the highest score, unless that is negative. */
  async function bestFor(selector: SyclObject): Promise<SyclObject[]> {
    const devices = await allDevices();
    const scores = await Promise.all(
      devices.map((device) => platform.invoke<number>('score', selector, device)),
    );
    const best = Math.max(0, ...scores.map(({ value }) => value));
    return devices.filter((_, at) => scores[at]?.value === best);
  }

  const byDefault = platform.construct('default_selector_v');
  async function defaultDevices(): Promise<SyclObject[]> {
    const best = await bestFor(byDefault);
    return best.length > 0 ? best : unsupported('there is no device');
  }
  const platformOf = async (device: SyclObject): Promise<string> =>
    (await device.call<string>('get_platform')).value;

  for (const [made, nameFor] of [
    ['device', async ({ name }: SyclObject) => name],
    ['platform', platformOf],
  ] as const) {
    const whose = made === 'device' ? 'the device' : 'the platform of the device';
    checkValue(
      platform,
      'selection',
      made,
      {
        rule: `A ${made} that is made with a selector is ${whose} with the highest score. A negative score chooses none. Without a selector, default_selector_v chooses.`,
        impact,
        titles: { 'wrong-value': `A ${made} is not the one that its selector scores highest` },
      },
      async () => {
        const judge = async (selector: SyclObject, ...args: SyclObject[]): Promise<void> => {
          const [choice, best] = [await platform.invoke(made, ...args), await bestFor(selector)];
          if (best.length > 0) return expectChoice(choice, await Promise.all(best.map(nameFor)));
          // The specification names no error for a selector of the application's own.
          if (choice.isDeclared && !choice.thrown)
            fail(`${choice.description} returned, although no score is 0 or more`, {
              citations: choice.citations.map((one) => ({ ...one, facet: 'status' })),
            });
        };
        const own = rootDevices(platform);
        const ofEach = (way: string) => () =>
          forEvery(own, (device) => judge(platform.construct(way, device), platform.construct(way, device)));
        const rejecting = platform.object('rejecting-selector');
        return together({
          'no-selector': () => judge(byDefault),
          'default-selector': () => judge(byDefault, byDefault),
          'all-rejected': () => judge(rejecting, rejecting),
          'one-preferred': ofEach('prefer'),
          'one-rejected': ofEach('avoid'),
          'one-scored-0': ofEach('only'),
        });
      },
    );
  }

  check(
    'default/queue',
    {
      rule: 'A queue that is made without a device has the one that default_selector_v chooses, and the properties that it was given.',
      impact,
      spec: 'api:queue-ctor',
    },
    async () => {
      const best = await defaultDevices();
      const [handler, inOrder] = [platform.object('handler'), platform.object('in-order')];
      const ways: Record<string, SyclObject[]> = {
        plain: [],
        'in-order': [inOrder],
        'with-a-handler': [handler, inOrder],
      };
      return forEvery(Object.entries(ways), async ([, args]) => {
        const queue = platform.construct('queue', ...args);
        expect(await queue.call('get_device')).to.be.oneOf(best.map(({ name }) => name));
        expect(await queue.call('is_in_order')).to.equal(args.includes(inOrder));
      });
    },
  );

  check(
    'default/context',
    {
      rule: "A context that is made without a device holds the one that default_selector_v chooses, and has that device's platform.",
      impact,
      spec: 'api:context-ctor',
      titles: { 'wrong-value': 'A default-constructed context lacks the default device' },
    },
    async () => {
      const best = await defaultDevices();
      const ways = { plain: [], 'with-a-handler': [platform.object('handler')] };
      return forEvery(Object.entries(ways), async ([, args]) => {
        const context = platform.construct('context', ...args);
        const devices = await context.call<string[]>('get_devices');
        const chosen = best.find(({ name }) => devices.value.includes(name)) ?? best[0]!;
        expect(devices).to.include(chosen.name);
        expect(await context.call('get_platform')).to.equal(await platformOf(chosen));
      });
    },
  );

  check(
    'default/event',
    {
      rule: 'A default-constructed event has the backend of the device that default_selector_v chooses, and waits for nothing.',
      impact: 'A program makes the native calls of the wrong backend.',
      spec: 'api:event-ctor',
    },
    async () => {
      const [event, best] = [platform.object('default-event'), await defaultDevices()];
      const backends = await Promise.all(best.map((device) => device.call('get_backend')));
      return together({
        backend: async () =>
          expect(await event.call('get_backend')).to.be.oneOf([
            ...new Set(backends.map(({ value }) => value)),
          ]),
        'wait-list': async () => expect(await event.call('get_wait_list')).to.equal([]),
      });
    },
  );
});
