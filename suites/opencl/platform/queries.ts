// RUN: %{run} %s
import { checkRoot, eachPlatform, unsupported } from 'infocheck';
import { uses } from '../device/support/uses.ts';

// What a NULL platform means is left to the implementation.
eachPlatform('opencl/platform', (platform) =>
  checkRoot(platform, {
    covers: ['CALL-01'],
    concurrent: ['CL_PLATFORM_EXTENSIONS'],
    after: uses(platform, () => {
      const device = platform.devices[0] ?? unsupported('the platform has no device');
      return [device, platform.handleOf(device)];
    }),
  }),
);
