/** A macro test reads the compiler's macros without a launch: a condition guards an empty kernel, which exists or not. */
import { catalogue, fail, type CallResult, type Citable, type OpenclDevice } from 'infocheck';

export interface MacroTest {
  condition: string;
  kernel: string;
}

export const LANGUAGE_VERSIONS = ['1.1', '1.2', '2.0', '3.0', '3.1'];

/** The extensions that change the OpenCL C language, and so must have a macro. */
export const languageExtensions = (): string[] =>
  catalogue.extensions.filter(({ macro }) => macro).map(({ name }) => name);

const MOST_OTHER_FEATURES = 100;

/** The listed features that the catalogue does not know. Only a plain identifier may reach a source. */
export function otherFeatures(device: OpenclDevice): string[] {
  const listed = device.reported('CL_DEVICE_OPENCL_C_FEATURES', []).value.map(({ name }) => name);
  return [...new Set(listed)]
    .filter((name) => /^(__opencl_c|cl)_\w+$/.test(name))
    .filter((name) => !catalogue.languageFeatures.includes(name) && !languageExtensions().includes(name))
    .slice(0, MOST_OTHER_FEATURES);
}

export const defined = (macro: string): MacroTest => ({
  condition: `defined(${macro})`,
  kernel: `defines_${macro}`,
});

/** Macros write version 1.2 as 120. */
function isVersion(macro: string, version: string): MacroTest {
  const value = Math.round(Number(version) * 100);
  return { condition: `${macro} == ${value}`, kernel: `has_${macro}_${value}` };
}

export const inLanguage = (version: string): MacroTest => isVersion('__OPENCL_C_VERSION__', version);

const EXACT_VERSIONS: Record<string, MacroTest> = Object.fromEntries(
  ['1.0', '1.1', '1.2', '2.0'].map((old) => [`opencl-${old}`, isVersion('__OPENCL_VERSION__', old)]),
);
const ABOVE_2_0: MacroTest = { condition: '__OPENCL_VERSION__ > 200', kernel: 'is_above_2_0' };

/** The test of `__OPENCL_VERSION__`, by the feature of the devices that must pass it. */
export const DEVICE_VERSIONS = { ...EXACT_VERSIONS, 'opencl-2.1+': ABOVE_2_0 };

export const sourceOf = ({ condition, kernel }: MacroTest): string =>
  `#if ${condition}\nkernel void ${kernel}(int unused) {}\n#endif\n`;

/** The source of all the macro tests. It is in the keys of saved reports, so keep its order. */
export function macroTests(device: OpenclDevice): string {
  const listed = [...languageExtensions(), ...catalogue.languageFeatures, ...otherFeatures(device)];
  const macros = [...listed, '__IMAGE_SUPPORT__', '__ENDIAN_LITTLE__', '__EMBEDDED_PROFILE__'];
  const versions = [...Object.values(EXACT_VERSIONS), ...LANGUAGE_VERSIONS.map(inLanguage), ABOVE_2_0];
  return [...macros.map(defined), ...versions].map(sourceOf).join('');
}

/** What the device says of a macro test. `because` reads like `CL_DEVICE_IMAGE_SUPPORT is true`. */
export type Claim = [holds: boolean, because: string, evidence: Citable];

/** The compiler must agree with the device. `found` is the attempt to make the test's kernel. */
export function expectAgreement(test: MacroTest, found: CallResult, [holds, because, evidence]: Claim): void {
  if (found.succeeded === holds) return;
  const expected = { oneOf: [holds ? 'CL_SUCCESS' : 'CL_INVALID_KERNEL_NAME'] };
  const citations = found.citations.map((citation) => ({ ...citation, expected }));
  fail(`${because}, but the compiler finds ${test.condition} ${!holds}`, { citations }, evidence);
}
