// RUN: %{run} %s
// The functions through which a loader or an application finds a driver's other functions and platforms.
import { check, checkArrays, eachPlatform, expect, forEvery, text, unsupported } from 'infocheck';

const LOOK_UP = 'clGetExtensionFunctionAddress';
const LIST_PLATFORMS = 'clIcdGetPlatformIDsKHR';

const UNKNOWN_NAMES = {
  empty: '',
  unknown: 'clNoSuchFunction',
  'start-of-a-name': 'clIcdGetPlatform',
  'name-and-more': `${LIST_PLATFORMS}2`,
  long: `cl${'Long'.repeat(300)}`,
};

eachPlatform('opencl/platform/functions', (platform) => {
  const spec = `${LOOK_UP}ForPlatform`;
  for (const [call, leading, when] of [
    [LOOK_UP, [], 'true'],
    [spec, [platform], 'opencl-1.2+'],
  ] as const) {
    const rule = `${call} returns for any name. It should give NULL for one that no function has, but an address promises nothing.`;
    const titles = { 'wrong-value': `${call} finds a function that does not exist` };
    check(`unknown-name/${call}`, { rule, spec, when, titles, advisory: true }, () => {
      // Without a platform, a loader chooses the driver by the end of the name.
      const suffix = call === LOOK_UP ? platform.reported('CL_PLATFORM_ICD_SUFFIX_KHR', '').value : '';
      return forEvery(Object.entries(UNKNOWN_NAMES), async ([, name]) => {
        const { returned } = await platform.call(call, [...leading, text(name + suffix)]).result();
        expect(returned).to.equal(null);
      });
    });
  }

  // Behind a loader, clGetPlatformIDs never reaches the driver.
  async function ownPlatforms(): Promise<[]> {
    const { succeeded } = await platform.call(spec, [platform, text(LIST_PLATFORMS)]).result();
    return succeeded ? [] : unsupported('only the loader can find the function');
  }
  checkArrays(platform, {
    call: LIST_PLATFORMS,
    when: 'cl_khr_icd && opencl-1.2+',
    element: 'cl_platform_id',
    needsAnOutput: true,
    lists: () => ({ "the driver's platforms": ownPlatforms }),
  });
});
