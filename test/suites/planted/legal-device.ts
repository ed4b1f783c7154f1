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
    // The device refuses for lack of resources, which the specification allows.
    warns: { [`kernel/claim/CL_DEVICE_(${Object.keys(LIMITS).join('|')})`]: 'refused' },
  },
] satisfies Planted[];
