import { expect } from 'chai';
import { CALLBACK_OBJECT, type Outcome } from '../../runner/opencl/recipe.ts';
import { localAgent } from '../agent/targets.ts';
import { driver, need } from '../support/drivers.ts';
import { faultyDriver } from '../support/faulty-driver.ts';
import { openDevice, query, type Device } from './steps.ts';

const OBJECT = { ref: CALLBACK_OBJECT };
const DEVICE = { ref: 'device' };
const bytesOf = (outcome?: Outcome) => outcome?.calls?.exact?.bytes;

for (const executor of ['koffi', 'the agent']) {
  describe(`steps that ${executor} carries out`, () => {
    let agent: string | undefined;
    let device: Device;

    before(async function () {
      need(this, 'faulty-driver');
      agent = executor === 'koffi' ? undefined : await localAgent();
      device = await openDevice(driver('pocl-3.1').icd, agent);
    });
    after(() => device?.close());

    const markerCallback = ({ call, queue }: Device) => {
      const marker = call('clEnqueueMarker', [queue, { out: 'handle' }]);
      const event = { ...marker, output: 0, element: 0 };
      const callback = [query('CL_EVENT_COMMAND_TYPE', OBJECT)];
      return call('clSetEventCallback', [event, 'CL_COMPLETE', null, null], { callback });
    };

    it("ask queries in an event's callback", async () => {
      const finish = device.call('clFinish', [device.queue]);
      const { calledBack, answer } = await device.calledBack(markerCallback(device), [finish]);
      expect(calledBack).to.include({ runs: 1, status: 0 });
      expect(calledBack!.object).to.match(/^clEnqueueMarker-\w+\[0\]$/);
      expect(bytesOf(answer)).to.equal('fe110000');
    });

    it("ask queries in a link's callback, about the program that it has not yet returned", async () => {
      const { call, context } = device;
      const source = call('clCreateProgramWithSource', [
        context,
        1,
        { array: 'pointer', of: [{ text: 'kernel void k() {}' }] },
        null,
      ]);
      const compile = call('clCompileProgram', [source, 0, null, null, 0, null, null, null, null]);
      const link = call(
        'clLinkProgram',
        [context, 0, null, null, 1, { array: 'cl_program', of: [source] }, null, null],
        {
          after: [compile.ref],
          callback: [query('CL_PROGRAM_CONTEXT', OBJECT)],
        },
      );
      const { calledBack, answer } = await device.calledBack(link);
      expect(calledBack).to.deep.equal({ runs: 1, object: link.ref });
      expect(answer!.calls!.exact!.symbols).to.deep.equal({ 0: context.ref });
    });

    it("ask queries in a native kernel, on the driver's thread, while a call waits for it", async () => {
      const { call, queue } = device;
      const callback = [query('CL_DEVICE_AVAILABLE', DEVICE)];
      const kernel = call('clEnqueueNativeKernel', [queue, null, null, 0, 0, null, null, 0, null, null], {
        callback,
      });
      const { calledBack, answer } = await device.calledBack(kernel, [
        call('clFinish', [queue], { after: [kernel.ref] }),
      ]);
      expect([calledBack!.runs, calledBack!.wasMoved]).to.deep.equal([1, executor === 'koffi' || undefined]);
      expect(bytesOf(answer)).to.equal('01000000');
    });

    it('tell a destructor that has not run from one that has', async () => {
      const { call, context } = device;
      const buffer = call('clCreateBuffer', [context, 0, 64, null]);
      const given = call('clSetMemObjectDestructorCallback', [buffer, null, null], {
        callback: [query('CL_CONTEXT_NUM_DEVICES', context)],
      });
      const early = await device.calledBack(given, [], 10);
      expect([early.calledBack, early.answer!.abandoned]).to.deep.equal([
        { runs: 0 },
        'the callback did not run',
      ]);
      const late = await device.calledBack(given, [call('clReleaseMemObject', [buffer])]);
      expect([late.calledBack!.runs, bytesOf(late.answer)]).to.deep.equal([1, '01000000']);
    });

    it('say that a crash was in a callback', async () => {
      const faulty = await openDevice(
        faultyDriver([{ query: 'CL_DEVICE_AVAILABLE', crash: 'segfault' }]).icd,
        agent,
      );
      const source = faulty.call('clCreateProgramWithSource', [
        faulty.context,
        1,
        { array: 'pointer', of: [{ text: '' }] },
        null,
      ]);
      const callback = [query('CL_DEVICE_AVAILABLE', DEVICE)];
      const { death } = await faulty.outcomeOf(
        faulty.call('clBuildProgram', [source, 0, null, null, null, null], { callback }),
      );
      await faulty.close();
      expect(death).to.include({ cause: 'crash', detail: 'SIGSEGV', callback: 'running' });
      if (agent) expect(death!.place!.library).to.match(/\.so$/);
    });

    it('do not put a hang down to a callback that has nothing to do with it', async () => {
      const faulty = await openDevice(
        faultyDriver([{ query: 'CL_DEVICE_AVAILABLE', crash: 'hang' }]).icd,
        agent,
        3,
      );
      await faulty.outcomeOf(
        faulty.call('clSetContextDestructorCallback', [faulty.context, null, null], { callback: [] }),
      );
      const { death } = await faulty.outcomeOf(query('CL_DEVICE_AVAILABLE', DEVICE));
      await faulty.close();
      expect(death).to.include({ cause: 'timeout' }).and.not.have.property('callback');
    });

    it('give memory a symbol of its own when its address was freed by a command', async () => {
      const { call, context, queue, outcomeOf } = device;
      for (let round = 0; round < 20; round++) {
        const memory = call('clSVMAlloc', [context, 'CL_MEM_READ_WRITE', 1 << 20, 0], {
          name: `memory-${round}`,
        });
        expect((await outcomeOf(memory)).returned).to.equal(memory.ref);
        const free = call('clEnqueueSVMFree', [
          queue,
          1,
          { array: 'pointer', of: [memory] },
          null,
          null,
          0,
          null,
          null,
        ]);
        await outcomeOf(call('clFinish', [queue], { after: [free.ref] }));
      }
    });

    it("read the clock of the driver's machine around a call", async () => {
      const before = process.hrtime.bigint();
      const { clock } = await device.outcomeOf(device.call('clFlush', [device.queue], { timed: true }));
      const readings = [before, ...clock!.map(BigInt), process.hrtime.bigint()];
      expect(readings).to.deep.equal(readings.toSorted((a, b) => Number(a - b)));
    });

    it('reach the driver with a NULL handle only through its dispatch table', async () => {
      const faulty = await openDevice(
        faultyDriver([{ query: 'CL_CONTEXT_NUM_DEVICES', status: 'CL_OUT_OF_RESOURCES' }]).icd,
        agent,
      );
      const step = query('CL_CONTEXT_NUM_DEVICES', null);
      const outcomes = await Promise.all([step, { ...step, direct: true }].map(faulty.outcomeOf));
      await faulty.close();
      expect(outcomes.map(({ calls }) => calls!['size-only']!.status)).to.deep.equal([-34, -5]);
    });

    it("call a vendor's function by its prototype", async () => {
      const { call, context, outcomeOf } = device;
      const [content, size] = ['content', 'size'].map((name) =>
        call('clCreateBuffer', [context, 0, 64, null], { name }),
      );
      const prototype = 'status(ptr ptr)';
      expect(
        (await outcomeOf(call('clSetContentSizeBufferPoCL', [content!, size!], { prototype }))).status,
      ).to.equal(0);
      expect(
        (await outcomeOf(call('clSetContentSizeBufferPoCL', [null, size!], { prototype }))).status,
      ).to.equal(-38);
      expect((await outcomeOf(call('clNoSuchFunction', [null, null], { prototype }))).missing).to.equal(true);
      const odd = await outcomeOf(call('clNoSuchFunction', [0, 0, 0], { prototype: 'void(i32 u64 i32)' }));
      if (agent) expect(odd.abandoned).to.include("infocheck agent --prototype 'void(i32 u64 i32)'");
    });
  });
}
