// RUN: %{run} %s
import { ASPECTS, check, eachDriver, eachPlatform, expect, fail, unsupported } from 'infocheck';
import { checkOwnDescriptors } from '../support/descriptors.ts';

eachDriver('sycl/platform', (platform) => {
  check(
    'starts',
    {
      rule: 'The runtime starts with this driver, and lists its platforms.',
      spec: 'api:platform-get-platforms',
    },
    () => platform.expectStarted(),
  );
});

eachPlatform('sycl/platform', (platform) => {
  checkOwnDescriptors(platform);

  check(
    'extensions-need-a-device',
    { rule: 'A platform with no device lists no extension.', spec: 'api:info-platform-extensions' },
    () => {
      if (platform.deviceCount > 0) unsupported('it has a device');
      expect(platform.reported('extensions')).to.equal([]);
    },
  );

  for (const aspect of ASPECTS) {
    check(
      `aspect/${aspect}`,
      {
        rule: `A platform has ${aspect} if it has devices, and every one of them has it.`,
        spec: 'api:platform-has',
      },
      async () => {
        const devices = Array.from({ length: platform.deviceCount }, (_, index) =>
          platform.object(`device-${index}`),
        );
        const [own, ...theirs] = await Promise.all([
          platform.hasAspect(aspect),
          ...devices.map((device) => device.hasAspect(aspect)),
        ]);
        const having = theirs.filter(({ value }) => value).length;
        if (own.value !== (having > 0 && having === theirs.length))
          fail(
            `${own.description} is ${own.value}, but ${having} of its ${theirs.length} devices have it`,
            own,
            ...theirs,
          );
      },
    );
  }
});
