// RUN: %{run} %s
import {
  advise,
  anyOf,
  array,
  blocked,
  catalogue,
  check,
  checkObjects,
  eachDevice,
  expect,
  expectStatus,
  unsupported,
  untested,
} from 'infocheck';
import type { Answer, Call, Expected, Handle, Input, Made, Specimen } from 'infocheck';
import { listDevices } from '../platform/support/devices.ts';
import { sameList } from '../support/property-lists.ts';

eachDevice('opencl/context', (device) => {
  const platform = ['CL_CONTEXT_PLATFORM', device.platformHandle];
  const userSync = ['CL_CONTEXT_INTEROP_USER_SYNC', 'CL_FALSE'];

  /** The list comes back as it was given. Before OpenCL 3.0 any order will do, and an empty answer may be a lone 0. */
  const echoOf = (list: Input[] | null): Expected => {
    if (device.has('opencl-3.0+')) return sameList(list);
    if (list === null || list.length === 1) return anyOf([], [0]);
    return anyOf(list, [...list.slice(2, -1), ...list.slice(0, 2), 0]);
  };

  const context = (name: string, list: Input[] | null, devices: Handle[] = [device]): Made => {
    const args = [
      list && array('cl_context_properties', list),
      devices.length,
      array('cl_device_id', devices),
    ];
    return {
      handle: device.call('clCreateContext', [...args, null, null], { name }),
      answers: {
        CL_CONTEXT_NUM_DEVICES: new Set(devices).size,
        CL_CONTEXT_DEVICES: (answer: Answer) => expect(answer).to.have.members([...new Set(devices)]),
        CL_CONTEXT_PROPERTIES: echoOf(list),
      },
    };
  };

  /** It holds some or all of the devices that clGetDeviceIDs finds for the type. */
  const fromType = (name: string, type: string): Made => {
    const list = array('cl_context_properties', [...platform, 0]);
    const handle = device.call('clCreateContextFromType', [list, type, null, null], { name });
    return {
      handle,
      answers: {
        CL_CONTEXT_NUM_DEVICES: async (answer: Answer) => {
          const devices = await handle.ask('CL_CONTEXT_DEVICES');
          if (devices.succeeded) expect(answer).given(devices).to.equal(devices.value.length);
        },
        CL_CONTEXT_DEVICES: async (answer: Answer) => {
          const found = await listDevices(device, device.platformHandle, type, device.siblings.length + 2);
          const among = found.symbols.filter((symbol) => (answer.value as string[]).includes(symbol));
          expect(answer).not.to.equal([]);
          expect(answer, 'only devices of the type, each once').given(found).to.have.members(among);
        },
        CL_CONTEXT_PROPERTIES: echoOf([...platform, 0]),
      },
    };
  };
  const ownType = (): string =>
    device.reported('CL_DEVICE_TYPE').value.find((type) => /_(CPU|GPU|ACCELERATOR|CUSTOM)$/.test(type)) ??
    blocked('the device reports no type', 'opencl/device/value/CL_DEVICE_TYPE');

  // The property is core, but means something only to a driver that shares objects with another API.
  const withUserSync = (place: string, list: Input[]): Specimen => ({
    name: `with-user-sync-${place}`,
    description: `a context whose ${place} property is CL_CONTEXT_INTEROP_USER_SYNC`,
    when: 'opencl-1.2+',
    advisory: true,
    tries: ['clCreateContext', 'CL_CONTEXT_INTEROP_USER_SYNC'],
    make: (name) => context(name, list),
  });

  /** The specification allows this error, so it is only a warning. Any other is still a failure. */
  const excusing = async (error: string, made: Made): Promise<Made> => {
    const { status } = await (made.handle as Call).result();
    if (status.value === error) await advise(() => expect(status).to.equal('CL_SUCCESS'));
    return made;
  };
  // The implementation chooses the platform, and may choose none.
  const withoutPlatform = (name: string, situation: string, list: Input[] | null): Specimen => ({
    name,
    description: `a context made with ${situation}`,
    tries: ['clCreateContext', situation],
    make: () => excusing('CL_INVALID_PLATFORM', context(name, list)),
  });

  const judgeProtocol = checkObjects(device, {
    object: 'context',
    creation: 'clCreateContext',
    nullHandle: ['CL_INVALID_CONTEXT', 'CALL-23'],
    creationOnly: ['CL_CONTEXT_PLATFORM'],
    covers: ['CALL-03'],
    counted: { retain: 'clRetainContext', make: (name) => device.makeContext(name), covers: ['CTX-11'] },
    mustBe: {
      CL_CONTEXT_NUM_DEVICES: ['the number of its distinct devices', 'CTX-01', 'CTX-03', 'CTX-04'],
      CL_CONTEXT_DEVICES: ['each of its devices once', 'CTX-02', 'CTX-03', 'CTX-04', 'CTX-09'],
      CL_CONTEXT_PROPERTIES: ['the list that it was made with', 'CTX-05', 'CTX-06', 'CTX-07', 'CTX-08'],
      CL_CONTEXT_REFERENCE_COUNT: ['at least 1', 'CTX-10'],
    },
    specimens: [
      { name: 'with-platform', make: (name) => context(name, [...platform, 0]) },
      withoutPlatform('without-properties', 'a NULL property list', null),
      withoutPlatform('with-empty-list', 'an empty property list', [0]),
      withUserSync('last', [...platform, ...userSync, 0]),
      withUserSync('first', [...userSync, ...platform, 0]),
      {
        name: 'with-device-twice',
        description: 'a context made with one device named twice',
        tries: ['clCreateContext', 'a list that names one device twice'],
        make: (name) => context(name, [...platform, 0], [device, device]),
      },
      {
        name: 'with-two-devices',
        tries: ['clCreateContext', 'two devices of one platform'],
        make: (name) => context(name, [...platform, 0], [device.sibling, device]),
      },
      {
        name: 'from-own-type',
        description: "a context made from the device's type",
        tries: ['clCreateContext', 'the type of one of its devices'],
        make: (name) => fromType(name, ownType()),
      },
      {
        name: 'from-default-type',
        description: 'a context made from the default type',
        titles: { refused: 'CL_DEVICE_TYPE_DEFAULT finds no device' },
        when: '!custom',
        make: (name) => {
          const made = fromType(name, 'CL_DEVICE_TYPE_DEFAULT');
          // Having a default device was advice until a late revision of OpenCL 3.0.
          return device.has('platform-opencl-3.1+') ? made : excusing('CL_DEVICE_NOT_FOUND', made);
        },
      },
    ],
  });

  // An empty list takes another path through a driver, and a known fault there must not hide one here.
  check(
    'protocol-of-list/CL_CONTEXT_PROPERTIES',
    {
      rule: 'For a context with properties, CL_CONTEXT_PROPERTIES follows the common rules on sizes and buffers.',
      spec: 'CL_CONTEXT_PROPERTIES',
    },
    async () => {
      const { handle } = context('with-platform', [...platform, 0]);
      if (!(await handle.ask('CL_CONTEXT_PROPERTIES', 'protocol')).succeeded)
        blocked('the query itself fails', 'opencl/context/value/CL_CONTEXT_PROPERTIES');
      return judgeProtocol(handle, catalogue.query('CL_CONTEXT_PROPERTIES'));
    },
  );

  check(
    'claim/CL_DEVICE_AVAILABLE',
    {
      rule: 'While a device is not available, clCreateContext refuses it with CL_DEVICE_NOT_AVAILABLE.',
      spec: 'clCreateContext',
      tries: ['clCreateContext', 'a device that is not available'],
      when: '!custom',
    },
    async () => {
      const before = device.reported('CL_DEVICE_AVAILABLE');
      if (before.value) unsupported('the device is available');
      const creation = device.makeContext('while-unavailable');
      if ((await creation.result()).status.value === 'CL_DEVICE_NOT_AVAILABLE') return;
      const after = await device.after(creation).ask('CL_DEVICE_AVAILABLE');
      if (after.value) untested('the device became available');
      await expectStatus(creation, 'CL_DEVICE_NOT_AVAILABLE', before, after);
    },
  );
});
