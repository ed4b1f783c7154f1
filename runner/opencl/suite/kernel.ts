/** A kernel from its source. */
import { placeOf } from '../../core/suite/place.ts';
import { show } from '../../core/suite/show.ts';
import { unresolved } from '../../core/suite/verdict.ts';
import type { OpenclSubject } from '../subject.ts';
import { array, text } from './arguments.ts';
import { fallbacksOf } from './fallbacks.ts';
import { Call, type Handle } from './handle.ts';

export function planKernel(
  subject: OpenclSubject,
  device: Handle & { context: Call },
  name: string,
  source: string,
  options: string,
): Call {
  if (!String(source).split(/\W/).includes(name))
    throw new TypeError("makeKernel() takes a kernel's name, and then a source that has that kernel");
  const written = new Error();
  const build = (mayFail: boolean): [Handle, Call] => {
    const args = [device.context, 1, array('pointer', [text(source)]), null];
    // A program is built once, so its name tells the options apart.
    const label = [mayFail ? 'failed' : 'program', 'of', name, ...(options.match(/\w+/g) ?? [])].join('-');
    const program = new Call(subject, 'clCreateProgramWithSource', args, { name: label });
    const built = new Call(subject, 'clBuildProgram', [program, 0, null, text(options), null, null], {
      mayFail,
    });
    return [program.after(built), built];
  };
  const [program, built] = build(false);
  // The source may be what is wrong, so the driver is not blamed. Nothing can follow a call that failed, and so the
  // log comes from a second build.
  fallbacksOf(subject.ledger).explanations.set(built.key, async () => {
    const [failed, attempt] = build(true);
    const [{ status }, log] = await Promise.all([
      attempt.result(),
      failed.with(device).ask('CL_PROGRAM_BUILD_LOG'),
    ]);
    const error = /.*error.*/i.exec(log.succeeded ? log.value : '')?.[0] ?? status.value;
    unresolved(`${placeOf(written)}: the kernel ${name} does not build: ${show(error)}`);
  });
  return new Call(subject, 'clCreateKernel', [program, text(name)], { name });
}
