/** Launches kernels whose first argument takes what they saw. A CPU driver compiles anew for each local size. */
import { array, bytes, expect, out, warn } from 'infocheck';
import type { Call, Citable, Fact, Handle, Input, OpenclDevice } from 'infocheck';
import { kernelOf, setUp, showcase, succeeds, type Program } from './programs.ts';
import { OBSERVATIONS } from './showcase-source.ts';

export type KernelArgument = [size: number, value: Input];

export interface Launch {
  enqueued: Call;
  /** A word that the kernel wrote. */
  seen(word: keyof typeof OBSERVATIONS): Promise<Fact<number>>;
}

const WORDS = Object.keys(OBSERVATIONS);

export const handleArgument = (device: OpenclDevice, handle: Handle): KernelArgument => [
  device.abi.pointerBytes,
  array('pointer', [handle]),
];

export function withArguments(
  device: OpenclDevice,
  kernel: Handle,
  args: KernelArgument[],
  first = 0,
): Call[] {
  return args.map((argument, index) => device.call('clSetKernelArg', [kernel, first + index, ...argument]));
}

export interface LaunchPlan {
  /** Keeps its objects apart from those of other launches. */
  name: string;
  program?: Program;
  kernel?: string;
  /** Those after the first. */
  args?: KernelArgument[];
  local?: number[];
  global?: number[];
}

export interface Prepared {
  kernel: Handle;
  /** The calls that set its arguments. */
  settings: Call[];
  results: Call;
}

export async function prepare(device: OpenclDevice, plan: LaunchPlan): Promise<Prepared> {
  const { name, program = showcase(device), args = [] } = plan;
  const kernel = await kernelOf(device, program, plan.kernel ?? 'observe', name);
  const zeros = new Uint8Array(4 * WORDS.length);
  const results = device.call(
    'clCreateBuffer',
    [device.context, 'CL_MEM_COPY_HOST_PTR', zeros.length, bytes(zeros)],
    {
      name: `seen-by-${name}`,
    },
  );
  const settings = withArguments(device, kernel, [handleArgument(device, results), ...args]);
  return { kernel: kernel.after(...settings), settings, results };
}

export async function launch(device: OpenclDevice, plan: LaunchPlan): Promise<Launch & Prepared> {
  const prepared = await prepare(device, plan);
  const { local = [1], global = local } = plan;
  // A queue of its own, so that a kernel that fails or crashes late is blamed on no other call.
  const queue = device.makeQueue(`queue-of-${plan.name}`);
  const sizes = [global, local].map((size) => array('size_t', size));
  const enqueued = device.call('clEnqueueNDRangeKernel', [
    queue,
    prepared.kernel,
    local.length,
    null,
    ...sizes,
    0,
    null,
    null,
  ]);
  const seen: Launch['seen'] = async (word) => {
    const args = [queue, prepared.results, true, 4 * WORDS.indexOf(word), 4, out('cl_uint'), 0, null, null];
    return (await device.call('clEnqueueReadBuffer', args, { after: [enqueued] }).result()).output<number>();
  };
  return { ...prepared, enqueued, seen };
}

/** A maximum that cannot be used is a failure; for lack of resources, a warning. */
export async function expectUsable(calls: Call[], claim: Fact<unknown> & Citable): Promise<void> {
  for (const call of calls) {
    const { status } = await call.result();
    if (status.options.isInconclusive)
      warn(`${status.description} is ${status.value}, within ${claim.description}`, status, claim);
    expect(status, `within ${claim.description}`).given(claim).to.equal('CL_SUCCESS');
  }
}

/** CL_KERNEL_WORK_GROUP_SIZE of the kernel `observe`. */
export function kernelMaximum(device: OpenclDevice): Promise<Fact<number>> {
  return setUp(async () => {
    const kernel = await kernelOf(device, showcase(device), 'observe');
    await succeeds(kernel);
    const { fact } = await kernel.with(device).ask('CL_KERNEL_WORK_GROUP_SIZE');
    expect(fact).to.be.at.least(1);
    return fact as Fact<number>;
  });
}
