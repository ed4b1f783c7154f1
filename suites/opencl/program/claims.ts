// RUN: %{run} %s
import { array, check, eachDevice, expect, forEvery, text, unsupported } from 'infocheck';
import type { Call, Citable } from 'infocheck';
import { isFullSize } from '../support/memory-claims.ts';
import { builtInKernel, builtInKernels, builtInProgram } from '../support/built-in-kernels.ts';
import {
  building,
  built,
  compiled,
  fromSource,
  linking,
  plain,
  setUp,
  succeeds,
} from '../support/programs.ts';
import { fromIl, spirvVersions } from '../support/il-programs.ts';

async function gives(call: Call, status: string, claim: Citable): Promise<void> {
  expect((await call.result()).status)
    .given(claim)
    .to.equal(status);
}

eachDevice('opencl/program', (device) => {
  const idle = (): Call => fromSource(device, 'kept', 'kernel void kept(void) {}\n');

  check(
    'claim/CL_DEVICE_IL_VERSION',
    {
      rule: 'A module of each listed SPIR-V version is accepted.',
      spec: 'CL_DEVICE_IL_VERSION',
      when: 'spirv',
    },
    () =>
      forEvery(spirvVersions(device), async (version) => {
        const [created, claim] = [fromIl(device, version), device.reported('CL_DEVICE_IL_VERSION')];
        await gives(created, 'CL_SUCCESS', claim);
        if (isFullSize() && device.has('compiler'))
          await gives(building(device, created, '', '').build, 'CL_SUCCESS', claim);
      }),
  );

  const withoutIl = { when: 'opencl-3.0+ && !il-programs', advisory: 'custom', covers: ['OPT-22'] };
  check(
    'unadvertised/il',
    {
      ...withoutIl,
      rule: 'With no IL, clCreateProgramWithIL gives CL_INVALID_OPERATION.',
      spec: 'clCreateProgramWithIL',
    },
    () => gives(fromIl(device, '1.0'), 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_IL_VERSION')),
  );
  check(
    'unadvertised/specialization',
    {
      ...withoutIl,
      rule: 'With no IL, clSetProgramSpecializationConstant gives CL_INVALID_OPERATION.',
      spec: 'clSetProgramSpecializationConstant',
    },
    async () => {
      const call = device.call('clSetProgramSpecializationConstant', [idle(), 0, 4, array('cl_uint', [0])], {
        lane: 'unadvertised',
      });
      // Such a device can only offer a program that is not from IL, which is an error of its own.
      expect((await call.result()).status)
        .given(device.reported('CL_DEVICE_IL_VERSION'))
        .to.be.oneOf(['CL_INVALID_OPERATION', 'CL_INVALID_PROGRAM']);
    },
  );

  check(
    'unadvertised/release-callback',
    {
      rule: 'From OpenCL 3.0 no program has destructors, so clSetProgramReleaseCallback gives CL_INVALID_OPERATION.',
      spec: 'clSetProgramReleaseCallback',
      when: 'opencl-3.0+',
      advisory: 'custom',
      covers: ['OPT-28'],
    },
    // The program is never released, so what stands in for the callback is never called.
    () =>
      gives(
        device.call('clSetProgramReleaseCallback', [idle(), text('callback'), null]),
        'CL_INVALID_OPERATION',
        device.reported('CL_DEVICE_VERSION'),
      ),
  );

  const builtIn = { spec: 'clCreateProgramWithBuiltInKernels', when: 'built-in-kernels' };
  check(
    'claim/CL_DEVICE_BUILT_IN_KERNELS',
    { ...builtIn, rule: 'A program can be made of each listed built-in kernel.' },
    () =>
      forEvery(builtInKernels(device), (name) =>
        gives(builtInProgram(device, name), 'CL_SUCCESS', device.reported('CL_DEVICE_BUILT_IN_KERNELS')),
      ),
  );
  check(
    'built-in-kernel-objects',
    {
      ...builtIn,
      rule: 'A kernel object should come of such a program, which needs no build.',
      advisory: true,
    },
    () =>
      forEvery(builtInKernels(device), async (name) => {
        if (!(await setUp(() => builtInProgram(device, name).result())).succeeded)
          unsupported('needs the program');
        await succeeds(builtInKernel(device, name));
      }),
  );
  check(
    'unadvertised/built-in-kernel',
    {
      ...builtIn,
      rule: 'A built-in kernel that is not listed is refused with CL_INVALID_VALUE.',
      when: 'opencl-1.2+',
      advisory: 'custom',
    },
    () =>
      gives(
        builtInProgram(device, 'no.such.kernel'),
        'CL_INVALID_VALUE',
        device.reported('CL_DEVICE_BUILT_IN_KERNELS'),
      ),
  );

  check(
    'unadvertised/compiler',
    {
      rule: 'With no compiler, building or compiling a source gives CL_COMPILER_NOT_AVAILABLE.',
      spec: 'clBuildProgram',
      when: '!compiler',
      advisory: 'custom',
      covers: ['DEV-34'],
    },
    () =>
      forEvery(device.has('opencl-1.2+') ? [plain, compiled] : [plain], (program) =>
        gives(
          program(device).build,
          'CL_COMPILER_NOT_AVAILABLE',
          device.reported('CL_DEVICE_COMPILER_AVAILABLE'),
        ),
      ),
  );
  check(
    'unadvertised/linker',
    {
      rule: 'With no linker, clLinkProgram gives CL_LINKER_NOT_AVAILABLE.',
      spec: 'clLinkProgram',
      when: 'opencl-1.2+ && !linker',
      advisory: 'custom',
      covers: ['DEV-34'],
    },
    async () => {
      const claim = device.reported('CL_DEVICE_LINKER_AVAILABLE');
      if (device.has('compiler'))
        return gives(
          linking(device, 'linked', await built(device, compiled(device)), ''),
          'CL_LINKER_NOT_AVAILABLE',
          claim,
        );
      // With no compiler either there is no object to link, which is an error of its own.
      expect((await linking(device, 'linked', idle(), '').result()).status)
        .given(claim)
        .to.be.oneOf(['CL_LINKER_NOT_AVAILABLE', 'CL_INVALID_OPERATION', 'CL_INVALID_PROGRAM']);
    },
  );
});
