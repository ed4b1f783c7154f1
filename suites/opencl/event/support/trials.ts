/** Tries each command of a group alone, so that one which fails or crashes costs no other. */
import { blocked, forEvery, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { bitField, succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { enqueue, type Command, type CommandPlan } from './commands.ts';
import type { Group, Kind } from './groups.ts';

/** `finish` is the clFinish after the command. */
export type Trial = Kind & Command & { queue: Handle; finish: Call };

export const queueFor = (device: OpenclDevice, group: Group, name: string, ...bits: string[]): Call =>
  device.makeQueue(name, bitField([...(group.queueBits?.(device) ?? []), ...bits]));

export async function kindsOf(device: OpenclDevice, group: Group, use: string, on: Handle): Promise<Kind[]> {
  const rows = await group.rows(device, use, on);
  const kinds = rows.map(([type, name, args, details]) => ({ type, name, args, ...details }));
  return kinds.filter(({ when = 'true' }) => device.has(when));
}

export const planOf = ({ name, args, unmaps }: Kind, previous: Call): CommandPlan => [
  name,
  unmaps ? [...args, previous] : args,
];

export const trialsOf = once(async (device, group: Group): Promise<Trial[]> => {
  const queue = queueFor(device, group, `queue-for-${group.name}`);
  const trials: Trial[] = [];
  for (const kind of await kindsOf(device, group, 'trial', queue)) {
    const previous = trials.at(-1);
    // An unmap needs the map before it to have finished.
    const after = previous && kind.name.includes('Unmap') ? [previous.finish] : [];
    const plan = planOf(kind, previous?.call ?? queue);
    const { call, event } = enqueue(device, queue, plan, { ...kind.settings, after });
    const finish = device.call('clFinish', [queue], { after: [call] });
    trials.push({ ...kind, queue, call, finish, event: event.after(finish) });
  }
  return trials;
});

/** Judges each command of the group as a case, named by its function. */
export const forEveryCommand = async (
  device: OpenclDevice,
  group: Group,
  judge: (trial: Trial) => unknown,
): Promise<void> =>
  forEvery(await trialsOf(device, group), async (trial) => {
    if (await succeeds(trial.finish)) return judge(trial);
    return blocked(`${trial.name} fails`, `opencl/event/${group.name}/CL_EVENT_COMMAND_TYPE`);
  });
