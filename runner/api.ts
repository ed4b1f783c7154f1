/** The public module: all that a suite file imports from `infocheck`. docs/writing-tests.md describes it. */

export { eachDevice, eachDriver, eachPlatform } from './suite/views.ts';
export { check, type Rule } from './suite/cases.ts';
export { expect, show } from './suite/expect.ts';
export { Fact } from './suite/fact.ts';
export { advise, fail, forEvery, unresolved, unsupported, warn, type Citable } from './suite/verdict.ts';
export { param } from './suite/params.ts';
export type { Measurement, Value } from './report/model.ts';

export * from './suite/opencl/index.ts';
export * from './suite/sycl/index.ts';
