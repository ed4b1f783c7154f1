// RUN: %{run} %s
import { array, check, constantValue, eachDevice, expect, queryNamed, unsupported } from 'infocheck';
import type { Answer, Handle, Input } from 'infocheck';
import { listDevices, type DeviceList } from '../support/device-lists.ts';
import { expectList } from '../support/property-lists.ts';
import { judgeProtocol, protocolRule } from '../support/protocol.ts';
import { checkReferenceCount, isHeld } from '../support/reference-counts.ts';
import { checkObjects, type Made } from '../support/specimens.ts';

eachDevice('opencl/context', (device) => {
  const platform = ['CL_CONTEXT_PLATFORM', device.platformHandle];
  const userSync = ['CL_CONTEXT_INTEROP_USER_SYNC', 'CL_FALSE'];

  /** The list comes back as it was given. Before OpenCL 3.0 its order is free, and so is a lone 0 for none. */
  const echoOf =
    (properties: Input[] | null) =>
    (answer: Answer): void => {
      if (device.has('opencl-3.0+')) expectList(answer, properties);
      else if (properties === null || properties.length === 1) expect(answer).to.be.oneOf([[], [0]]);
      else
        expect(answer).to.be.oneOf([properties, [...properties.slice(2, -1), ...properties.slice(0, 2), 0]]);
    };

  const context = (name: string, properties: Input[] | null, devices: Handle[] = [device]): Made => {
    const list = properties && array('cl_context_properties', properties);
    const distinct = [...new Set(devices)];
    return {
      handle: device.call(
        'clCreateContext',
        [list, devices.length, array('cl_device_id', devices), null, null],
        { name },
      ),
      answers: {
        CL_CONTEXT_REFERENCE_COUNT: isHeld,
        CL_CONTEXT_NUM_DEVICES: distinct.length,
        CL_CONTEXT_DEVICES: (answer: Answer) =>
          expect(answer).to.have.members(distinct.map(({ symbol }) => symbol)),
        CL_CONTEXT_PROPERTIES: echoOf(properties),
      },
    };
  };

  /** It holds some or all of the devices that clGetDeviceIDs finds for the type. */
  const fromType = (name: string, type: string, properties: Input[]): Made => {
    const list = array('cl_context_properties', properties);
    const handle = device.call('clCreateContextFromType', [list, type, null, null], { name });
    const matching = (): Promise<DeviceList> =>
      listDevices(device, device.platformHandle, type, device.siblings.length + 2);
    return {
      handle,
      answers: {
        CL_CONTEXT_REFERENCE_COUNT: isHeld,
        CL_CONTEXT_NUM_DEVICES: async (answer: Answer) => {
          const devices = await handle.ask('CL_CONTEXT_DEVICES');
          if (devices.succeeded) expect(answer).given(devices).to.equal(devices.value.length);
        },
        CL_CONTEXT_DEVICES: async (answer: Answer) => {
          const found = await matching();
          const among = found.symbols.filter((symbol) => (answer.value as string[]).includes(symbol));
          expect(answer).not.to.equal([]);
          expect(answer, 'only devices of the type, each once').given(found).to.have.members(among);
        },
        CL_CONTEXT_PROPERTIES: echoOf(properties),
      },
    };
  };
  const ownType = (): string =>
    device.reported('CL_DEVICE_TYPE').value.find((type) => /_(CPU|GPU|ACCELERATOR|CUSTOM)$/.test(type)) ??
    unsupported('the device reports no type');

  const refusedCalls = checkObjects(device, {
    object: 'context',
    creation: 'clCreateContext',
    nullHandle: ['CL_INVALID_CONTEXT', 'CALL-23'],
    creationOnly: [Number(constantValue('CL_CONTEXT_PLATFORM'))],
    covers: {
      all: ['CALL-03'],
      CL_CONTEXT_NUM_DEVICES: ['CTX-01', 'CTX-03', 'CTX-04'],
      CL_CONTEXT_DEVICES: ['CTX-02', 'CTX-03', 'CTX-04', 'CTX-09'],
      CL_CONTEXT_PROPERTIES: ['CTX-05', 'CTX-06', 'CTX-07', 'CTX-08'],
      CL_CONTEXT_REFERENCE_COUNT: ['CTX-10'],
    },
    specimens: [
      { name: 'with-platform', make: (name) => context(name, [...platform, 0]) },
      { name: 'without-properties', make: (name) => context(name, null) },
      { name: 'with-empty-list', make: (name) => context(name, [0]) },
      // The property is core, but means something only to a driver that shares objects with another API.
      {
        name: 'with-user-sync-last',
        when: 'opencl-1.2+',
        advisory: true,
        make: (name) => context(name, [...platform, ...userSync, 0]),
      },
      {
        name: 'with-user-sync-first',
        when: 'opencl-1.2+',
        advisory: true,
        make: (name) => context(name, [...userSync, ...platform, 0]),
      },
      { name: 'with-device-twice', make: (name) => context(name, [...platform, 0], [device, device]) },
      {
        name: 'with-two-devices',
        make: (name) =>
          context(
            name,
            [...platform, 0],
            [device.siblings[0] ?? unsupported('the platform has one device'), device],
          ),
      },
      { name: 'from-own-type', make: (name) => fromType(name, ownType(), [...platform, 0]) },
      {
        name: 'from-default-type',
        when: '!custom',
        make: (name) => fromType(name, 'CL_DEVICE_TYPE_DEFAULT', [...platform, 0]),
      },
    ],
  });

  // An empty list takes another path through a driver, and a known fault there must not hide one here.
  const listed = queryNamed('CL_CONTEXT_PROPERTIES');
  check(`protocol-of-list/${listed.name}`, protocolRule(listed), async () => {
    const answer = await context('with-platform', [...platform, 0]).handle.ask(listed.name, 'protocol');
    if (!answer.succeeded) unsupported('the query itself fails');
    judgeProtocol(answer, listed, device, await refusedCalls());
  });

  check(
    'claim/CL_DEVICE_AVAILABLE',
    {
      rule: 'While a device is not available, clCreateContext refuses it with CL_DEVICE_NOT_AVAILABLE.',
      spec: 'clCreateContext',
      when: '!custom',
    },
    async () => {
      const before = device.reported('CL_DEVICE_AVAILABLE');
      if (before.value) unsupported('the device is available');
      const creation = device.makeContext('while-unavailable');
      const { status } = await creation.result();
      if (status.value === 'CL_DEVICE_NOT_AVAILABLE') return;
      const after = await device.after(creation).ask('CL_DEVICE_AVAILABLE');
      if (after.value) unsupported('the device became available');
      expect(status, 'the device is not available').given(before, after).to.equal('CL_DEVICE_NOT_AVAILABLE');
    },
  );

  checkReferenceCount(device, {
    query: 'CL_CONTEXT_REFERENCE_COUNT',
    retain: 'clRetainContext',
    release: 'clReleaseContext',
    make: (name) => device.makeContext(name),
    covers: ['CTX-11'],
  });
});
