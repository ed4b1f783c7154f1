/** The public module: all that a suite file imports from `infocheck`. docs/writing-tests.md describes it. */

export { eachDevice, eachDriver, eachPlatform } from './views.ts';
export { check, type Rule } from './core/suite/checks.ts';
export { expect } from './core/suite/expect.ts';
export { show } from './core/suite/show.ts';
export type { Fact } from './core/suite/fact.ts';
export { about, advise, departing, forEvery, leftOpen, setUp, together } from './core/suite/cases.ts';
export { blocked, fail, unresolved, unsupported, untested, warn } from './core/suite/verdict.ts';
export type { Citable } from './core/suite/verdict.ts';
export type { Dimensions } from './core/suite/sweep/tables.ts';
export { param } from './core/suite/params.ts';
export { allOf, conditionInWords } from './report/wording/conditions.ts';
export type { Abi, Host, Measurement, Value } from './report/model.ts';

export * from './opencl/suite/index.ts';
export * from './sycl/suite/index.ts';
