// RUN: %{run} %s
import { advise, catalogue, check, eachDevice, forEvery, show, unsupported } from 'infocheck';
import type { QueryName, Rule } from 'infocheck';
import { extensionsWith } from '../device/support/extensions.ts';
import { featureHolds } from '../device/support/implications.ts';
import { COUNTERPARTS } from '../device/support/language-features.ts';
import { built, lookUp } from '../program/support/programs.ts';
import { programTesting } from '../program/support/shared.ts';
import { defined, DEVICE_VERSIONS, expectAgreement, languageExtensions } from './support/macro-tests.ts';
import { otherFeatures } from './support/macro-tests.ts';
import type { Claim, MacroTest } from './support/macro-tests.ts';

const ENDIAN = 'CL_DEVICE_ENDIAN_LITTLE';
const PREDEFINED = { spec: 'OpenCL_C.html#preprocessor-directives-and-macros', when: 'compiler' };
const titles = {
  accepted: 'The compiler defines macros of extensions or features that the device does not list',
  refused: 'The compiler lacks macros of extensions or features that the device lists',
};
const FEATURES = { spec: 'OpenCL_C.html#features', when: 'opencl-3.0+ && compiler', titles };
const EXTENSIONS = {
  spec: 'OpenCL_C.html#preprocessor-directives-for-optional-extensions',
  when: 'compiler',
  titles,
  covers: ['EXT-06'],
};

const contradicting = (macro: string, query: string): Rule['titles'] => {
  const title = `The compiler's ${macro} contradicts ${query}`;
  return { accepted: title, refused: title };
};

const WITH_FEATURE: typeof COUNTERPARTS = {
  ...COUNTERPARTS,
  __opencl_c_ext_image_unsigned_10x6_12x4_14x2: ['cl_ext_image_unsigned_10x6_12x4_14x2', 'FEAT-28'],
};

const PREDEFINED_MACROS: [macro: string, feature: string, Partial<Rule>][] = [
  ['__ENDIAN_LITTLE__', ENDIAN, { covers: ['DEV-43'] }],
  ['__IMAGE_SUPPORT__', 'images', { covers: ['DEV-44'] }],
  // The unified specification no longer names this macro.
  ['__EMBEDDED_PROFILE__', 'embedded-profile', { spec: 'opencl-embedded-profile', advisory: 'opencl-2.1+' }],
];

/** The query that says whether a feature holds. In place of a feature, a row may name a cl_bool query itself. */
const queryBehind = (feature: string): QueryName =>
  (catalogue.queriesBehind(feature)[0] ?? feature) as QueryName;

eachDevice('opencl/compiler', (device) => {
  function claimOf(feature: string): Claim {
    const query = queryBehind(feature);
    if (device.has(catalogue.query(query).when) === false)
      return [
        false,
        `the device lacks the extension that has ${query}`,
        device.reported('CL_DEVICE_EXTENSIONS'),
      ];
    const evidence = device.reported(query);
    const holds = feature === query ? evidence.value === true : featureHolds(device, feature);
    const isListed = /^(cl_|__opencl_c_)/.test(feature);
    const says = isListed ? `${holds ? 'has' : 'lacks'} ${feature}` : `is ${show(evidence.value)}`;
    const mended = holds ? { excludes: [feature] } : { includes: [feature] };
    return [holds, `${query} ${says}`, isListed ? evidence.expecting(mended) : evidence];
  }
  async function expectMacro(test: MacroTest, claim: Claim): Promise<void> {
    // The version decides the language.
    featureHolds(device, 'opencl-1.1+');
    const handle = await built(device, await programTesting(device, test));
    expectAgreement(test, await lookUp(device, handle, test.kernel), claim);
  }

  const withOwnResult = extensionsWith(device, 'macro').filter(
    ({ name }) => name.startsWith('cl_khr_') || device.has(name) !== false,
  );
  for (const { name, macroAdvisory } of withOwnResult) {
    const rule = `The compiler defines ${name} exactly when the device lists that extension.`;
    check(`macro/${name}`, { ...EXTENSIONS, rule, advisory: macroAdvisory }, () =>
      expectMacro(defined(name), claimOf(name)),
    );
  }

  // The CTS holds only Khronos's names to this, and one compiler often serves several vendors' devices.
  const unlisted = "The compiler defines no macro of a vendor's extension that the device does not list.";
  check('macro/unlisted-extensions', { ...EXTENSIONS, rule: unlisted, advisory: true }, () =>
    forEvery(
      languageExtensions().filter((name) => !name.startsWith('cl_khr_') && device.has(name) === false),
      (name) => expectMacro(defined(name), claimOf(name)),
    ),
  );

  for (const macro of catalogue.languageFeatures) {
    const [feature, requirements, disputed = 'false'] = WITH_FEATURE[macro] ?? [];
    const rule = feature
      ? `The compiler defines ${macro} exactly when CL_DEVICE_OPENCL_C_FEATURES lists it, and the macro agrees with ${queryBehind(feature)}.`
      : `The compiler defines ${macro} if CL_DEVICE_OPENCL_C_FEATURES lists it, and should not otherwise.`;
    const covers = ['FEAT-19', ...(requirements?.split(' ') ?? [])];
    const advisory = feature ? undefined : `!${macro}`;
    check(`macro/${macro}`, { ...FEATURES, rule, advisory, covers }, () =>
      forEvery(feature ? [macro, feature] : [macro], (one) =>
        advise(
          () => expectMacro(defined(macro), claimOf(one)),
          one === feature && device.has(disputed) === true,
        ),
      ),
    );
  }

  const rule =
    "The compiler defines the macro of each vendor's feature that CL_DEVICE_OPENCL_C_FEATURES lists.";
  check('macro/other-features', { ...FEATURES, rule, covers: ['FEAT-19'] }, () => {
    const listed = device.reported('CL_DEVICE_OPENCL_C_FEATURES');
    return forEvery(otherFeatures(device), (name) =>
      expectMacro(defined(name), [true, `CL_DEVICE_OPENCL_C_FEATURES has ${name}`, listed]),
    );
  });

  for (const [macro, feature, more] of PREDEFINED_MACROS) {
    const rule = `The compiler defines ${macro} exactly when ${queryBehind(feature)} says so.`;
    check(
      `macro/${macro}`,
      { ...PREDEFINED, rule, titles: contradicting(macro, queryBehind(feature)), ...more },
      () => expectMacro(defined(macro), claimOf(feature)),
    );
  }

  check(
    'macro/__OPENCL_VERSION__',
    {
      ...PREDEFINED,
      rule: "__OPENCL_VERSION__ gives the device's version, such as 120 for OpenCL 1.2. From OpenCL 2.1, any number above 200 will do.",
      titles: contradicting('__OPENCL_VERSION__', 'CL_DEVICE_VERSION'),
    },
    () => {
      const due = Object.entries(DEVICE_VERSIONS).find(([version]) => featureHolds(device, version));
      const [version, test] = due ?? unsupported('needs a known version');
      return expectMacro(test, claimOf(version));
    },
  );
});
