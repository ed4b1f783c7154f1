// RUN: %{run} %s
import { array, check, eachDevice, text, type Handle, type Rule } from 'infocheck';
import { built, compiled, fromSource, onlyDevice, plain } from '../program/support/programs.ts';
import { expectAnswersInCallback, inCallback, itself } from './support/queries.ts';
import type { CallbackPlan, Questions } from './support/queries.ts';

/** A build may go on after its call has returned. */
const seconds = 20;

eachDevice('opencl/callback', (device) => {
  const ruled = (call: string, when: string): Rule => ({
    ...inCallback(call, 'the callback of a build'),
    rule: `In the callback of ${call}, the program answers as it does afterwards, with its new status and log.`,
    when,
    // Earlier versions do not say that the callback sees what the build has changed.
    mustSince: 'opencl-3.0',
  });
  const ofBuild = (program: Handle): Handle => program.with(device);
  const expectAnswers = (
    plan: Pick<CallbackPlan, 'give' | 'object' | 'seconds'>,
    ...more: Questions[]
  ): Promise<unknown> => {
    const questions: Questions[] = [
      [ofBuild, 'CL_PROGRAM_BUILD_STATUS', 'CL_PROGRAM_BUILD_LOG', 'CL_PROGRAM_BUILD_OPTIONS'],
      [itself, 'CL_PROGRAM_CONTEXT', 'CL_PROGRAM_DEVICES', 'CL_PROGRAM_REFERENCE_COUNT'],
      ...(device.has('opencl-1.2+')
        ? [[ofBuild, 'CL_PROGRAM_BINARY_TYPE'] satisfies Questions, ...more]
        : []),
    ];
    return expectAnswersInCallback(device, { ...plan, questions });
  };

  // It repeats a build that other checks need, so that a driver's cache can serve it.
  check('build', ruled('clBuildProgram', 'compiler'), async () => {
    const { source, options } = plain(device);
    await built(device, plain(device));
    const object = fromSource(device, 'built-with-callback', source);
    const args = [object, ...onlyDevice(device), text(options), null, null];
    const give: CallbackPlan['give'] = (settings) => device.call('clBuildProgram', args, settings);
    return expectAnswers({ object, give, seconds }, [
      itself,
      'CL_PROGRAM_NUM_KERNELS',
      'CL_PROGRAM_KERNEL_NAMES',
      'CL_PROGRAM_BINARY_SIZES',
    ]);
  });

  // This one fails, which is quick, and must be reported to the callback all the same.
  check('compile', ruled('clCompileProgram', 'compiler && opencl-1.2+'), () => {
    const object = fromSource(device, 'failed-with-callback', '#error on purpose\n');
    const args = [object, ...onlyDevice(device), null, 0, null, null, null, null];
    return expectAnswers({
      object,
      give: (settings) => device.call('clCompileProgram', args, { ...settings, mayFail: true }),
    });
  });

  check('link', ruled('clLinkProgram', 'compiler && linker && opencl-1.2+'), async () => {
    const inputs = [1, array('cl_program', [await built(device, compiled(device))])];
    const args = [device.context, ...onlyDevice(device), text('-create-library'), ...inputs, null, null];
    return expectAnswers(
      {
        seconds,
        give: (settings) => device.call('clLinkProgram', args, { name: 'linked-with-callback', ...settings }),
      },
      [itself, 'CL_PROGRAM_BINARY_SIZES'],
    );
  });
});
