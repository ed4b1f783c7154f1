/** The handful of programs that all checks share. Calls that are alike are made once, whichever file asks. */
import { array, expect, languageFeatures, show, text, unresolved, unsupported } from 'infocheck';
import type { Call, Citable, Handle, Input, OpenclDevice } from 'infocheck';
import { ABOVE_OPENCL_2_0, asMacroValue, defined, equals, LANGUAGE_EXTENSIONS } from './macros.ts';
import { otherFeatures, sourceOf, type Witness } from './macros.ts';
import { isFullSize } from './memory-claims.ts';
import { showcaseKernels } from './showcase-source.ts';

export interface Program {
  created: Call;
  /** The call that builds or compiles it. */
  build: Call;
  /** The program once that call has returned. */
  handle: Handle;
  source: string;
  options: string;
}

export const LANGUAGE_VERSIONS = ['1.1', '1.2', '2.0', '3.0', '3.1'];
export const PLAIN_KERNEL = 'plain';
export const FAILURE_TEXT = 'this_build_must_fail';

export function needsFullSize(what: string): void {
  if (!isFullSize()) unsupported(`${what} needs --param full-size=true`);
}

/** A fault in something that a check only builds on is another check's finding. */
export async function setUp<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { status, message } = error as Error & { status?: string };
    if (!['FAIL', 'CRASH', 'TIMEOUT'].includes(status ?? '')) throw error;
    return unresolved(`could not be set up: ${message}`);
  }
}

export async function succeeds(call: Call): Promise<void> {
  expect((await call.result()).status).to.equal('CL_SUCCESS');
}

export const deviceList = (device: Handle): Input[] => [1, array('cl_device_id', [device])];

export function fromSource(
  device: OpenclDevice,
  name: string,
  source: string,
  context = device.context,
): Call {
  return device.call('clCreateProgramWithSource', [context, 1, array('pointer', [text(source)]), null], {
    name,
    lane: 'builds',
  });
}

/** Empty options are passed as NULL. */
export function building(device: OpenclDevice, created: Call, source: string, options: string): Program {
  const args = [created, ...deviceList(device), options ? text(options) : null, null, null];
  const build = device.call('clBuildProgram', args, { mayFail: true });
  return { created, build, handle: created.after(build), source, options };
}

export function program(device: OpenclDevice, name: string, source: string, options = ''): Program {
  return building(device, fromSource(device, name, source), source, options);
}

/** The log's first error. Paths are left out, since those of temporary files differ between runs. */
async function firstError(device: OpenclDevice, program: Handle): Promise<string> {
  const answer = await program
    .with(device)
    .ask('CL_PROGRAM_BUILD_LOG')
    .catch(() => undefined);
  const log = answer?.succeeded ? answer.value : '';
  return (/.*(error|fatal).*/i.exec(log)?.[0] ?? log).replace(/\S*\/\S*/g, '...').trim();
}

/** Fails the case unless it was built. */
export async function expectBuilt(
  device: OpenclDevice,
  { created, build, handle }: Program,
  ...claims: Citable[]
): Promise<Handle> {
  await succeeds(created);
  const { succeeded, status } = await build.result();
  if (!succeeded)
    expect(status, `the log says ${show(await firstError(device, handle))}`)
      .given(...claims)
      .to.equal('CL_SUCCESS');
  return handle;
}

export const built = (device: OpenclDevice, one: Program): Promise<Handle> =>
  setUp(() => expectBuilt(device, one));

/** The newest of these language versions that a device of its version must have. */
function requiredLanguage(device: OpenclDevice, newestFirst: string[]): string | undefined {
  return newestFirst.find((version) => device.has(`opencl-${version}+`));
}

export const showcaseLanguage = (device: OpenclDevice): string | undefined =>
  requiredLanguage(device, ['3.0', '2.0', '1.2', '1.1']);

export const languageWitness = (version: string): Witness =>
  equals('__OPENCL_C_VERSION__', asMacroValue(version));

/** Sources do not depend on a value that the device fails to give. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** The work-group size that the kernel `sized` demands. */
export function requiredSize(device: OpenclDevice): number[] {
  const fits = (): boolean =>
    device.number('CL_DEVICE_MAX_WORK_GROUP_SIZE') >= 24 &&
    device.reported('CL_DEVICE_MAX_WORK_ITEM_SIZES').value.every((most) => Number(most) >= 4);
  return orElse(fits, false) ? [4, 3, 2] : [1, 1, 1];
}

function makeShowcase(device: OpenclDevice): Program {
  const language = showcaseLanguage(device);
  const macros = [...LANGUAGE_EXTENSIONS, ...languageFeatures, ...orElse(() => otherFeatures(device), [])];
  const witnesses = [
    ...[...macros, '__IMAGE_SUPPORT__', '__ENDIAN_LITTLE__', '__EMBEDDED_PROFILE__'].map(defined),
    ...[100, 110, 120, 200].map((value) => equals('__OPENCL_VERSION__', value)),
    ...LANGUAGE_VERSIONS.map(languageWitness),
    ABOVE_OPENCL_2_0,
  ];
  const source = showcaseKernels(requiredSize(device)) + witnesses.map(sourceOf).join('');
  const options = [language && `-cl-std=CL${language}`, device.has('opencl-1.2+') && '-cl-kernel-arg-info'];
  return program(device, 'showcase', source, options.filter(Boolean).join(' '));
}

const showcases = new WeakMap<OpenclDevice, Program>();

/** Has every kind of kernel, and a witness of every macro. Never ask for its binary: that compiles them all. */
export function showcase(device: OpenclDevice): Program {
  if (!showcases.has(device)) showcases.set(device, makeShowcase(device));
  return showcases.get(device) as Program;
}

/** A small program from three strings: one that ends at its NUL, one cut short by its length, and one with both. */
export function plain(device: OpenclDevice): Program {
  const parts = [
    `kernel void ${PLAIN_KERNEL}(global int *out)`,
    ' { *out = ANSWER; }\nkernel void nothing(void) {}\n',
    sourceOf(languageWitness('1.2')),
  ];
  const [whole, cut, measured] = parts as [string, string, string];
  const strings = array('pointer', [whole, `${cut}#error past the length\n`, measured].map(text));
  const lengths = array('size_t', [0, cut.length, measured.length]);
  const created = device.call('clCreateProgramWithSource', [device.context, 3, strings, lengths], {
    name: 'plain',
    lane: 'builds',
  });
  return building(
    device,
    created,
    parts.join(''),
    `-D ANSWER=42${device.has('opencl-1.2+') ? ' -cl-std=CL1.2' : ''}`,
  );
}

/** It stops in the preprocessor, which is the quickest way to fail. */
export const failing = (device: OpenclDevice): Program =>
  program(device, 'failing', `#error ${FAILURE_TEXT}\n`, '-D UNUSED');

/** Compiled and not linked, as OpenCL C 1.1. */
export function compiled(device: OpenclDevice): Program {
  const [source, options] = ['kernel void compiled(global int *out) { *out = 1; }\n', '-cl-std=CL1.1'];
  const created = fromSource(device, 'compiled', source);
  const args = [created, ...deviceList(device), text(options), 0, null, null, null, null];
  const build = device.call('clCompileProgram', args, { mayFail: true });
  return { created, build, handle: created.after(build), source, options };
}

export function linking(device: OpenclDevice, name: string, input: Handle, options: string): Call {
  const args = [
    device.context,
    ...deviceList(device),
    text(options),
    1,
    array('cl_program', [input]),
    null,
    null,
  ];
  return device.call('clLinkProgram', args, { name });
}

/** A kernel object of its own for each `name`, so that no two checks share arguments. */
export async function kernelOf(
  device: OpenclDevice,
  from: Program,
  kernel: string,
  name = kernel,
): Promise<Call> {
  return device.call('clCreateKernel', [await built(device, from), text(kernel)], { name });
}
