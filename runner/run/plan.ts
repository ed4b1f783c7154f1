/** What a test file asks for, before any device is known. */
import { conditionsIn } from '../lit/conditionals.ts';
import { parseDirectives, type Command, type Directives } from '../lit/directives.ts';
import type { TestFile } from '../lit/discovery.ts';
import { comparisonsIn, featuresIn } from '../lit/expression.ts';
import { MalformedTest } from '../errors.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import { fixedFeatures } from './file-features.ts';

export interface FilePlan extends Directives {
  file: TestFile;
  /** Every feature expression in it. */
  conditions: string[];
  /** It has a line that runs its own checks. */
  isSuite: boolean;
  /** Otherwise it runs once, on the host. */
  usesDevice: boolean;
}

const DEVICE_FEATURE = /\b(cl_|opencl|aspect-)/;
const DEVICE_SUBSTITUTION = /%\{(run|build)|%clangxx|%sycl_/;

/** `RUN: %{run} %s` in a TypeScript or JavaScript file is built in, and starts no process. */
export function runsOwnChecks({ keyword, text }: Command, { path }: TestFile): boolean {
  return keyword === 'RUN' && /^%\{run\}\s+%s$/.test(text) && /\.m?[jt]s$/.test(path);
}

export function isBundled({ config }: TestFile): boolean {
  return config.root === BUNDLED_SUITES;
}

/** Its path as ids hold it. */
export function qualifiedName({ config, name }: TestFile): string {
  return config.name ? `${config.name}/${name}` : name;
}

export function planFile(file: TestFile): FilePlan {
  const directives = parseDirectives(file.text);
  const { commands, requires, unsupported, xfail } = directives;
  const written = commands.map(({ text }) => text).join('\n');
  const used = Object.entries(file.config.substitutions).filter(([name]) => written.includes(name));
  const script = [written, ...used.map(([, value]) => value)].join('\n');
  const conditions = [...requires, ...unsupported, ...xfail, ...conditionsIn(script)];
  const fixed = fixedFeatures(file.config);
  const namesDeviceFeature = conditions
    .flatMap(featuresIn)
    .some((name) => !fixed.has(name) || DEVICE_FEATURE.test(name));
  const matchesDeviceFeature = conditions.some(
    (condition) => /\{\{/.test(condition) && DEVICE_FEATURE.test(condition),
  );
  const isSuite = commands.some((command) => runsOwnChecks(command, file));
  if (isSuite && directives.retries > 0)
    throw new MalformedTest('ALLOW_RETRIES: is for shell commands, and not for the checks of a suite file');
  return {
    ...directives,
    file,
    conditions,
    isSuite,
    usesDevice:
      Boolean(file.config.backend) ||
      DEVICE_SUBSTITUTION.test(script) ||
      namesDeviceFeature ||
      conditions.some((condition) => comparisonsIn(condition).length > 0) ||
      matchesDeviceFeature,
  };
}
