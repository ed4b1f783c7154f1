/** The OpenCL part of the public module. */

export { array, bytes, out, struct, text, type Input } from './arguments.ts';
export type { Answer, AnswerCall } from './answer.ts';
export type { CallResult } from './call-result.ts';
export type { Call, CallSettings, Handle, OwnQuery } from './handle.ts';
export type { OpenclDevice, OpenclPlatform, OpenclRoot } from './roots.ts';
export type { FunctionName } from '../functions.ts';
export { CALL_SHAPES, SHORT_CALLS, type CallName } from '../query-calls.ts';
export { constantValue } from '../catalogue/c-types.ts';
export type { Limit, Query } from '../catalogue/model.ts';
export { compareVersions, queriesBehind } from '../features.ts';
export { extensions as registeredExtensions, languageFeatures } from '../catalogue/queries.ts';
export { queries, queriesOf, queryNamed, satisfies } from '../catalogue/queries.ts';
export type { QueryName, QueryValues } from '../catalogue/queries.ts';
