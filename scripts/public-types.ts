/// <reference types="chai" preserve="true" />
/// <reference types="mocha" preserve="true" />
/// <reference types="node" preserve="true" />
/** The types that a user's suite file gets from `infocheck`, with the globals that they rest on. */
export * from '../runner/api.ts';
