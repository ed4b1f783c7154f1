// RUN: %{run} %s
import { check, eachDriver, fail, together, unsupported, untested, warn, type Citable } from 'infocheck';

const START_UP: Citable = { citations: [{ step: 'start-up', facet: 'survival' }] };

eachDriver('opencl/platform', (platform) => {
  check(
    'starts',
    { rule: 'The driver loads, and lists its platforms and devices.', spec: 'clGetPlatformIDs' },
    () => {
      if (platform.isImported) untested('a dump does not show it');
      platform.expectStarted();
    },
  );

  check(
    'shown-by-loader',
    {
      rule: "A driver lists cl_khr_icd and answers CL_PLATFORM_ICD_SUFFIX_KHR; otherwise the loader hides it. It should also be registered where this machine's loader looks.",
      spec: 'cl_khr_icd',
      titles: { missing: 'The loader does not show this driver to applications' },
      covers: ['PLAT-16'],
    },
    () => {
      const { isIcd, droppedByLoader, hiddenBySetUp } = platform.startUp;
      if (!isIcd) unsupported('it was not loaded as an installable driver');
      const dropped = 'the library has this platform, but the loader drops it, so no application sees it';
      const hidden =
        'the loader takes this driver when it is pointed at it, but applications do not see it; ' +
        'check its .icd file, OCL_ICD_VENDORS, OCL_ICD_FILENAMES and OPENCL_VENDOR_PATH';
      return together([
        () => (droppedByLoader ? fail(dropped, START_UP) : undefined),
        () => {
          if (platform.has('cl_khr_icd') === false)
            fail('CL_PLATFORM_EXTENSIONS lacks cl_khr_icd', platform.reported('CL_PLATFORM_EXTENSIONS'));
        },
        () => (hiddenBySetUp ? warn(hidden, START_UP) : undefined),
      ]);
    },
  );
});
