// RUN: %{run} %s
import { check, eachDriver, fail, unsupported, untested, type Citable } from 'infocheck';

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
      rule: 'A driver lists cl_khr_icd and answers CL_PLATFORM_ICD_SUFFIX_KHR; otherwise the loader hides it.',
      spec: 'cl_khr_icd',
      covers: ['PLAT-16'],
    },
    () => {
      const { isIcd, droppedByLoader } = platform.startUp;
      if (!isIcd) unsupported('it was not loaded as an installable driver');
      if (droppedByLoader) {
        fail('the library has this platform, but the loader drops it, so no application sees it', START_UP);
      }
      if (platform.has('cl_khr_icd') === false) {
        fail('CL_PLATFORM_EXTENSIONS lacks cl_khr_icd', platform.reported('CL_PLATFORM_EXTENSIONS'));
      }
    },
  );
});
