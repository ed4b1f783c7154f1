/** Each build is costly, so most checks share one large program. Where it does not build, its parts are built alone. */
import { text, unsupported, type Call, type OpenclDevice } from 'infocheck';
import { macroTests, sourceOf, type MacroTest } from '../../compiler/support/macro-tests.ts';
import { signatures, TYPES } from '../../kernel/support/signatures.ts';
import { kernelSources, prelude } from '../../kernel/support/sources.ts';
import { succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { built, expectBuilt, lookUp, plain, program, type Program } from './programs.ts';

/** The newest version of OpenCL C that a device of its version must have. */
export const ownLanguage = (device: OpenclDevice): string | undefined =>
  ['3.0', '2.0', '1.2', '1.1'].find((version) => device.has(`opencl-${version}+`));

function optionsOf(device: OpenclDevice, { argumentInfo = false } = {}): string {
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

/** A built program with this kernel. A compiler that builds other programs is to blame if it cannot build this one. */
export async function programWith(device: OpenclDevice, kernel: string): Promise<Program> {
  if (kernel === 'plain' || kernel === 'nothing')
    return built(device, plain(device)).then(() => plain(device));
  if (await succeeds(sharedProgram(device).build)) return sharedProgram(device);
  const plainTypes = Object.entries(signatures(device)).flatMap(([name, [guard]]) =>
    guard === '1' ? name : [],
  );
  if (plainTypes.includes(kernel)) {
    const sources = TYPES + plainTypes.map((name) => kernelSources(device)[name]).join('');
    const together = program(device, 'signatures', sources, optionsOf(device, { argumentInfo: true }));
    if (await succeeds(together.build)) return together;
  }
  const source = prelude(device) + TYPES + kernelSources(device)[kernel];
  const options = optionsOf(device, { argumentInfo: kernel in signatures(device) });
  const alone = program(device, `program-of-${kernel}`, source, options);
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

/** A kernel that exists only where the compiler has its types. */
export async function optionalKernel(device: OpenclDevice, kernel: string): Promise<Call> {
  const [guard] = signatures(device)[kernel] ?? [];
  if (
    guard === '0' ||
    (guard !== '1' && !(await lookUp(device, (await programWith(device, kernel)).handle, kernel)).succeeded)
  )
    unsupported('the compiler lacks this type');
  return kernelOf(device, kernel);
}
