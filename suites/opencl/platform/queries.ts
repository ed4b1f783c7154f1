// RUN: %{run} %s
import { checkRoot, eachPlatform } from 'infocheck';

// What a NULL platform means is left to the implementation.
eachPlatform('opencl/platform', (platform) =>
  checkRoot(platform, { covers: ['CALL-01'], concurrent: ['CL_PLATFORM_EXTENSIONS'] }),
);
