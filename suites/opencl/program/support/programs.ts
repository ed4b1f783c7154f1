/** Makes and builds programs. Calls that are alike are made once, whichever file asks. */
import { array, expectStatus, setUp, show, sizes, text } from 'infocheck';
import type { Call, CallResult, Citable, Handle, Input, OpenclDevice } from 'infocheck';
import { inLanguage, sourceOf } from '../../compiler/support/macro-tests.ts';
import { LOCAL_VARIABLE_BYTES, sizeAttribute } from '../../kernel/support/sources.ts';
import { once } from '../../support/once.ts';

export interface Program {
  created: Call;
  /** The call that builds or compiles it. */
  build: Call;
  /** The program once that call has returned. */
  handle: Handle;
  source: string;
  options: string;
}

export const onlyDevice = (device: Handle): Input[] => [1, array('cl_device_id', [device])];

export function fromSource(
  device: OpenclDevice,
  name: string,
  source: string,
  context = device.context,
): Call {
  const args = [context, 1, array('pointer', [text(source)]), null];
  return device.call('clCreateProgramWithSource', args, { name, lane: 'builds' });
}

/** Empty options are passed as NULL. */
export function building(device: OpenclDevice, created: Call, source = '', options = ''): Program {
  const args = [created, ...onlyDevice(device), options ? text(options) : null, null, null];
  const build = device.call('clBuildProgram', args, { mayFail: true });
  return { created, build, handle: created.after(build), source, options };
}

export const program = (device: OpenclDevice, name: string, source: string, options = ''): Program =>
  building(device, fromSource(device, name, source), source, options);

/** The log's first error. Paths are left out, since those of temporary files differ between runs. */
async function firstError(program: Handle): Promise<string> {
  const answer = await program.ask('CL_PROGRAM_BUILD_LOG').catch(() => undefined);
  const log = answer?.succeeded ? answer.value : '';
  return (/.*(error|fatal).*/i.exec(log)?.[0] ?? log).replace(/\S*\/\S*/g, '...').trim();
}

/** Fails the check unless it was built. `claims` are the answers that promise it. */
export async function expectBuilt(device: OpenclDevice, one: Program, ...claims: Citable[]): Promise<Handle> {
  await expectStatus(one.created, 'CL_SUCCESS');
  if ((await one.build.result()).succeeded) return one.handle;
  const log = await firstError(one.handle.with(device));
  await expectStatus(one.build, 'CL_SUCCESS', `the log says ${show(log)}`, ...claims);
  return one.handle;
}

/** For a check that only needs the program. */
export const built = (device: OpenclDevice, one: Program): Promise<Handle> =>
  setUp(() => expectBuilt(device, one));

const TILE = `local volatile uint tile[${LOCAL_VARIABLE_BYTES / 4}]; tile[get_local_id(0)] = tile[get_group_id(0)];`;

/** A small program from three strings, whose lengths are given as 0, as less than the whole, and exactly. */
export const plain = once((device): Program => {
  const whole = 'kernel void plain(global int *out)';
  const size = `__attribute__((${sizeAttribute(device)}))`;
  const cut = ` { *out = ANSWER; }\nkernel ${size} void nothing(void) { ${TILE} }\n`;
  const measured = sourceOf(inLanguage('1.2'));
  const strings = array('pointer', [whole, `${cut}#error past the length\n`, measured].map(text));
  const args = [device.context, 3, strings, sizes(0, cut.length, measured.length)];
  const created = device.call('clCreateProgramWithSource', args, { name: 'plain', lane: 'builds' });
  const options = `-D ANSWER=42${device.has('opencl-1.2+') ? ' -cl-std=CL1.2' : ''}`;
  return building(device, created, whole + cut + measured, options);
});

/** Compiled and not linked, as OpenCL C 1.1. */
export function compiled(device: OpenclDevice): Program {
  const [source, options] = ['kernel void compiled(global int *out) { *out = 1; }\n', '-cl-std=CL1.1'];
  const created = fromSource(device, 'compiled', source);
  const args = [created, ...onlyDevice(device), text(options), 0, null, null, null, null];
  const build = device.call('clCompileProgram', args, { mayFail: true });
  return { created, build, handle: created.after(build), source, options };
}

export function linking(device: OpenclDevice, name: string, input: Handle, options = ''): Call {
  const args = [device.context, ...onlyDevice(device), text(options), 1, array('cl_program', [input])];
  return device.call('clLinkProgram', [...args, null, null], { name });
}

/** The compiled program, linked. One call both makes and builds it. */
export async function linked(device: OpenclDevice, name: string, options = ''): Promise<Program> {
  const created = linking(device, name, await built(device, compiled(device)), options);
  return { created, build: created, handle: created, source: '', options };
}

/** Whether a built program has a kernel, with the call that shows it. */
export async function lookUp(device: OpenclDevice, program: Handle, kernel: string): Promise<CallResult> {
  const call = device.call('clCreateKernel', [program, text(kernel)]);
  await setUp(() => expectStatus(call, ['CL_SUCCESS', 'CL_INVALID_KERNEL_NAME']));
  return call.result();
}

/** Of the kernels in a program's source, those that the preprocessor has left. */
export const kernelsIn = once(async (device, one: Program): Promise<string[]> => {
  const handle = await expectBuilt(device, one);
  const declared = one.source.match(/(?<=^kernel .*void )\w+/gm) ?? [];
  const found = await Promise.all(declared.map((name) => lookUp(device, handle, name)));
  return declared.filter((_, index) => found[index]?.succeeded);
});
