/** The three arrays on a device, and the kernels that run over them. */
import { withoutHash } from '../../core/evidence.ts';
import { UserError } from '../../errors.ts';
import { array, out, text, type Input } from '../suite/arguments.ts';
import type { Call, Handle } from '../suite/handle.ts';
import type { OpenclDevice } from '../suite/roots.ts';
import { kernelName, PLAIN, PRECISIONS, programSource } from './kernels.ts';
import type { Elements, Operation, Precision, Variant } from './kernels.ts';

/** Launches are cut to a multiple of this, since a driver that must divide a prime makes groups of one item. */
const FREE_GROUP_MULTIPLE = 1024;

export async function succeeding(call: Call): Promise<Call> {
  const result = await call.result();
  if (!result.succeeded)
    throw new UserError(`${withoutHash(result.description)} gave ${result.status.value}`);
  return call;
}

export class Arrays {
  readonly queue: Call;
  readonly buffers: Record<keyof Elements, Call>;
  private readonly source: Call;
  private readonly build: Call;
  private launches = 0;

  constructor(
    readonly device: OpenclDevice,
    readonly precision: Precision,
    readonly length: number,
  ) {
    const { context } = device;
    const buffer = (name: string): Call =>
      device.call('clCreateBuffer', [context, 'CL_MEM_READ_WRITE', this.bytes, null], { name });
    this.queue = device.makeQueue('profiled', 'CL_QUEUE_PROFILING_ENABLE');
    this.buffers = { a: buffer('a'), b: buffer('b'), c: buffer('c') };
    const strings = array('pointer', [text(programSource(precision))]);
    this.source = device.call('clCreateProgramWithSource', [context, 1, strings, null], { name: 'program' });
    this.build = device.call('clBuildProgram', [this.source, 0, null, null, null, null], { mayFail: true });
  }

  get bytes(): number {
    return this.length * PRECISIONS[this.precision];
  }

  async prepare(): Promise<void> {
    const built = await this.build.result();
    if (!built.succeeded) {
      const log = await this.source.after(this.build).with(this.device).ask('CL_PROGRAM_BUILD_LOG');
      throw new UserError(
        `the kernels did not build (${built.status.value}):\n${log.succeeded ? log.value : ''}`,
      );
    }
    await Promise.all(Object.values(this.buffers).map(succeeding));
    await this.reset();
  }

  /** Gives every element its first value. */
  async reset(): Promise<void> {
    await this.launchOverAll('start', 'start', PLAIN);
  }

  async largestGroup(operation: Operation, variant: Variant): Promise<number> {
    const answer = await this.kernel(kernelName(operation, variant))
      .with(this.device)
      .ask('CL_KERNEL_WORK_GROUP_SIZE');
    const [firstDimension] = this.device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value;
    return Math.min(Number(answer.value), Number(firstDimension));
  }

  /** Runs an operation over the whole arrays, and gives the seconds that the device's own timer saw. */
  run(operation: Operation, variant: Variant): Promise<number> {
    return this.launchOverAll(kernelName(operation, variant), kernelName(operation, PLAIN), variant);
  }

  private kernel(name: string): Handle {
    const { device } = this;
    const kernel = device.call('clCreateKernel', [this.source.after(this.build), text(name)], { name });
    const settings = Object.values(this.buffers).map((buffer, index) =>
      device.call('clSetKernelArg', [kernel, index, device.abi.pointerBytes, array('cl_mem', [buffer])]),
    );
    return kernel.after(...settings);
  }

  /** The elements that fill no whole group go to the plain kernel, so that neither has to test its index. */
  private async launchOverAll(
    name: string,
    plainName: string,
    { width, groupSize }: Variant,
  ): Promise<number> {
    const multiple = groupSize ?? FREE_GROUP_MULTIPLE;
    const items = Math.floor(this.length / width / multiple) * multiple;
    const rest = this.length - items * width;
    const sizes = (size: number | undefined): Input => (size ? array('size_t', [size]) : null);
    const main = items > 0 ? await this.launch(name, [null, sizes(items), sizes(groupSize)]) : 0;
    return main + (rest > 0 ? await this.launch(plainName, [sizes(items * width), sizes(rest), null]) : 0);
  }

  private async launch(name: string, range: Input[]): Promise<number> {
    const { device, queue } = this;
    const args = [queue, this.kernel(name), 1, ...range, 0, null, out('handle')];
    const launch = device.call('clEnqueueNDRangeKernel', args, { name: `launch-${this.launches++}` });
    const event = launch.element().after(device.call('clFinish', [queue], { after: [launch] }));
    const [start, end] = await Promise.all([
      event.ask('CL_PROFILING_COMMAND_START'),
      event.ask('CL_PROFILING_COMMAND_END'),
    ]);
    await device.call('clReleaseEvent', [event], { after: [start, end] }).result();
    // A launch that is shorter than a tick still took some time.
    return Math.max(1, Number(BigInt(end.value) - BigInt(start.value))) / 1e9;
  }
}
