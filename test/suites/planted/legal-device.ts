import { says } from '../../support/faulty-driver/shorthand.ts';
import { FULL_SIZE, type Planted } from '../planted.ts';

const LIMITS = {
  MAX_CONSTANT_ARGS: 9,
  MAX_SAMPLERS: 17,
  MAX_WRITE_IMAGE_ARGS: 9,
  MAX_CONSTANT_BUFFER_SIZE: 2 ** 17,
  LOCAL_MEM_SIZE: 2 ** 16,
};

export default [
  {
    title: 'limits that are higher than the ones it enforces',
    plays: 'full-1.2',
    args: FULL_SIZE,
    faults: Object.entries(LIMITS).map(([limit, value]) => says(`CL_DEVICE_${limit}`, value)),
    fails: { 'kernel/claim/CL_DEVICE_(LOCAL_MEM|MAX_CONSTANT_BUFFER)_SIZE': 'refused' },
    // The device pleads a lack of resources, and nothing shows that it has them.
    warns: { 'kernel/claim/CL_DEVICE_MAX_(CONSTANT_ARGS|SAMPLERS|WRITE_IMAGE_ARGS)': 'refused' },
  },
] satisfies Planted[];
