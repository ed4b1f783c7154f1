/** Launches kernels whose first argument takes their results. A CPU driver compiles anew for each local size. */
import { array, bytes, expect, out, setUp, sizes } from 'infocheck';
import type { Call, Fact, Handle, Input, OpenclDevice, QueryName, Rule } from 'infocheck';
import type { Program } from '../../program/support/programs.ts';
import { kernelOf } from '../../program/support/shared.ts';
import { NO_EVENTS } from '../../support/calls.ts';
import { STORED_WORDS } from './sources.ts';

export type KernelArgument = [size: number, value: Input];

export interface LaunchPlan {
  /** Keeps its objects apart from those of other launches. */
  name: string;
  /** By default, the kernel `observe` of the shared program. */
  kernel?: string;
  program?: Program;
  /** Those after the first. */
  args?: KernelArgument[];
  local?: number[] | null;
  global?: number[];
}

interface Launch {
  /** The calls that set its arguments. */
  settings: Call[];
  enqueued: Call;
  stored(word: keyof typeof STORED_WORDS): Promise<Fact<number>>;
}

const WORDS = Object.keys(STORED_WORDS);

export const handleArgument = (device: OpenclDevice, handle: Handle): KernelArgument => [
  device.abi.pointerBytes,
  array('pointer', [handle]),
];

/** A kernel with its arguments set. */
export async function prepare(
  device: OpenclDevice,
  plan: LaunchPlan,
): Promise<{ kernel: Handle; settings: Call[]; results: Call }> {
  const kernel = await kernelOf(device, plan.kernel ?? 'observe', plan.name, plan.program);
  const size = 4 * WORDS.length;
  const zeros = bytes(new Uint8Array(size));
  const results = device.makeBuffer(`seen-by-${plan.name}`, 'CL_MEM_COPY_HOST_PTR', size, zeros);
  const args = [handleArgument(device, results), ...(plan.args ?? [])];
  const settings = args.map((argument, index) => device.call('clSetKernelArg', [kernel, index, ...argument]));
  return { kernel: kernel.after(...settings), settings, results };
}

export async function launch(device: OpenclDevice, plan: LaunchPlan): Promise<Launch> {
  const { kernel, settings, results } = await prepare(device, plan);
  const { local = [1], global = local ?? [1] } = plan;
  // A queue of its own, so that a kernel that fails or crashes late is blamed on no other call.
  const queue = device.makeQueue(`queue-of-${plan.name}`);
  const range = [global.length, null, sizes(...global), local && sizes(...local)];
  const enqueued = device.call('clEnqueueNDRangeKernel', [queue, kernel, ...range, ...NO_EVENTS]);
  const stored: Launch['stored'] = (word) => {
    const args = [queue, results, true, 4 * WORDS.indexOf(word), 4, out('cl_uint'), ...NO_EVENTS];
    return device.call('clEnqueueReadBuffer', args, { after: [enqueued] }).read<number>();
  };
  return { settings, enqueued, stored };
}

/** CL_KERNEL_WORK_GROUP_SIZE of the kernel `observe`. */
export async function kernelMaximum(device: OpenclDevice): Promise<Fact<number>> {
  const kernel = await kernelOf(device, 'observe');
  return setUp(async () => {
    const { fact } = await kernel.with(device).ask('CL_KERNEL_WORK_GROUP_SIZE');
    expect(fact).to.be.at.least(1);
    return fact as Fact<number>;
  });
}

/** Makes a finding blame the query that a launch contradicts, and not the read that fetched the result. */
export const shownByKernels = (query: QueryName): Pick<Rule, 'spec' | 'titles'> => ({
  spec: query,
  titles: { 'wrong-value': `Kernels contradict ${query}` },
});
