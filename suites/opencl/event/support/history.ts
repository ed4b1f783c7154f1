/**
 * Runs the commands of a batch in one profiled queue. A user event holds them all back until after a pause, so that
 * the host knows that each was queued before the pause and ran after it, and that they ran one after another.
 */
import { setUp, untested, type Call, type OpenclDevice } from 'infocheck';
import { PROFILING } from '../../queue/support/queues.ts';
import { succeeds } from '../../support/calls.ts';
import { once } from '../../support/once.ts';
import { nameFor, PAUSE, pauseAfter, TIMED } from '../../timer/support/clocks.ts';
import { copyWord, enqueue, smallBuffer, userEvent, writeWord, type Command } from './commands.ts';
import type { Batch, Kind } from './groups.ts';
import { askTimes, type Times } from './times.ts';
import { kindsOf, labelOf, planOf, queueFor, trialsOf } from './trials.ts';

export type TimedCommand = Partial<Kind> & { call: Call; times: Promise<Times> };

export interface History {
  /** A copy or write that had finished before the others were queued. Its times tie theirs to the host's clock. */
  earlier?: TimedCommand;
  commands: TimedCommand[];
  /** The user event. OpenCL 1.0 has none, and only the plain shape of object gets one. */
  gate?: Call;
  /** The call that lets the commands start. */
  release: Call;
  finish: Call;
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

async function record(device: OpenclDevice, batch: Batch, pause: number): Promise<History> {
  const queue = queueFor(device, batch, nameFor(`profiled-queue-for-${labelOf(batch)}`, pause), PROFILING);
  const kinds = await kindsOf(device, batch, nameFor('history', pause), queue);
  const works = await Promise.all((await trialsOf(device, batch)).map(({ finish }) => succeeds(finish)));
  // On some shapes of object a driver makes the host wait for a command, which a user event would do for ever.
  const canHold =
    batch.isPlain &&
    device.has('opencl-1.1+') &&
    (await succeeds(userEvent(device, 'user-complete', 0).call));

  // 1. Finish the earlier command, and make the user event.
  const first = await simpleCommand(device, queue);
  let last = device.call('clFinish', [queue], { after: first ? [first.call] : [] });
  const gate = canHold
    ? device.call('clCreateUserEvent', [device.context], { name: `gate-of-${labelOf(batch)}`, after: [last] })
    : undefined;

  // 2. Enqueue each command that works, to wait for the user event.
  const held: Command[] = [];
  for (const kind of kinds.filter((_, index) => works[index])) {
    const settings = { ...kind.settings, ...TIMED, gate, after: [last], mayFail: true };
    const command = enqueue(device, queue, planOf(kind, last), settings);
    held.push({ ...kind, ...command });
    last = command.call;
  }

  // 3. Pause, complete the user event, and wait for the commands.
  last = pauseAfter(device, last, pause);
  const release = gate ? device.call('clSetUserEventStatus', [gate, 0], { after: [last], ...TIMED }) : last;
  const finish = device.call('clFinish', [queue], { after: [release], ...TIMED });

  // 4. Ask for all the times at once, so that no other check's call comes between.
  const timed = (one: Command): TimedCommand => ({
    ...one,
    times: askTimes(device, one.event.after(finish)),
  });
  const [earlier, commands] = [first && timed(first), held.map(timed)];
  await Promise.allSettled([earlier, ...commands].map((one) => one?.times));

  // 5. Leave out a command that the driver took without a wait list, and refused with one.
  const results = await setUp(() => Promise.all(commands.map(({ call }) => call.result())));
  return { earlier, commands: commands.filter((_, at) => results[at]?.succeeded), gate, release, finish };
}

const recorderOf = once((_, batch: Batch) => once((device, pause: number) => record(device, batch, pause)));

/** All checks of a batch share its history. */
export const historyOf = (device: OpenclDevice, batch: Batch, pause = PAUSE): Promise<History> =>
  recorderOf(device, batch)(device, pause);

export const commandIn = ({ commands }: History, name: string): TimedCommand =>
  commands.find((one) => one.name === name) ?? untested(`the driver refuses ${name} with a wait list`);
