/** The ways to make a kernel, and the operations on it. */
import { blocked, bytes, out, sizes, text, unsupported } from 'infocheck';
import type { Call, Handle, History, ObjectTables, OpenclDevice, Operation } from 'infocheck';
import { needsTypesOf } from '../../program/support/shared.ts';
import { NO_EVENTS } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { EVERY_PLACE, hasTwoDevices, isInUsualPlace, placeOf, type Placed } from '../../support/places.ts';
import { COMMON, kernelFunctions, type KernelFunction } from './functions.ts';
import { handleArgument } from './launches.ts';
import { nameOf, programOf } from './programs.ts';

export interface Way extends Placed, KernelFunction {
  /** The other device of its context has no executable. */
  isForOwnDevice?: boolean;
  /** It comes from clCreateKernelsInProgram. */
  isOneOfAll?: boolean;
}

export interface State {
  /** The sizes of its local arguments, in 16ths of the device's local memory. */
  shares: number[];
}

export type Kernel = History<Way, State>;

export const programBehind = new WeakMap<Kernel, Handle>();

export const bytesOfShare = (device: OpenclDevice): number =>
  4 * Math.floor(device.reported('CL_DEVICE_LOCAL_MEM_SIZE').number / 64) ||
  unsupported('the device has no local memory');

export const kernelTables = once((device: OpenclDevice): ObjectTables<Way, State> => {
  async function make(object: Kernel): Promise<Handle> {
    const { way, call } = object;
    await needsTypesOf(device, way.kernel);
    const program = await programOf(device, object);
    programBehind.set(object, program);
    if (!way.isOneOfAll) return another(object);
    const list = [COMMON.length, out(`cl_kernel[${COMMON.length}]`)];
    const all = call('clCreateKernelsInProgram', [program, ...list, null], { name: 'all' });
    await object.confirm();
    const names = await Promise.all(COMMON.map((_, at) => all.element(at).ask('CL_KERNEL_FUNCTION_NAME')));
    const at = names.findIndex(({ needed }) => needed.value === way.kernel);
    return at >= 0
      ? all.element(at)
      : blocked('it is missing', 'opencl/kernel/count/clCreateKernelsInProgram');
  }

  function another(object: Kernel): Call {
    const name = nameOf(device, object.way);
    return object.call('clCreateKernel', [programBehind.get(object) as Handle, text(name)], { name });
  }
  const clone = ({ call, handle }: Kernel): Call => call('clCloneKernel', [handle], { name: 'clone' });
  const share = ({ call }: Kernel, kernel: Handle, shares: number[]): Call[] =>
    shares.map((size, at) => call('clSetKernelArg', [kernel, 1 + at, size * bytesOfShare(device), null]));

  const hasLocalArguments = (_: State, way: Way): boolean =>
    way.kernel === 'shares_local' && way.from !== 'rebuild';
  const sharing = (before: number | undefined, ...shares: number[]): Operation<Way, State> => ({
    applies: (state, way) => hasLocalArguments(state, way) && state.shares[0] === before,
    kind: 'arguments',
    effect: { shares },
    perform: (object) => share(object, object.handle, shares),
  });

  return {
    noun: 'a kernel',
    ways: {
      function: kernelFunctions(device),
      origin: {
        'made-by-name': {},
        'from-a-binary': { from: 'binary', isForOwnDevice: true },
        'of-a-linked-program': { when: 'opencl-1.2+ && linker', from: 'link' },
        'of-a-rebuilt-program': { from: 'rebuild' },
        'built-for-one-device': { isForOwnDevice: true },
        'made-with-all-others': { isOneOfAll: true },
      },
      place: EVERY_PLACE,
    },
    allows(way) {
      if (way.isForOwnDevice && !way.from && !hasTwoDevices(way)) return false;
      if (!hasTwoDevices(way) && way.contextOf !== 'one device')
        return way.kernel === 'observe' && !way.from && !way.isOneOfAll;
      if (COMMON.includes(way.kernel))
        return isInUsualPlace(way) || !(way.from === 'rebuild' || way.isOneOfAll);
      const isCompiled = way.from !== 'IL' && way.from !== 'built-in kernel';
      return !way.isForOwnDevice && !way.isOneOfAll && (!isCompiled || (!way.from && isInUsualPlace(way)));
    },
    make,
    start: () => ({ shares: [] }),
    operations: {
      'set-one-local-argument': sharing(undefined, 8),
      'set-local-arguments': sharing(undefined, 3, 5),
      'shrink-local-arguments': sharing(3, 1, 2),
      'set-those-of-another-kernel': {
        applies: hasLocalArguments,
        perform: (object) => share(object, another(object), [6, 6]),
      },
      'set-those-of-its-clone': {
        when: 'opencl-2.1+',
        applies: hasLocalArguments,
        perform: (object) => share(object, clone(object), [6, 6]),
      },
      clone: {
        when: 'opencl-2.1+',
        applies: (_, way) => way.from !== 'rebuild',
        perform(object) {
          const [original, copy] = [object.handle, clone(object)];
          object.call('clReleaseKernel', [original]);
          object.handle = copy;
        },
      },
      launch: {
        applies: ({ shares }, way) => shares[0] === 3 && way.contextOf !== 'two sub-devices',
        // A driver that compiles at the first launch may know better after it.
        effect: {},
        async perform({ call, handle, way }) {
          const { context } = await placeOf(device, way);
          const queue = device.makeQueue('queue-of-kernels', 0, context);
          const zeros = call('clCreateBuffer', [
            context,
            'CL_MEM_COPY_HOST_PTR',
            32,
            bytes(new Uint8Array(32)),
          ]);
          call('clSetKernelArg', [handle, 0, ...handleArgument(device, zeros)]);
          call('clEnqueueNDRangeKernel', [queue, handle, 1, null, sizes(1), sizes(1), ...NO_EVENTS]);
          call('clFinish', [queue]);
        },
      },
      'release-its-program': {
        applies: (_, way) => way.from === 'rebuild' && way.kernel === 'sized',
        perform: (object) => object.call('clReleaseProgram', [programBehind.get(object) as Handle]),
      },
    },
  };
});
