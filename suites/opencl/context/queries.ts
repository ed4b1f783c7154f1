// RUN: %{run} %s
import { anyOf, array, blocked, catalogue, check, checkObjects, eachDevice, expect } from 'infocheck';
import { expectStatus, sweep, unsupported, untested } from 'infocheck';
import type { Answer, Answers, Expected, Handle, Input, NamedCase } from 'infocheck';
import { expectInvalidTypes, INVALID_TYPE, listDevices } from '../platform/support/devices.ts';
import { needsDevicesKept, placeOf } from '../support/places.ts';
import { sameList } from '../support/property-lists.ts';
import { contextTables, membersOf, namesPlatform, ownType, type Way } from './support/tables.ts';

const trying = (row: string, situation: string, more: Partial<NamedCase> = {}): NamedCase => ({
  is: [row],
  tries: ['clCreateContext', situation],
  ...more,
});

const NAMED: Record<string, NamedCase> = {
  'with-platform': { is: [] },
  'without-properties': trying('with-a-NULL-list', 'a NULL property list'),
  'with-empty-list': trying('with-an-empty-list', 'an empty property list'),
  'with-user-sync-last': trying('with-user-sync-last', 'CL_CONTEXT_INTEROP_USER_SYNC', { advisory: true }),
  'with-user-sync-first': trying('with-user-sync-first', 'CL_CONTEXT_INTEROP_USER_SYNC', { advisory: true }),
  'with-device-twice': trying('of-one-device-twice', 'a list that names one device twice'),
  'with-two-devices': trying('of-two-devices', 'two devices of one platform'),
  'from-own-type': trying('of-its-own-type', 'the type of one of its devices'),
  'from-default-type': {
    is: ['of-the-default-type'],
    titles: { refused: 'CL_DEVICE_TYPE_DEFAULT finds no device' },
  },
};

eachDevice('opencl/context', (device) => {
  /** The list comes back as it was given. Before OpenCL 3.0 any order will do, and an empty answer may be a lone 0. */
  const echoOf = (list: Input[] | null): Expected => {
    if (device.has('opencl-3.0+')) return sameList(list);
    if (list === null || list.length === 1) return anyOf([], [0]);
    return anyOf(list, [...list.slice(2, -1), ...list.slice(0, 2), 0]);
  };

  async function ofDevices(way: Way): Promise<Answers> {
    const symbols = [...new Set((await membersOf(device, way)).map(({ symbol }) => symbol))];
    const judged = (judge: (answer: Answer) => unknown) => async (answer: Answer) => {
      if (way.members?.includes('part'))
        await needsDevicesKept(device, await placeOf(device, { contextOf: 'two sub-devices' }));
      judge(answer);
    };
    return {
      CL_CONTEXT_NUM_DEVICES: judged((answer) => expect(answer).to.equal(symbols.length)),
      CL_CONTEXT_DEVICES: judged((answer) => expect(answer).to.have.members(symbols)),
    };
  }

  /** It holds some or all of the devices that clGetDeviceIDs finds for the type. */
  const ofType = (handle: Handle, way: Way, type: string): Answers => ({
    CL_CONTEXT_NUM_DEVICES: async (answer: Answer) => {
      const devices = await handle.ask('CL_CONTEXT_DEVICES');
      if (devices.succeeded) expect(answer).given(devices).to.equal(devices.value.length);
    },
    CL_CONTEXT_DEVICES: async (answer: Answer) => {
      expect(answer).not.to.equal([]);
      if (!namesPlatform(way)) return;
      const found = await listDevices(device, device.platformHandle, type, device.siblings.length + 2);
      const among = found.symbols.filter((symbol) => (answer.value as string[]).includes(symbol));
      expect(answer, 'only devices of the type, each once').given(found).to.have.members(among);
    },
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
    specimens: sweep(device, contextTables(device), {
      named: NAMED,
      ask: async ({ handle, way }) => ({
        handle,
        answers: {
          ...(way.type ? ofType(handle, way, way.type(ownType(device))) : await ofDevices(way)),
          CL_CONTEXT_PROPERTIES: echoOf(way.properties),
        },
      }),
    }),
  });

  // An empty list takes another path through a driver, and a known fault there must not hide one here.
  check(
    'protocol-of-list/CL_CONTEXT_PROPERTIES',
    {
      rule: 'For a context with properties, CL_CONTEXT_PROPERTIES follows the common rules on sizes and buffers.',
      spec: 'CL_CONTEXT_PROPERTIES',
    },
    async () => {
      const handle = device.context;
      if (!(await handle.ask('CL_CONTEXT_PROPERTIES', 'protocol')).succeeded)
        blocked('the query itself fails', 'opencl/context/value/CL_CONTEXT_PROPERTIES');
      return judgeProtocol(handle, catalogue.query('CL_CONTEXT_PROPERTIES'));
    },
  );

  const fromType = 'clCreateContextFromType';
  const rule = `${fromType} refuses a type that is not valid, as clGetDeviceIDs does.`;
  check(
    'error/device-type',
    { rule, spec: fromType, tries: [fromType, INVALID_TYPE], when: '!custom' },
    () => {
      const list = array('cl_context_properties', ['CL_CONTEXT_PLATFORM', device.platformHandle, 0]);
      return expectInvalidTypes((type) => device.call(fromType, [list, type, null, null]));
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
