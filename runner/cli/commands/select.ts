import { UserError } from '../../errors.ts';
import type { DeviceFlags } from '../options.ts';
import { withSurvey } from '../surveyed.ts';

export function runSelect(flags: DeviceFlags): Promise<number> {
  return withSurvey(flags, { listOnly: true }, ({ subjects, shortfalls }, { unnumbered }) => {
    if (unnumbered) throw new UserError(`cannot tell the loader's order: ${unnumbered}`);
    if (shortfalls.length > 0) return;
    const devices = subjects.filter(({ record }) => record.kind === 'device' && record.index !== undefined);
    // A platform whose whole name was given comes before one whose name only holds it.
    const named = devices.find(({ platform }) => flags.platform?.includes(platform?.record.name ?? ''));
    const index = (named ?? devices[0])?.record.index;
    if (!index) throw new UserError('the loader does not show the matching device to applications');
    process.stdout.write(`${index.replace(':', ' ')}\n`);
  });
}
