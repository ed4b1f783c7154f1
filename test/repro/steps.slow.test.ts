import { expect } from 'chai';
import { reproduce } from '../../runner/opencl/repro/program.ts';
import type { Citation, DeviceRecord } from '../../runner/report/model.ts';
import { need } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { compiled } from '../support/repro.ts';

const query = (call: string, ref: string, name: string, paramName: number, type: string) => ({
  call,
  args: [{ ref }],
  ask: 'value',
  query: name,
  paramName,
  type,
  calls: { 'size-only': { status: 0, size: 4 }, exact: { status: 0, bytes: '01000000' } },
});

const device = { array: 'cl_device_id', of: [{ ref: 'device' }] };
const inCallback = query(
  'clGetEventInfo',
  'callback-object',
  'CL_EVENT_COMMAND_EXECUTION_STATUS',
  0x11d3,
  'cl_int',
);
const evidence = {
  context: { call: 'clCreateContext', args: [null, 1, device, null, null], status: 0 },
  event: { call: 'clCreateUserEvent', args: [{ ref: 'context' }], status: 0 },
  set: {
    call: 'clSetEventCallback',
    args: [{ ref: 'event' }, 0, null, null],
    callback: [inCallback],
    status: 0,
  },
  end: { call: 'clSetUserEventStatus', args: [{ ref: 'event' }, 0], after: ['set'], timed: true, status: 0 },
  wait: { call: 'awaitCallback', args: [{ ref: 'set' }, 5000], after: ['end'], calledBack: { runs: 1 } },
  inside: { ...inCallback, inCallback: { wait: 'wait', index: 0 } },
  direct: { ...query('clGetDeviceInfo', 'device', 'ACME_SAMPLERS', 0x1018, 'cl_uint'), direct: true },
  own: { call: 'clFinalizeCommandBufferKHR', prototype: 'status(ptr)', args: [null], status: 0 },
  unknown: { call: 'clFrobnicateACME', prototype: 'status(ptr u64)', args: [null, 1], missing: true },
};
const record = {
  id: 'd',
  kind: 'device',
  name: 'Portable',
  values: {},
  errors: {},
  evidence,
} as unknown as DeviceRecord;

async function statusesOf(citation: Citation, ...faults: Fault[][]) {
  const results = [{ id: 'opencl/own', device: 'd', status: 'FAIL' as const, citations: [citation] }];
  const runOn = await compiled(reproduce({ title: 'A fault', results, record, platform: record }).source);
  return Promise.all(faults.map(async (some) => (await runOn(faultyDriver(some))).status));
}

describe('a reproducer', () => {
  before(function () {
    need(this, 'faulty-driver');
  });

  it('asks inside a callback', async () => {
    const citation: Citation = { step: 'inside', facet: 'value', expected: { oneOf: [0] } };
    expect(await statusesOf(citation, [{ query: inCallback.query, add: 1 }], [])).to.eql([1, 0]);
  });

  it("looks at a callback's argument", async () => {
    const naming = (name: string): Citation => ({
      step: 'wait',
      call: 'object',
      facet: 'value',
      expected: { oneOf: [name] },
    });
    expect([await statusesOf(naming('context'), []), await statusesOf(naming('event'), [])]).to.eql([
      [1],
      [0],
    ]);
  });

  it("asks through the driver's dispatch table, for a query that no header names", async () => {
    const citation: Citation = { step: 'direct', facet: 'value', expected: { atLeast: 16 } };
    expect(await statusesOf(citation, [{ query: 'CL_DEVICE_MAX_SAMPLERS', answer: 2 }], [])).to.eql([1, 0]);
  });

  it('looks up a function that brings its own prototype', async () => {
    const refused: Citation = { step: 'own', facet: 'status', expected: { noneOf: ['CL_SUCCESS'] } };
    expect(await statusesOf(refused, [])).to.eql([0]);
    expect(await statusesOf({ step: 'unknown', facet: 'survival' }, [])).to.eql([1]);
  });
});
