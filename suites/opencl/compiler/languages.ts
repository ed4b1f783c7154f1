// RUN: %{run} %s
import { ANY_ERROR, check, eachDevice, expectStatus, forEvery, unsupported } from 'infocheck';
import type { Citable, Fact } from 'infocheck';
import { compiled, expectBuilt, lookUp, plain, program, type Program } from '../program/support/programs.ts';
import { ownLanguage, programTesting } from '../program/support/shared.ts';
import { ANY_FUNCTION } from '../support/calls.ts';
import { releaseIn } from '../support/lists.ts';
import { expectAgreement, inLanguage, LANGUAGE_VERSIONS, sourceOf } from './support/macro-tests.ts';
import type { MacroTest } from './support/macro-tests.ts';

const ANY_KERNEL = 'kernel void any_kernel(void) {}\n';

eachDevice('opencl/compiler', (device) => {
  const common = { spec: 'opencl-c-version', when: 'opencl-1.1+ && compiler' };

  /** Before OpenCL 3.0 a device names its newest language, and has all the older ones. */
  function listing(version: string): [isListed: boolean, evidence: Fact<unknown>] {
    if (device.has('opencl-3.0+')) {
      const all = device.reported('CL_DEVICE_OPENCL_C_ALL_VERSIONS');
      if (all.value.some((entry) => entry.version.startsWith(`${version}.`))) return [true, all];
    }
    const named = device.reported('CL_DEVICE_OPENCL_C_VERSION');
    const newest = releaseIn(named.value);
    return [device.has('opencl-3.0+') ? version === newest : Number(version) <= Number(newest), named];
  }

  /** A program in this version of OpenCL C. To save a build, it is one that other checks use if possible. */
  async function programIn(version: string): Promise<Program> {
    if (version === ownLanguage(device)) return programTesting(device, inLanguage(version));
    if (version === '1.2' && device.has('opencl-1.2+')) return plain(device);
    if (version === '1.1' && device.has('opencl-1.2+')) return compiled(device);
    const source = ANY_KERNEL + sourceOf(inLanguage(version));
    return program(device, `in-${version}`, source, `-cl-std=CL${version}`);
  }

  async function expectLanguage(
    one: Program,
    test: MacroTest,
    language: string,
    evidence: Citable,
  ): Promise<void> {
    const found = await lookUp(device, await expectBuilt(device, one, evidence), test.kernel);
    expectAgreement(test, found, [true, `${language} is reported and was asked for`, evidence]);
  }

  for (const version of LANGUAGE_VERSIONS) {
    // OpenCL C 1.1 has no macro for its version.
    const hasMacro = version !== '1.1';
    const shown = hasMacro ? ', in which __OPENCL_C_VERSION__ is that version' : '';
    const rule = `Where OpenCL C ${version} is reported, -cl-std=CL${version} builds a program${shown}.`;
    const titles = { refused: `OpenCL C ${version} is reported, but -cl-std=CL${version} does not give it` };
    check(`language/${version}`, { ...common, rule, titles, covers: ['DEV-29'] }, async () => {
      const [isListed, evidence] = listing(version);
      if (!isListed) unsupported(`the device does not report OpenCL C ${version}`);
      if (!hasMacro) return expectBuilt(device, await programIn(version), evidence);
      return expectLanguage(await programIn(version), inLanguage(version), `OpenCL C ${version}`, evidence);
    });
  }

  check(
    'unadvertised/language',
    {
      ...common,
      rule: 'A build in a version of OpenCL C that is not reported should fail.',
      tries: [ANY_FUNCTION, 'a version of OpenCL C that the device does not report'],
      advisory: true,
    },
    () =>
      forEvery(LANGUAGE_VERSIONS, async (version) => {
        const [isListed, evidence] = listing(version);
        if (isListed) unsupported('every version is reported');
        await expectStatus((await programIn(version)).build, ANY_ERROR, evidence);
      }),
  );

  check(
    'language/CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT',
    {
      rule: '-cl-std=CLC++ builds a program in the reported version of C++ for OpenCL.',
      spec: 'CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT',
      when: 'cl_ext_cxx_for_opencl && compiler',
      covers: ['DEV-45'],
    },
    () => {
      const evidence = device.reported('CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT');
      const [major, minor] = evidence.value.split('.').map(Number);
      // A cl_version has ten bits for its major number, so it holds only a part of 2021.
      const condition = `__OPENCL_CPP_VERSION__ / 100 % 1024 == ${major} && __OPENCL_CPP_VERSION__ / 10 % 10 == ${minor}`;
      const test = { condition, kernel: 'is_as_reported' };
      const cxx = program(device, 'in-cxx', ANY_KERNEL + sourceOf(test), '-cl-std=CLC++');
      return expectLanguage(cxx, test, `C++ for OpenCL ${major}.${minor}`, evidence);
    },
  );

  check(
    'unadvertised/int64',
    {
      rule: 'An embedded device that does not list cles_khr_int64 should refuse to build a kernel with 64-bit integers.',
      spec: 'opencl-embedded-profile',
      when: 'opencl-1.1+ && embedded-profile && compiler && !cles_khr_int64',
      // A build does not prove that they work.
      advisory: true,
      covers: ['EXT-16'],
    },
    () => {
      const { build } = program(device, 'with-long', 'kernel void square(global long *n) { *n *= *n; }\n');
      const listed = device.reported('CL_DEVICE_EXTENSIONS');
      return expectStatus(build, ANY_ERROR, 'cles_khr_int64 is not listed', listed);
    },
  );
});
