/** The SYCL part of the public module. All that a suite can do, it does through its platform or device. */

export type { SyclAnswer } from './answer.ts';
export type { SyclArgument, SyclObject } from './object.ts';
export type { SyclDevice, SyclRoot } from './roots.ts';
export type { SyclOperation, SyclSweep, SyclTables } from './sweep.ts';
export type { Descriptor, SyclFunction } from '../catalogue/model.ts';
