// RUN: %{run} %s
import { about, array, check, eachDevice, expectStatus, forEvery, setUp, show, unsupported } from 'infocheck';
import type { Call, Fact, Rule } from 'infocheck';
import { ANY_FUNCTION } from '../support/calls.ts';
import { builtInKernel, builtInKernels, builtInProgram } from './support/built-in-kernels.ts';
import { building, built, compiled, expectBuilt, fromSource, linking, plain } from './support/programs.ts';
import { fromIl, spirvVersions } from './support/spirv.ts';

eachDevice('opencl/program', (device) => {
  const unbuilt = (): Call => fromSource(device, 'unbuilt', 'kernel void kept(void) {}\n');
  const onUnbuilt = (...expectation: Parameters<typeof expectStatus>): Promise<void> =>
    about('a program that was never built', () => expectStatus(...expectation));
  const ils = (): Fact => device.reported('CL_DEVICE_IL_VERSION');
  const builtIns = (): Fact => device.reported('CL_DEVICE_BUILT_IN_KERNELS');

  check(
    'claim/CL_DEVICE_IL_VERSION',
    {
      rule: 'A program can be made from a module of each listed SPIR-V version, and it builds.',
      spec: 'CL_DEVICE_IL_VERSION',
      when: 'spirv',
      tries: ['clCreateProgramWithIL', 'a version of SPIR-V that the device lists'],
    },
    () =>
      forEvery(spirvVersions(device), async (version) => {
        await expectStatus(fromIl(device, version), 'CL_SUCCESS', ils());
        if (device.has('compiler'))
          await expectBuilt(device, building(device, fromIl(device, version)), ils());
      }),
  );

  const withoutIl = (spec: string, errors = 'CL_INVALID_OPERATION'): Rule => ({
    rule: `On a device that takes no IL, ${spec} gives ${errors}.`,
    spec,
    when: 'opencl-3.0+ && !il-programs && !custom',
    tries: [spec, 'a call on a device without IL support'],
    covers: ['OPT-22'],
  });
  check('unadvertised/il', withoutIl('clCreateProgramWithIL'), () =>
    expectStatus(fromIl(device, '1.0'), 'CL_INVALID_OPERATION', ils()),
  );
  // Such a device can only offer a program that is not from IL, which is an error of its own.
  const errors = ['CL_INVALID_OPERATION', 'CL_INVALID_PROGRAM'];
  const specialization = withoutIl('clSetProgramSpecializationConstant', errors.join(' or '));
  check('unadvertised/specialization', specialization, () => {
    const args = [unbuilt(), 0, 4, array('cl_uint', [0])];
    const call = device.call('clSetProgramSpecializationConstant', args, { lane: 'unadvertised' });
    return onUnbuilt(call, errors, ils());
  });

  check(
    'unadvertised/release-callback',
    {
      rule: 'From OpenCL 3.0 no program has destructors, so clSetProgramReleaseCallback gives CL_INVALID_OPERATION.',
      spec: 'clSetProgramReleaseCallback',
      when: 'opencl-3.0+ && !custom',
      tries: ['clSetProgramReleaseCallback', 'a device without program destructors'],
      covers: ['OPT-28'],
    },
    () => {
      const call = device.call('clSetProgramReleaseCallback', [unbuilt(), null, null], { callback: [] });
      return onUnbuilt(call, 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_VERSION'));
    },
  );

  const builtIn = { spec: 'clCreateProgramWithBuiltInKernels', when: 'built-in-kernels' };
  check(
    'claim/CL_DEVICE_BUILT_IN_KERNELS',
    {
      ...builtIn,
      rule: 'A program can be made of each listed built-in kernel.',
      tries: [builtIn.spec, 'a kernel that the device lists'],
    },
    () =>
      forEvery(builtInKernels(device), (name) =>
        expectStatus(builtInProgram(device, name), 'CL_SUCCESS', `${show(name)} is listed`, builtIns()),
      ),
  );
  check(
    'built-in-kernel-objects',
    {
      ...builtIn,
      rule: 'A program of built-in kernels should give kernel objects without a build.',
      tries: ['clCreateKernel', 'a program of built-in kernels that was not built'],
      advisory: true,
    },
    () =>
      forEvery(builtInKernels(device), async (name) => {
        if (!(await setUp(() => builtInProgram(device, name).result())).succeeded)
          unsupported('needs the program');
        await expectStatus(builtInKernel(device, name), 'CL_SUCCESS');
      }),
  );
  check(
    'unadvertised/built-in-kernel',
    {
      ...builtIn,
      rule: 'An unlisted built-in kernel gives CL_INVALID_VALUE.',
      tries: [builtIn.spec, 'a kernel that the device does not list'],
      when: 'opencl-1.2+ && !custom',
    },
    () => expectStatus(builtInProgram(device, 'no.such.kernel'), 'CL_INVALID_VALUE', builtIns()),
  );

  check(
    'unadvertised/compiler',
    {
      rule: 'With no compiler, building or compiling a source gives CL_COMPILER_NOT_AVAILABLE.',
      spec: 'clBuildProgram',
      when: '!compiler && !custom',
      tries: [ANY_FUNCTION, 'a source on a device without a compiler'],
      covers: ['DEV-34'],
    },
    () =>
      forEvery(device.has('opencl-1.2+') ? [plain, compiled] : [plain], (one) =>
        expectStatus(
          one(device).build,
          'CL_COMPILER_NOT_AVAILABLE',
          device.reported('CL_DEVICE_COMPILER_AVAILABLE'),
        ),
      ),
  );
  check(
    'unadvertised/linker',
    {
      rule: 'With no linker, clLinkProgram gives CL_LINKER_NOT_AVAILABLE. With no compiler either, it may refuse its uncompiled input instead.',
      spec: 'clLinkProgram',
      tries: ['clLinkProgram', 'a device without a linker'],
      when: 'opencl-1.2+ && !linker && !custom',
      covers: ['DEV-34'],
    },
    async () => {
      const claim = device.reported('CL_DEVICE_LINKER_AVAILABLE');
      const input = device.has('compiler') ? await built(device, compiled(device)) : unbuilt();
      // With no compiler either there is no object to link, which is an error of its own.
      const others = device.has('compiler') ? [] : ['CL_INVALID_OPERATION', 'CL_INVALID_PROGRAM'];
      await expectStatus(linking(device, 'linked', input), ['CL_LINKER_NOT_AVAILABLE', ...others], claim);
    },
  );
});
