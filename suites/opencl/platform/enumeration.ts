// RUN: %{run} %s
import {
  blocked,
  check,
  eachPlatform,
  expect,
  expectStatus,
  fail,
  forEvery,
  out,
  show,
  together,
  unsupported,
} from 'infocheck';
import type { Fact, Handle, Input } from 'infocheck';
import { listDevices, type DeviceList } from './support/devices.ts';

const CUSTOM = 'CL_DEVICE_TYPE_CUSTOM';
const ALL = '0xFFFFFFFF';

eachPlatform('opencl/platform/enumeration', (platform) => {
  const spec = 'clGetDeviceIDs';
  const list = (type: string, slots?: number): Promise<DeviceList> =>
    listDevices(platform, platform, type, platform.deviceHandles.length + 1, slots);
  const devices = (): Handle[] =>
    platform.deviceHandles.length > 0 ? platform.deviceHandles : unsupported('the platform has no device');
  const typeOf = async (device: Handle): Promise<Fact<string[]>> =>
    (await device.ask('CL_DEVICE_TYPE')).needed;
  const types = (): string[] => [
    ...['CL_DEVICE_TYPE_CPU', 'CL_DEVICE_TYPE_GPU', 'CL_DEVICE_TYPE_ACCELERATOR'],
    ...(platform.has('opencl-1.2+') ? [CUSTOM] : []),
  ];

  check(
    'CL_DEVICE_TYPE',
    { rule: 'Asking for a type finds exactly the devices that report that type.', spec, covers: ['ENUM-01'] },
    () =>
      forEvery(devices(), (device) =>
        forEvery(types(), async (type) => {
          const [found, reported] = await Promise.all([list(type), typeOf(device)]);
          const isFound = found.symbols.includes(device.symbol);
          if (isFound === reported.value.includes(type)) return;
          const finding = `asking for ${type} ${isFound ? 'finds' : 'does not find'} ${device.symbol}`;
          fail(`${finding}, but ${reported.description} is ${show(reported.value)}`, found, reported);
        }),
      ),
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
      forEvery([...types(), 'CL_DEVICE_TYPE_DEFAULT', 'CL_DEVICE_TYPE_ALL'], async (type) => {
        const { result, symbols } = await list(type.endsWith('ALL') ? ALL : type);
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
      const found = await list('CL_DEVICE_TYPE_DEFAULT');
      const kind = kinds[devices().findIndex(({ symbol }) => symbol === found.symbols[0])];
      const count = found.result.output(1);
      return together({
        count: () => expect(count).to.equal(1),
        type: () => kind && expect(kind).given(found).not.to.include(CUSTOM),
      });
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
      return forEvery([...types(), 'CL_DEVICE_TYPE_DEFAULT'], async (type) => {
        const found = await list(type);
        if (found.symbols.every((symbol) => accounted.includes(symbol))) return;
        fail(`asking for ${type} finds a device that CL_DEVICE_TYPE_ALL does not`, found, all);
      });
    },
  );

  check(
    'count',
    {
      rule: 'clGetDeviceIDs counts all the matching devices whatever num_entries is, and stores at most num_entries handles.',
      spec,
      covers: ['ENUM-05'],
    },
    async () => {
      const countOnly = platform.call(spec, [platform, ALL, 0, null, out('cl_uint')]);
      const [all, first, counted] = await Promise.all([list(ALL), list(ALL, 1), countOnly.result()]);
      if (all.symbols.length === 0) unsupported('the platform has no device');
      const expectCount = (count: Fact): unknown =>
        expect(count, 'the number of devices').given(all).to.equal(all.symbols.length);
      return together({
        'all-slots': () => expectCount(all.result.output(1)),
        'one-slot': () => expectCount(first.result.output(1)),
        'no-slot': () => expectCount(counted.output()),
        stored() {
          if (first.symbols.length !== 1)
            fail(`one slot was offered, and ${first.symbols.length} were filled`, first);
        },
      });
    },
  );

  check(
    'handles',
    { rule: 'Each device is listed once, under the same handle in every call.', spec, covers: ['ENUM-06'] },
    async () => {
      const known = devices().map(({ symbol }) => symbol);
      const all = await list(ALL);
      const listed = all.result.succeeded
        ? all.result.output().expecting({ members: [...known, null] })
        : all;
      return together({
        once() {
          if (new Set(all.symbols).size < all.symbols.length) fail('a device is listed twice', listed);
        },
        steady() {
          if (!all.symbols.every((symbol) => known.includes(symbol)))
            fail('a second call gives a handle that the first did not', listed);
        },
      });
    },
  );

  // Where there is no device, a second error applies, and either may be given.
  const others = platform.deviceHandles.length > 0 ? [] : ['CL_DEVICE_NOT_FOUND'];
  const expectError = (args: Input[], error: string): Promise<void> =>
    expectStatus(platform.call(spec, [platform, ...args]), [error, ...others]);
  const uselessOutputs = (type: string): [name: string, Input[]][] => [
    ['no-slot', [0, out(type), out('cl_uint')]],
    ['no-outputs', [1, null, null]],
  ];

  check(
    'error/device-outputs',
    {
      rule: 'clGetDeviceIDs gives CL_INVALID_VALUE for a buffer of no slots, and for two NULL outputs.',
      spec,
      tries: [spec, 'outputs that can hold nothing'],
      covers: ['ENUM-08'],
    },
    () =>
      forEvery(uselessOutputs('cl_device_id'), ([, args]) => expectError([ALL, ...args], 'CL_INVALID_VALUE')),
  );

  check(
    'error/device-type',
    {
      rule: 'clGetDeviceIDs gives CL_INVALID_DEVICE_TYPE for type 0.',
      spec,
      tries: [spec, 'device type 0'],
      covers: ['ENUM-09'],
    },
    () => expectError([0, 0, null, out('cl_uint')], 'CL_INVALID_DEVICE_TYPE'),
  );

  check(
    'error/platform-outputs',
    {
      rule: 'clGetPlatformIDs gives CL_INVALID_VALUE for a buffer of no slots, and for two NULL outputs.',
      spec: 'clGetPlatformIDs',
      tries: ['clGetPlatformIDs', 'outputs that can hold nothing'],
      covers: ['ENUM-07'],
    },
    () => {
      if (platform.startUp.droppedByLoader)
        blocked('the loader answers, and it lacks this platform', 'opencl/platform/shown-by-loader');
      return forEvery(uselessOutputs('cl_platform_id'), ([, args]) =>
        expectStatus(platform.call('clGetPlatformIDs', args), 'CL_INVALID_VALUE'),
      );
    },
  );
});
