/** Plans calls that must be made one after the other, with nothing in between. */
import { expectStatus, out } from 'infocheck';
import type { Call, CallSettings, FunctionName, Handle, Input, OpenclDevice } from 'infocheck';
import { NO_EVENTS } from './calls.ts';

export class Sequence {
  constructor(
    private readonly device: OpenclDevice,
    private readonly calls: Call[],
  ) {}

  get last(): Call {
    return this.calls.at(-1) as Call;
  }

  /** Takes in a call that was planned to come after the last. */
  follow(call: Call): Call {
    this.calls.push(call);
    return call;
  }

  call(name: FunctionName, args: Input[], settings: CallSettings = {}): Call {
    return this.follow(this.device.call(name, args, { ...settings, after: [this.last] }));
  }

  /** A command on the device's queue. */
  enqueue(name: FunctionName, args: Input[], settings?: CallSettings): Call {
    return this.call(name, [this.device.queue, ...args, ...NO_EVENTS], settings);
  }

  finish(): Call {
    return this.call('clFinish', [this.device.queue]);
  }

  /** The host reads one cl_uint, which is the call's output. */
  peek(address: Handle, settings?: CallSettings): Call {
    return this.call('memcpy', [out('cl_uint'), address, 4], settings);
  }

  /** Makes the calls. The first that does not succeed fails the check. */
  async run(): Promise<void> {
    await Promise.allSettled(this.calls.map((call) => call.result()));
    for (const call of this.calls) await expectStatus(call, 'CL_SUCCESS');
  }
}
