/** The OpenCL part of the public module. */

export { array, bytes, out, struct, text, type Input } from './arguments.ts';
export type { Answer, AnswerCall } from './answer.ts';
export type { CallResult } from './call-result.ts';
export type { Call, CallSettings, Handle, OwnQuery } from './handle.ts';
export type { OpenclDevice, OpenclPlatform, OpenclRoot } from './roots.ts';
export type { FunctionName } from '../../backends/opencl/functions.ts';
export { CALL_SHAPES, SHORT_CALLS, type CallName } from '../../backends/opencl/query-calls.ts';
export { answerType, constantValue, POINTER_BYTES } from '../../catalogue/c-types.ts';
export type { Limit, Query } from '../../catalogue/model.ts';
export { compareVersions, queriesBehind } from '../../backends/opencl/features.ts';
export { extensions as registeredExtensions, languageFeatures } from '../../catalogue/opencl.ts';
export { queries, queriesOf, queryNamed, satisfies } from '../../catalogue/opencl.ts';
export type { QueryName, QueryValues } from '../../catalogue/opencl.ts';
