/** The SYCL part of the public module. */

export type { SyclAnswer } from './answer.ts';
export type { SyclDevice, SyclObject, SyclRoot } from './roots.ts';
export { syclRevision } from './roots.ts';
export type { Counterpart, Descriptor, DescriptorLimit } from '../catalogue/model.ts';
export {
  ASPECTS,
  conforms,
  descriptorNamed,
  descriptorsOf,
  EXTENSION_ASPECTS,
  syclEnums,
} from '../catalogue/descriptors.ts';
