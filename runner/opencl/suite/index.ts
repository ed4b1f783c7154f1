/** The OpenCL part of the public module. */
import { knownExtensions, languageFeatures, queriesOf, queryNamed } from '../catalogue/queries.ts';
import { queriesBehind } from '../features.ts';

export { array, bytes, out, sizes, struct, text, type Input } from './arguments.ts';
export type { Answer, AnswerCall } from './answer.ts';
export type { CallbackRun, CalledBack } from './callback-run.ts';
export type { CallResult } from './call-result.ts';
export type { Call, CallSettings, Handle, OwnQuery } from './handle.ts';
export type { OpenclDevice, OpenclPlatform, OpenclRoot } from './roots.ts';
export { ANY_ERROR, expectStatus } from './status.ts';
export { checkArrays } from './checks/arrays.ts';
export { checkObjects } from './checks/objects.ts';
export { checkRoot } from './checks/roots.ts';
export { advised, ANY_ANSWER, anyOf, NOT_ASKED, refused } from './checks/specimens.ts';
export type { Answers, Expected, Made, Specimen } from './checks/specimens.ts';
export type { History } from './sweep/history.ts';
export { sweep } from './sweep/sweep.ts';
export type { NamedCase, ObjectTables, Operation } from './sweep/tables.ts';
export type { FunctionName } from '../functions.ts';
export type { Extension, Query } from '../catalogue/model.ts';
export type { QueryName, QueryValues } from '../catalogue/queries.ts';

/** What the schemas say. */
export const catalogue = {
  query: queryNamed,
  queriesOf,
  queriesBehind,
  extensions: knownExtensions,
  languageFeatures,
};
