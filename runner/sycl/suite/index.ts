/** The SYCL part of the public module. All that a suite can do, it does through its platform or device. */

export type { SyclAnswer } from './answer.ts';
export type { SyclDevice, SyclObject, SyclRoot } from './roots.ts';
export type { Descriptor } from '../catalogue/model.ts';
