import type { Judging } from '../core/backend.ts';
import { traitsIn } from '../report/traits.ts';
import { descriptorsOf } from './catalogue/descriptors.ts';
import { syclLink } from './catalogue/links.ts';
import { inWords } from './in-words.ts';
import { SyclSubject } from './subject.ts';
import { syclView } from './suite/roots.ts';

export const judging: Judging = {
  replay: (record, platform) => new SyclSubject(record, platform as SyclSubject | undefined),
  viewOf: syclView,
  inWords,
  linkTo: syclLink,
  reproduce: async (fault) => (await import('./repro/program.ts')).reproduce(fault),
  // A platform's descriptor is compared like the device's of the same name.
  factsOf(name) {
    const descriptor = descriptorsOf('device').find((one) => one.name === name);
    return descriptor && traitsIn(descriptor);
  },
};
