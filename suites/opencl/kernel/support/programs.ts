/** The built program that each kernel is made from. Only one that is built twice is not shared. */
import { array, blocked, bytes, sizes, text, unsupported } from 'infocheck';
import type { Call, Handle, History, OpenclDevice } from 'infocheck';
import { binaryOf } from '../../program/support/binaries.ts';
import { builtInKernel, builtInKernels, readyBuiltIn } from '../../program/support/built-in-kernels.ts';
import { built, fromSource, onlyDevice, program } from '../../program/support/programs.ts';
import { optionsOf, programWith } from '../../program/support/shared.ts';
import { ilFunction, oldestSpirv, spirvModule } from '../../program/support/spirv.ts';
import { succeeds } from '../../support/calls.ts';
import { isInUsualPlace, placeOf } from '../../support/places.ts';
import { COMMON, kernelFunctions } from './functions.ts';
import { ODD_TYPES } from './signatures.ts';
import { kernelSources, prelude } from './sources.ts';
import type { Way } from './tables.ts';

export const nameOf = (device: OpenclDevice, { kernel, listedAt }: Way): string =>
  listedAt === undefined ? kernel : (builtInKernels(device).at(listedAt) ?? unsupported('none is listed'));

export async function programOf(device: OpenclDevice, { way, call }: History<Way>): Promise<Handle> {
  const place = await placeOf(device, way);
  const { context, own } = place;
  const options = optionsOf(device, { argumentInfo: true });
  const common = prelude(device) + COMMON.map((kernel) => kernelSources(device)[kernel]).join('');
  const devices = way.isForOwnDevice ? onlyDevice(own) : [0, null];
  const ready = (created: Call, build: Call): Promise<Handle> =>
    built(device, { created, build, handle: created.after(build), source: '', options });
  const build = (created: Call, given = options): Call =>
    device.call('clBuildProgram', [created, ...devices, text(given), null, null], { mayFail: true });

  if (way.from === 'built-in kernel') {
    const from = await readyBuiltIn(device, nameOf(device, way), place).catch(() => undefined);
    if (from && (await succeeds(builtInKernel(device, nameOf(device, way), from)))) return from;
    blocked('needs the kernel', 'opencl/kernel/claim/CL_DEVICE_BUILT_IN_KERNELS');
  }
  if (way.from === 'IL') {
    const module = spirvModule(device, oldestSpirv(device));
    const created = device.call(ilFunction(device), [context, bytes(module), module.length]);
    return ready(created, build(created, ''));
  }
  if (way.from === 'binary') {
    const { memory, size } = await binaryOf(device, program(device, 'common-original', common, options));
    const args = [context, ...onlyDevice(own), sizes(size), array('pointer', [memory]), null];
    const created = device.call('clCreateProgramWithBinary', args, { name: 'common-binary' });
    return ready(created, build(created, ''));
  }
  if (way.from === 'link') {
    const part = fromSource(device, 'common-part', common, context);
    const compile = [part, ...devices, text(options), 0, null, null, null, null];
    const input = await ready(part, device.call('clCompileProgram', compile, { mayFail: true }));
    const link = [context, ...devices, null, 1, array('cl_program', [input]), null, null];
    const created = device.call('clLinkProgram', link, { name: 'common-linked' });
    return ready(created, created);
  }
  if (way.from === 'rebuild') {
    const earlier = `kernel __attribute__((reqd_work_group_size(1,1,1))) void ${way.kernel}(char a, char b) {}`;
    const source = text(`#ifdef EARLIER\n${earlier}\n#else\n${common}#endif\n`);
    const created = call('clCreateProgramWithSource', [context, 1, array('pointer', [source]), null]);
    call('clBuildProgram', [created, 0, null, text(`${options} -D EARLIER`), null, null]);
    call('clReleaseKernel', [call('clCreateKernel', [created, text(way.kernel)])]);
    return created.after(call('clBuildProgram', [created, 0, null, text(options), null, null]));
  }
  if (isInUsualPlace(way) && !way.source && !way.isOneOfAll)
    return (await programWith(device, way.kernel)).handle;
  const others = Object.values(kernelFunctions(device)).map(({ source }) => source);
  const name = way.source ? 'others' : way.isForOwnDevice ? 'common-for-one' : 'common';
  const created = fromSource(device, name, way.source ? ODD_TYPES + others.join('') : common, context);
  return ready(created, build(created));
}
