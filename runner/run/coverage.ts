/** Coverage is part of the verdict: what the user said must be there. */
import type { Subject } from '../core/subject.ts';
import { readNeeds, refuseMistakenNeed, shortfallsOf } from './needs.ts';

/** One message for each need of `--require` that a selected device does not meet. */
export function unmetRequirements(args: string[], subjects: Subject[]): string[] {
  const needs = readNeeds(args);
  for (const need of needs) refuseMistakenNeed(need, subjects);
  return subjects
    .filter(({ record }) => record.kind === 'device')
    .flatMap((device) =>
      shortfallsOf(needs, device).map(({ need, isUnknown, facts }) => {
        const verdict = isUnknown ? 'is not known to hold' : 'does not hold';
        return [`--require ${need} ${verdict} on ${device.record.name}`, ...facts].join('; ');
      }),
    );
}
