import { UserError } from '../../errors.ts';
import { describeUnmet, readNeeds, refuseMistakenNeed, unmetNeeds } from '../../run/needs.ts';
import type { DeviceFlags } from '../options.ts';
import { print } from '../output.ts';
import { endWith, surveyOf } from '../survey.ts';

export async function runSelect(flags: DeviceFlags & { require?: string[] }): Promise<number> {
  const needs = readNeeds(flags.require);
  const { subjects, shortfalls, problems, unnumbered } = await surveyOf(flags, {
    withValues: needs.length > 0,
  });
  if (unnumbered) throw new UserError(`cannot tell the loader's order: ${unnumbered}`);
  if (shortfalls.length > 0) return endWith([...problems, ...shortfalls]);
  for (const need of needs) refuseMistakenNeed(need, subjects);
  const shown = subjects.filter(({ record }) => record.kind === 'device' && record.index !== undefined);
  if (shown.length === 0) throw new UserError('the loader does not show the matching device to applications');
  const fit = shown.filter((device) => unmetNeeds(needs, device).length === 0);
  // A platform whose whole name was given comes before one whose name only holds it.
  const named = fit.find(({ platform }) => flags.platform?.includes(platform?.record.name ?? ''));
  const index = (named ?? fit[0])?.record.index;
  if (!index) {
    const reasons = shown.flatMap((device) => [
      `  ${device.record.index}  ${device.record.name}`,
      ...unmetNeeds(needs, device).map((need) => `      ${describeUnmet(need)}`),
    ]);
    throw new UserError(['no device meets the needs', ...reasons].join('\n'));
  }
  print(`${index.replace(':', ' ')}\n`);
  return endWith(problems);
}
