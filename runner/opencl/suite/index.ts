/** The OpenCL part of the public module. */

export { array, bytes, out, sizes, struct, text, type Input } from './arguments.ts';
export type { Answer, AnswerCall } from './answer.ts';
export type { CallbackRun, CalledBack } from './callback-run.ts';
export type { CallResult } from './call-result.ts';
export type { Call, CallSettings, Handle, OwnQuery } from './handle.ts';
export type { OpenclDevice, OpenclPlatform, OpenclRoot } from './roots.ts';
export { ANY_ERROR, expectStatus, setUp } from './status.ts';
export { flipping } from './mends.ts';
export { about, allOf } from './wording.ts';
export { checkObjects } from './checks/objects.ts';
export { checkRoot } from './checks/roots.ts';
export { advised, anyOf, mustSince, NOT_ASKED, refused } from './checks/specimens.ts';
export type { Answers, Expected, Made, Specimen } from './checks/specimens.ts';
export { valueRule } from './checks/value.ts';
export type { FunctionName } from '../functions.ts';
export type { Extension, Query } from '../catalogue/model.ts';
export { compareVersions, queriesBehind } from '../features.ts';
export { knownExtensions, languageFeatures } from '../catalogue/queries.ts';
export { queriesOf, queryNamed, type QueryName, type QueryValues } from '../catalogue/queries.ts';
