/** Tries each command of a group alone, so that one which fails or crashes costs no other. */
import type { Call, Handle, OpenclDevice } from 'infocheck';
import { bitField } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { enqueue, type Command, type CommandPlan } from './commands.ts';
import type { Group, Row } from './groups.ts';

export interface Trial extends Command {
  row: Row;
  queue: Handle;
  /** The clFinish after it. */
  finish: Call;
}

export const queueFor = (device: OpenclDevice, group: Group, name: string, ...bits: string[]): Call =>
  device.makeQueue(name, bitField([...(group.queueBits?.(device) ?? []), ...bits]));

export const rowsOf = async (
  device: OpenclDevice,
  group: Group,
  use: string,
  queue: Handle,
): Promise<Row[]> =>
  (await group.rows(device, use, queue)).filter(([, , , { when = 'true' } = {}]) => device.has(when));

export const planOf = ([, name, args, details]: Row, previous: Call): CommandPlan => [
  name,
  details?.unmaps ? [...args, previous] : args,
];

export const trialsOf = once(async (device, group: Group): Promise<Trial[]> => {
  const queue = queueFor(device, group, `queue-for-${group.name}`);
  const trials: Trial[] = [];
  for (const row of await rowsOf(device, group, 'trial', queue)) {
    const [, name, , { settings } = {}] = row;
    const previous = trials.at(-1);
    // An unmap needs the map before it to have finished.
    const after = previous && name.includes('Unmap') ? [previous.finish] : [];
    const { call, event } = enqueue(device, queue, planOf(row, previous?.call ?? queue), {
      ...settings,
      after,
    });
    const finish = device.call('clFinish', [queue], { after: [call] });
    trials.push({ row, queue, call, finish, event: event.after(finish) });
  }
  return trials;
});
