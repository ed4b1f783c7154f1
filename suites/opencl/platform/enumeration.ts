// RUN: %{run} %s
import { blocked, check, checkArrays, eachPlatform, expect, expectStatus, fail, forEvery } from 'infocheck';
import { out, show, unsupported } from 'infocheck';
import type { Fact, Handle } from 'infocheck';
import { ALL, DEFAULT, expectInvalidTypes, INVALID_TYPE, listDevices } from './support/devices.ts';
import type { DeviceList } from './support/devices.ts';

const CUSTOM = 'CL_DEVICE_TYPE_CUSTOM';

eachPlatform('opencl/platform/enumeration', (platform) => {
  const spec = 'clGetDeviceIDs';
  const list = (type: string): Promise<DeviceList> =>
    listDevices(platform, platform, type, platform.deviceHandles.length + 1);
  const devices = (): Handle[] =>
    platform.deviceHandles.length > 0 ? platform.deviceHandles : unsupported('the platform has no device');
  const typeOf = async (device: Handle): Promise<Fact<string[]>> =>
    (await device.ask('CL_DEVICE_TYPE')).needed;
  const types = (): string[] => [
    ...['CL_DEVICE_TYPE_CPU', 'CL_DEVICE_TYPE_GPU', 'CL_DEVICE_TYPE_ACCELERATOR'],
    ...(platform.has('opencl-1.2+') ? [CUSTOM] : []),
  ];
  /** Each type alone, and each mask of two. */
  const masks = (): string[] =>
    types().flatMap((one, at) => [
      one,
      ...types()
        .slice(0, at)
        .map((other) => `${other}|${one}`),
    ]);

  check(
    'CL_DEVICE_TYPE',
    {
      rule: 'Asking for a type, or for a mask of two, finds exactly the devices that report one of those types.',
      spec,
      covers: ['ENUM-01'],
    },
    () =>
      forEvery(devices(), (device) =>
        forEvery(masks(), async (mask) => {
          const [found, reported] = await Promise.all([list(mask), typeOf(device)]);
          const isFound = found.symbols.includes(device.symbol);
          if (isFound === mask.split('|').some((type) => reported.value.includes(type))) return;
          const finding = `asking for ${mask} ${isFound ? 'finds' : 'does not find'} ${device.symbol}`;
          fail(`${finding}, but ${reported.description} is ${show(reported.value)}`, found, reported);
        }),
      ),
  );

  check(
    'default-in-mask',
    {
      rule: `A mask of ${DEFAULT} and a type finds what each finds alone. The specification does not say so in words.`,
      spec: DEFAULT,
      advisory: true,
      tries: [spec, `a mask of ${DEFAULT} and a type`],
      titles: { refused: `${spec} ignores ${DEFAULT} in a mask` },
    },
    () =>
      forEvery(types(), async (type) => {
        const [both, ...each] = await Promise.all([list(`${DEFAULT}|${type}`), list(DEFAULT), list(type)]);
        const due = [...new Set(each.flatMap(({ symbols }) => symbols))];
        if (due.length > 0)
          expect(both.result.output(1))
            .given(...each)
            .to.equal(due.length);
      }),
  );

  check(
    'none-found',
    {
      rule: 'A type that no device has gives CL_DEVICE_NOT_FOUND.',
      spec,
      tries: [spec, 'a type that no device has'],
      covers: ['ENUM-10'],
    },
    () =>
      forEvery([...masks(), DEFAULT, ALL], async (type) => {
        const { result, symbols } = await list(type);
        if (symbols.length > 0) unsupported('the platform has a device of each type');
        await expectStatus(result, 'CL_DEVICE_NOT_FOUND', 'no device was found');
      }),
  );

  check(
    'default',
    {
      rule: 'CL_DEVICE_TYPE_DEFAULT finds one device, which is custom only if it is the only device.',
      spec: 'CL_DEVICE_TYPE_DEFAULT',
      // It was advice until revision 3.0.16, and a platform does not say which revision it follows.
      mustSince: 'opencl-3.1',
      titles: { refused: 'CL_DEVICE_TYPE_DEFAULT finds no device' },
      covers: ['ENUM-02', 'ENUM-03'],
    },
    async () => {
      const kinds = await Promise.all(devices().map(typeOf));
      // Older versions allow no custom default at all, and so leave a platform of custom devices without one.
      if (kinds.every(({ value }) => value.includes(CUSTOM))) unsupported('every device is custom');
      const found = await list(DEFAULT);
      expect(found.result.output(1)).to.equal(1);
      const kind = kinds[devices().findIndex(({ symbol }) => symbol === found.symbols[0])];
      if (kind) expect(kind).given(found).not.to.include(CUSTOM);
    },
  );

  check(
    'all',
    {
      rule: 'CL_DEVICE_TYPE_ALL finds every device that another type finds; it may leave out custom devices.',
      spec: 'CL_DEVICE_TYPE_ALL',
      covers: ['ENUM-04'],
    },
    async () => {
      const [all, custom] = await Promise.all([list(ALL), types().includes(CUSTOM) && list(CUSTOM)]);
      const accounted = [...all.symbols, ...(custom ? custom.symbols : [])];
      return forEvery([...types(), DEFAULT], async (type) => {
        const found = await list(type);
        if (found.symbols.every((symbol) => accounted.includes(symbol))) return;
        fail(`asking for ${type} finds a device that CL_DEVICE_TYPE_ALL does not`, found, all);
      });
    },
  );

  checkArrays(platform, {
    call: spec,
    element: 'cl_device_id',
    needsAnOutput: true,
    lists: () => ({
      'all devices': () => [platform, ALL],
      ...Object.fromEntries(
        [DEFAULT, ...types(), types().join('|')].map((type) => [type, () => [platform, type]]),
      ),
    }),
    laws: {
      filling: { id: 'count', covers: ['ENUM-05'] },
      entries: { id: 'handles', covers: ['ENUM-06'] },
      refusal: { id: 'error/device-outputs', covers: ['ENUM-08'] },
    },
  });

  check(
    'error/device-type',
    {
      rule: 'clGetDeviceIDs gives CL_INVALID_DEVICE_TYPE for type 0, and for a bit that is no type.',
      spec,
      tries: [spec, INVALID_TYPE],
      covers: ['ENUM-09'],
    },
    () =>
      expectInvalidTypes(
        (type) => platform.call(spec, [platform, type, 0, null, out('cl_uint')]),
        platform.deviceHandles.length > 0,
      ),
  );

  checkArrays(platform, {
    call: 'clGetPlatformIDs',
    element: 'cl_platform_id',
    needsAnOutput: true,
    lists: () =>
      platform.startUp.droppedByLoader
        ? blocked('the loader answers, and it lacks this platform', 'opencl/platform/shown-by-loader')
        : { 'all platforms': () => [] },
    laws: { refusal: { id: 'error/platform-outputs', covers: ['ENUM-07'] } },
  });
});
