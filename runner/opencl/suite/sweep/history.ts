/** One object of a sweep, and the calls that have brought it into its state. */
import { expect } from '../../../core/suite/expect.ts';
import type { FunctionName } from '../../functions.ts';
import type { Input } from '../arguments.ts';
import type { Call, CallSettings, Earlier, Handle } from '../handle.ts';
import type { OpenclDevice } from '../roots.ts';
import { expectStatus } from '../status.ts';

export interface StepSettings extends Omit<CallSettings, 'after' | 'case'> {
  /** The status that it must give, or ANY_ERROR, if that is not CL_SUCCESS. */
  gives?: string;
}

export class History<Way, State = object> {
  /** The latest call of each `name`, such as the object's context or host memory. */
  readonly parts: Record<string, Call> = {};
  private object?: Handle;
  private latest: Earlier[] = [];
  private unconfirmed: [Call, StepSettings['gives']][] = [];

  constructor(
    private readonly device: OpenclDevice,
    /** Sets its calls apart from those of every other object. */
    readonly caseName: string,
    readonly way: Way,
    /** In an operation, the state before it. */
    public state: State,
  ) {}

  /** The object, once all calls so far have been made. */
  get handle(): Handle {
    if (!this.object) throw new TypeError('make() must return the handle of the object');
    return this.object.after(...this.latest);
  }

  set handle(object: Handle) {
    this.object = object;
  }

  /** Plans a call that follows all the earlier ones. */
  readonly call = (
    name: FunctionName | (string & {}),
    args: Input[],
    { gives, ...given }: StepSettings = {},
  ): Call => {
    const settings: CallSettings = gives ? { mayFail: true, ...given } : given;
    const place = this.latest.length > 0 ? { after: this.latest } : { case: this.caseName };
    const call = this.device.call(name, args, { ...settings, ...place });
    this.latest = [call];
    this.unconfirmed.push([call, gives]);
    if (given.name) this.parts[given.name] = call;
    return call;
  };

  /** Makes a call whose outcome is open, after all the earlier ones. The case goes on whatever it returns. */
  async attempt(
    name: FunctionName | (string & {}),
    args: Input[],
    settings: StepSettings = {},
  ): Promise<Call> {
    await this.confirm();
    const call = this.call(name, args, { ...settings, mayFail: true });
    this.unconfirmed.pop();
    await call.result();
    return call;
  }

  /** Makes the next call follow these calls or answers too. */
  follow(...earlier: Earlier[]): void {
    this.latest = [...this.latest, ...earlier];
  }

  /** Makes the calls so far. The first that does not do as it must ends the case. */
  async confirm(): Promise<void> {
    const calls = this.unconfirmed.splice(0);
    await Promise.allSettled(calls.map(([call]) => call.result()));
    for (const [call, gives] of calls) {
      await expectStatus(call, gives ?? 'CL_SUCCESS');
      const result = await call.result();
      if (!gives && !result.succeeded) expect(result.returned).not.to.equal(null);
    }
  }
}
