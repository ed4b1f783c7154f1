// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, unsupported } from 'infocheck';
import type { Fact, OpenclDevice } from 'infocheck';
import { expectAgreement, lookUp, sourceOf, type Witness } from '../support/macros.ts';
import {
  compiled,
  expectBuilt,
  LANGUAGE_VERSIONS,
  languageWitness,
  needsFullSize,
  plain,
} from '../support/programs.ts';
import { program, setUp, showcase, showcaseLanguage, type Program } from '../support/programs.ts';

const ANY_KERNEL = 'kernel void any_kernel(void) {}\n';

/** Before OpenCL 3.0 a device names its newest language, and has all the older ones. */
function listing(device: OpenclDevice, version: string): [isListed: boolean, evidence: Fact<unknown>] {
  if (device.has('opencl-3.0+')) {
    const all = device.reported('CL_DEVICE_OPENCL_C_ALL_VERSIONS');
    if (all.value.some((entry) => entry.version.startsWith(`${version}.`))) return [true, all];
  }
  const named = device.reported('CL_DEVICE_OPENCL_C_VERSION');
  const newest =
    /\d\.\d/.exec(named.value)?.[0] ?? unsupported('needs a version in CL_DEVICE_OPENCL_C_VERSION');
  return [device.has('opencl-3.0+') ? version === newest : version <= newest, named];
}

/** One of the shared programs, where one is in that language. */
function programIn(device: OpenclDevice, version: string): Program {
  if (version === showcaseLanguage(device)) return showcase(device);
  if (version === '1.2' && device.has('opencl-1.2+')) return plain(device);
  if (version === '1.1' && device.has('opencl-1.2+')) return compiled(device);
  return program(
    device,
    `in-${version}`,
    ANY_KERNEL + sourceOf(languageWitness(version)),
    `-cl-std=CL${version}`,
  );
}

eachDevice('opencl/compiler', (device) => {
  const speaks = async (
    one: Program,
    witness: Witness | undefined,
    because: string,
    evidence: Fact<unknown>,
  ): Promise<void> => {
    const handle = await expectBuilt(device, one, evidence);
    if (!witness) return;
    const found = await setUp(() => lookUp(device, handle, witness.kernel));
    expectAgreement(witness, found, { holds: true, because: `${because} and was asked for`, evidence });
  };

  for (const version of LANGUAGE_VERSIONS) {
    const common = { spec: 'opencl-c-version', when: 'opencl-1.1+ && compiler' };
    check(
      `language/${version}`,
      {
        ...common,
        rule: `Where OpenCL C ${version} is reported, -cl-std=CL${version} builds a program. From 1.2, __OPENCL_C_VERSION__ shows it.`,
        covers: ['DEV-29'],
      },
      () => {
        const [isListed, evidence] = listing(device, version);
        if (!isListed) unsupported(`the device does not report OpenCL C ${version}`);
        const witness = version === '1.1' ? undefined : languageWitness(version);
        return speaks(programIn(device, version), witness, `OpenCL C ${version} is reported`, evidence);
      },
    );
  }

  check(
    'unadvertised/language',
    {
      rule: 'A build in a version of OpenCL C that is not reported should fail.',
      spec: 'opencl-c-version',
      when: 'opencl-1.1+ && compiler',
      advisory: true,
    },
    () => {
      needsFullSize('a build in each other language');
      return forEvery(LANGUAGE_VERSIONS, async (version) => {
        const [isListed, evidence] = listing(device, version);
        if (isListed) unsupported('every version is reported');
        expect((await programIn(device, version).build.result()).status)
          .given(evidence)
          .not.to.equal('CL_SUCCESS');
      });
    },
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
      const witness = { condition, kernel: 'is_as_reported' };
      const cxx = program(device, 'in-cxx', ANY_KERNEL + sourceOf(witness), '-cl-std=CLC++');
      return speaks(cxx, witness, `C++ for OpenCL ${major}.${minor} is reported`, evidence);
    },
  );

  check(
    'unadvertised/int64',
    {
      rule: 'An embedded device whose compiler takes 64-bit integers lists cles_khr_int64. A build does not prove that they work.',
      spec: 'opencl-embedded-profile',
      when: 'opencl-1.1+ && embedded-profile && compiler && !cles_khr_int64',
      advisory: true,
      covers: ['EXT-16'],
    },
    async () => {
      const { build } = program(device, 'with-long', 'kernel void square(global long *n) { *n *= *n; }\n');
      expect((await build.result()).status, 'cles_khr_int64 is not listed')
        .given(device.reported('CL_DEVICE_EXTENSIONS'))
        .not.to.equal('CL_SUCCESS');
    },
  );
});
