import type { Judging } from '../core/backend.ts';
import { traitsIn } from '../report/traits.ts';
import { findQuery } from './catalogue/queries.ts';
import { migrateRecord } from './format-1.ts';
import { inWords } from './in-words.ts';
import { openclLink } from './catalogue/links.ts';
import { OpenclSubject } from './subject.ts';
import { openclView } from './suite/roots.ts';

export const judging: Judging = {
  replay: (record, platform) => new OpenclSubject(record, platform as OpenclSubject | undefined),
  viewOf: openclView,
  linkTo: openclLink,
  factsOf(name) {
    const query = findQuery(name);
    return query && { call: query.entryPoint, paramName: query.value, type: query.type, ...traitsIn(query) };
  },
  inWords,
  migrate: migrateRecord,
  reproduce: async (fault) => (await import('./repro/program.ts')).reproduce(fault),
};
