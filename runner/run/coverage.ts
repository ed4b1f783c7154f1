/** `--require` in a run. */
import type { Subject } from '../core/subject.ts';
import { readNeeds, refuseMistakenNeed, unmetNeeds } from './needs.ts';

/** One message for each need of `--require` that a selected device does not meet. */
export function unmetRequirements(args: string[], subjects: Subject[]): string[] {
  const needs = readNeeds(args);
  for (const need of needs) refuseMistakenNeed(need, subjects);
  return subjects
    .filter(({ record }) => record.kind === 'device')
    .flatMap((device) =>
      unmetNeeds(needs, device).map(({ need, isUnknown, reasons }) => {
        const ending = isUnknown ? 'is not known to hold' : 'does not hold';
        return [`--require ${need} ${ending} on ${device.record.name}`, ...reasons].join('; ');
      }),
    );
}
