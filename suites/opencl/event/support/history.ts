/**
 * Runs the commands of a group in one profiled queue. A user event holds them all back until after a pause, so that
 * the host knows that each was queued before the pause and ran after it, and that they ran one after another.
 */
import { setUp, unsupported, type Answer, type Call, type Handle, type OpenclDevice } from 'infocheck';
import { PROFILING } from '../../queue/support/queues.ts';
import { succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { pauseAfter, TIMED } from '../../timer/support/clocks.ts';
import { copyWord, enqueue, smallBuffer, userEvent, writeWord, type Command } from './commands.ts';
import type { Details, Group } from './groups.ts';
import { planOf, queueFor, rowsOf, trialsOf } from './trials.ts';

const STAGES = ['QUEUED', 'SUBMIT', 'START', 'END', 'COMPLETE'] as const;
type Stage = (typeof STAGES)[number];
type Times = Promise<Answer<number | string>>[];

export const stagesOf = (device: OpenclDevice): Stage[] =>
  STAGES.filter((stage) => stage !== 'COMPLETE' || device.has('opencl-2.0+'));

export const askTimes = (device: OpenclDevice, event: Handle): Times =>
  stagesOf(device).map((stage) => event.ask(`CL_PROFILING_COMMAND_${stage}`));

export interface TimedCommand extends Command, Details {
  times: Times;
  /** It could not start until the gate was opened. */
  isHeld: boolean;
}

export interface History {
  /** A copy or write that had finished before the others were queued. Its times tie theirs to the host's clock. */
  first?: TimedCommand;
  commands: TimedCommand[];
  /** The call that lets them start. Without user events, it is only the pause. */
  opening: Call;
  finish: Call;
  /** Ends the check unless one process gave all the times, since those of two cannot be compared. */
  needsAllTimes(): Promise<unknown>;
}

/** Enqueues whichever of two simple commands the driver can carry out. */
async function simpleCommand(device: OpenclDevice, queue: Call): Promise<Command | undefined> {
  const buffer = smallBuffer(device, 'timed-first');
  for (const plan of [copyWord(buffer), writeWord(buffer)]) {
    const { call } = enqueue(device, device.queue, plan);
    if (await succeeds(device.call('clFinish', [device.queue], { after: [call] })))
      return enqueue(device, queue, plan, { name: 'earlier-command', ...TIMED });
  }
  return undefined;
}

export const historyOf = once(async (device, group: Group): Promise<History> => {
  const queue = queueFor(device, group, `profiled-queue-for-${group.name}`, PROFILING);
  const [working, first, canHold] = await Promise.all([
    trialsOf(device, group).then((trials) => Promise.all(trials.map(({ finish }) => succeeds(finish)))),
    simpleCommand(device, queue),
    device.has('opencl-1.1+') && succeeds(userEvent(device, 'user-complete', 0).call),
  ]);
  const rows = (await rowsOf(device, group, 'history', queue)).filter((_, index) => working[index]);
  if (rows.length === 0) unsupported('no such command can be carried out');

  let last = device.call('clFinish', [queue], { after: first ? [first.call] : [] });
  const gate = canHold
    ? device.call('clCreateUserEvent', [device.context], { name: `gate-of-${group.name}`, after: [last] })
    : undefined;
  const enqueued = rows.map((row, index) => {
    const [, name, , details] = row;
    const settings = { ...details?.settings, ...TIMED, gate, after: [last], mayFail: true };
    const command = enqueue(device, queue, planOf(row, last), settings);
    last = command.call;
    // clEnqueueMarker takes no wait list, so only a command before it can hold it back.
    const isHeld = Boolean(gate) && (index > 0 || name !== 'clEnqueueMarker');
    return { ...details, ...command, isHeld };
  });
  const pause = pauseAfter(device, last);
  const opening = gate ? device.call('clSetUserEventStatus', [gate, 0], { after: [pause], ...TIMED }) : pause;
  const finish = device.call('clFinish', [queue], { after: [opening], ...TIMED });

  // All is asked for at once, so that no other check's call comes between.
  const timed = <T extends Command>(one: T): T & { times: Times } => ({
    ...one,
    times: askTimes(device, one.event.after(finish)),
  });
  const earlier = first && timed({ ...first, isHeld: false });
  const commands = enqueued.map(timed);
  const all = [earlier?.times ?? [], ...commands.map(({ times }) => times)].flat();
  await Promise.allSettled(all);
  // A driver may refuse with a wait list what it took without one. Such a command has no event, and is left out.
  const accepted = await Promise.all(
    commands.map(async ({ call }) => (await setUp(() => call.result())).succeeded),
  );
  const needsAllTimes = (): Promise<unknown> => setUp(() => Promise.all(all));
  return {
    first: earlier,
    commands: commands.filter((_, index) => accepted[index]),
    opening,
    finish,
    needsAllTimes,
  };
});
