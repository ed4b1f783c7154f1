// RUN: %{run} %s
import { check, eachDriver, eachPlatform, expect, unsupported } from 'infocheck';
import { checkOwnDescriptors } from '../support/descriptors.ts';

eachDriver('sycl/platform', (platform) => {
  check(
    'starts',
    {
      rule: 'The runtime starts with this driver, and lists its platforms.',
      impact: 'No SYCL program can run while this driver is installed.',
      spec: 'api:platform-get-platforms',
    },
    () => platform.expectStarted(),
  );
});

eachPlatform('sycl/platform', (platform) => {
  checkOwnDescriptors(platform);

  check(
    'extensions-need-a-device',
    {
      rule: 'A platform with no device lists no extension.',
      impact: 'A program picks a platform for an extension, and finds no device in it.',
      spec: 'api:info-platform-extensions',
    },
    () => {
      if (platform.deviceCount > 0) unsupported('it has a device');
      expect(platform.reported('extensions')).to.equal([]);
    },
  );

  for (const { name: aspect } of platform.knownAspects.filter(({ extension }) => !extension)) {
    check(
      `aspect/${aspect}`,
      {
        rule: `A platform has ${aspect} if it has devices, and every one of them has it.`,
        impact:
          'A program that tests the platform uses a feature on a device that lacks it, or passes over the platform.',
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
        expect(own, `${having} of the platform's ${theirs.length} devices have it`)
          .given(...theirs)
          .to.equal(having > 0 && having === theirs.length);
      },
    );
  }
});
