/** Each build is costly, so most checks share one large program. Where it does not build, its parts are built alone. */
import { text, unsupported, type Call, type OpenclDevice } from 'infocheck';
import { macroTests, sourceOf, type MacroTest } from '../../compiler/support/macro-tests.ts';
import { ALWAYS, NEVER, signatures, TYPES } from '../../kernel/support/signatures.ts';
import { kernelSources, prelude } from '../../kernel/support/sources.ts';
import { succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { built, expectBuilt, lookUp, plain, program, type Program } from './programs.ts';

/** The newest version of OpenCL C that a device of its version must have. */
export const ownLanguage = (device: OpenclDevice): string | undefined =>
  ['3.0', '2.0', '1.2', '1.1'].find((version) => device.has(`opencl-${version}+`));

export function optionsOf(device: OpenclDevice, { argumentInfo = false } = {}): string {
  const language = ownLanguage(device);
  const option = language ? `-cl-std=CL${language}` : '';
  return argumentInfo && device.has('opencl-1.2+') ? `${option} -cl-kernel-arg-info` : option;
}

/**
 * Has every kernel and every macro test. Never ask for its binary: that compiles them all.
 * Its name and its source are in the keys of saved reports, so add nothing to it lightly.
 */
export const sharedProgram = once((device): Program => {
  const source = prelude(device) + TYPES + Object.values(kernelSources(device)).join('') + macroTests(device);
  return program(device, 'showcase', source, optionsOf(device, { argumentInfo: true }));
});

/** The smallest program that is needed to have a macro test. It may not have built. */
export async function programTesting(device: OpenclDevice, test: MacroTest): Promise<Program> {
  if (await succeeds(sharedProgram(device).build)) return sharedProgram(device);
  const all = program(device, 'macro-tests', macroTests(device), optionsOf(device));
  return (await succeeds(all.build)) ? all : program(device, test.kernel, sourceOf(test), optionsOf(device));
}

/** A built program with this kernel. The check fails if the compiler can build other programs and not this kernel. */
export async function programWith(device: OpenclDevice, kernel: string): Promise<Program> {
  if (kernel === 'plain' || kernel === 'nothing') {
    await built(device, plain(device));
    return plain(device);
  }
  if (await succeeds(sharedProgram(device).build)) return sharedProgram(device);
  // The preprocessor may leave the kernel out, and some compilers refuse a program without any.
  const source = `${prelude(device)}${TYPES}${kernelSources(device)[kernel]}kernel void spare(int unused) {}\n`;
  const options = optionsOf(device, { argumentInfo: true });
  const alone = program(device, `program-of-${kernel}`, source, options);
  // A compiler that cannot even build the plain program leaves this check UNRESOLVED.
  if (!(await succeeds(alone.build))) await built(device, plain(device));
  await expectBuilt(device, alone);
  return alone;
}

/** A kernel object of its own for each `name`, so that no two checks share arguments. */
export async function kernelOf(
  device: OpenclDevice,
  kernel: string,
  name = kernel,
  from?: Program,
): Promise<Call> {
  const handle = from ? await expectBuilt(device, from) : (await programWith(device, kernel)).handle;
  return device.call('clCreateKernel', [handle, text(kernel)], { name });
}

/** Some kernels exist only where the compiler has their types. */
export async function needsTypesOf(device: OpenclDevice, kernel: string): Promise<void> {
  const [guard = ALWAYS] = signatures(device)[kernel] ?? [];
  const isFound = async (): Promise<boolean> =>
    (await lookUp(device, (await programWith(device, kernel)).handle, kernel)).succeeded;
  if (guard === NEVER || (guard !== ALWAYS && !(await isFound())))
    unsupported('the compiler lacks this type');
}
