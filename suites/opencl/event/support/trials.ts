/** Tries each command of a batch alone, so that one which fails or crashes costs no other. */
import { about, blocked, forEvery, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { bitField, succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { enqueue, type Command, type CommandPlan } from './commands.ts';
import type { Batch, Kind } from './groups.ts';

/** `finish` is the clFinish after the command. */
export type Trial = Kind & Command & { batch: Batch; queue: Handle; finish: Call };

export const labelOf = ({ shape }: Batch): string => shape.replaceAll(' ', '-');

export const queueFor = (device: OpenclDevice, batch: Batch, name: string, ...bits: string[]): Call =>
  device.makeQueue(name, bitField([...(batch.queueBits?.(device) ?? []), ...bits]));

export async function kindsOf(device: OpenclDevice, batch: Batch, use: string, on: Handle): Promise<Kind[]> {
  const rows = await batch.rows(device, use, on);
  const kinds = rows.map(([type, name, args, details]) => ({ type, name, args, ...details }));
  return kinds.filter(({ when = 'true' }) => device.has(when));
}

export const planOf = ({ name, args, unmaps }: Kind, previous: Call): CommandPlan => [
  name,
  unmaps ? [...args, previous] : args,
];

export const trialsOf = once(async (device, batch: Batch): Promise<Trial[]> => {
  const queue = queueFor(device, batch, `queue-for-${labelOf(batch)}`);
  const trials: Trial[] = [];
  for (const kind of await kindsOf(device, batch, 'trial', queue)) {
    const previous = trials.at(-1);
    // An unmap needs the map before it to have finished.
    const after = previous && kind.name.includes('Unmap') ? [previous.finish] : [];
    const plan = planOf(kind, previous?.call ?? queue);
    const { call, event } = enqueue(device, queue, plan, { ...kind.settings, after });
    const finish = device.call('clFinish', [queue], { after: [call] });
    trials.push({ ...kind, batch, queue, call, finish, event: event.after(finish) });
  }
  return trials;
});

/** Judges each command on each shape as a case. */
export const forEveryTrial = (
  device: OpenclDevice,
  batches: Batch[],
  judge: (trial: Trial) => unknown,
): Promise<void> =>
  forEvery(
    batches.filter(({ when = 'true' }) => device.has(when)),
    (batch) => about(batch.shape, async () => forEvery(await trialsOf(device, batch), judge)),
  );

/** The same for the commands that work. */
export const forEveryCommand: typeof forEveryTrial = (device, batches, judge) =>
  forEveryTrial(device, batches, async (trial) => {
    if (await succeeds(trial.finish)) return judge(trial);
    return blocked(`${trial.name} fails`, `opencl/event/${trial.batch.group}/CL_EVENT_COMMAND_TYPE`);
  });
