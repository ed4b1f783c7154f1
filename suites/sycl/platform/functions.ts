// RUN: %{run} %s
import { eachPlatform, expect, forEvery, together } from 'infocheck';
import { checkHasExtension } from '../support/extensions.ts';
import { checkSignatures, checkValue, expectObjects } from '../support/functions.ts';
import { rootDevices } from '../support/places.ts';
import { DEVICE_TYPES, ofType } from '../support/device-types.ts';

eachPlatform('sycl/platform', (platform) => {
  checkSignatures(platform, 'platform');
  checkHasExtension(platform);

  checkValue(
    platform,
    'platform',
    'get_devices',
    {
      rule: 'get_devices lists each root device of the given type once. It lists them all for all, one for automatic, and none for host.',
      titles: { 'wrong-value': 'platform::get_devices() lists the wrong devices' },
    },
    () => {
      const devices = rootDevices(platform);
      return together([
        () =>
          forEvery(DEVICE_TYPES, async (type) =>
            expectObjects(await platform.call('get_devices', type), await ofType(devices, type)),
          ),
        () =>
          together({
            default: async () => expectObjects(await platform.call('get_devices'), devices),
            all: async () => expectObjects(await platform.call('get_devices', 'all'), devices),
            host: async () => expectObjects(await platform.call('get_devices', 'host'), []),
            async automatic() {
              const chosen = await platform.call<string[]>('get_devices', 'automatic');
              const choices = devices.length > 0 ? devices.map(({ name }) => [name]) : [[]];
              expect(chosen).to.be.oneOf(choices);
            },
          }),
      ]);
    },
  );

  checkValue(
    platform,
    'platform',
    'get_platforms',
    {
      rule: 'get_platforms lists each platform once, in the same order each time.',
      titles: { 'wrong-value': 'platform::get_platforms() repeats a platform, or changes its list' },
    },
    async () => {
      const listed = await platform.invoke<string[]>('platform::get_platforms');
      // A platform is named by its place in the first list that the process got.
      const places = listed.value.map((name, place) =>
        name === 'platform' && listed.value.indexOf(name) === place ? name : `platform-${place}`,
      );
      expect(listed).to.include('platform').and.to.equal(places);
    },
  );
});
