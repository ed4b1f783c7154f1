/** One child process that holds a driver: its messages, its output and its end. */
import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { messageOf, UserError } from '../errors.ts';
import { CHANNEL_FD, JOURNAL_BYTES, ORDERS_FD } from '../opencl/messages.ts';
import type { Death } from './evidence.ts';

export interface Launch {
  /** With its arguments. It must end when its parent does. */
  program: string[];
  environment: NodeJS.ProcessEnv;
  launcher: string[];
}

export interface ProbeListener<Message> {
  onMessage(message: Message): void;
  onOutput(text: Buffer): void;
  onDeath(death: Death): void;
}

/** What bin/probe.cjs says in place of a greeting when the installation is broken. */
interface Refusal {
  cannotStart: string;
}

const FAREWELL_SECONDS = { alone: 5, underLauncher: 60 };
/** How long a dead probe's pipes may stay open. A daemon of the driver's could hold them for ever. */
const DRAIN_MILLISECONDS = 1000;

/** A file with no name, so that nothing is left behind however the run ends. */
function openJournal(): number {
  const path = join(tmpdir(), `infocheck-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    const journal = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return journal;
  } catch (error) {
    throw new UserError(`cannot write in the temporary folder: ${messageOf(error)}`);
  }
}

/** The kernel ends a probe with its parent. Under a launcher that is not us, so a shell waits for our end. */
function endGroupWithRunner(leader: ChildProcess): void {
  const script = `read _; kill -KILL -${leader.pid}`;
  const watchdog = spawn('/bin/sh', ['-c', script], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  leader.on('exit', () => watchdog.kill('SIGKILL'));
}

export class ProbeProcess<Message extends object, Order> {
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex;
  private readonly orders: Duplex;
  private readonly journal = openJournal();
  private readonly launcher?: string;
  private deadline?: NodeJS.Timeout;
  private deadlineSeconds = 0;
  private messageCount = 0;
  private knownDeath?: Death;
  private isGone = false;
  private isDismissed = false;
  private isLeavingByItself = false;

  constructor(
    { program, environment, launcher }: Launch,
    private readonly listener: ProbeListener<Message>,
  ) {
    const [command = '', ...args] = [...launcher, ...program];
    this.child = spawn(command, args, {
      // The probe needs no certificates, which would double its start-up time.
      env: { ...environment, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', this.journal, 'pipe'],
      // In a group of its own, so that the processes that a driver starts end with it.
      detached: true,
    });
    [this.launcher] = launcher;
    if (this.launcher && this.child.pid) endGroupWithRunner(this.child);
    this.channel = this.child.stdio[CHANNEL_FD] as Duplex;
    this.orders = (this.child.stdio.at(ORDERS_FD) as Duplex).on('error', () => undefined).resume();
    this.readMessages();
    this.child.stdout?.on('data', listener.onOutput);
    this.child.stderr?.on('data', listener.onOutput);
    this.child.on('error', (error) => {
      this.knownDeath = { cause: 'killed', detail: `cannot start ${command}: ${error.message}` };
    });
    this.child.on('exit', () => this.tidyUp());
    this.ended = new Promise((resolve) => {
      this.child.on('close', (status, signal) => {
        clearTimeout(this.deadline);
        const death = this.describeDeath(status, signal);
        closeSync(this.journal);
        if (!this.isDismissed) listener.onDeath(death);
        else if (this.launcher && status && this.isLeavingByItself) {
          listener.onDeath({
            cause: 'killed',
            detail: `the launcher ${this.launcher} ended with ${death.detail}`,
          });
        }
        resolve();
      });
    });
  }

  send(orders: Order[]): void {
    this.orders.write(`${JSON.stringify(orders)}\n`);
  }

  /** Kills the probe unless its next message comes in time. Without `seconds`, it may be silent. */
  expectMessageWithin(seconds: number | undefined): void {
    if (this.deadline && seconds === this.deadlineSeconds) {
      this.deadline.refresh();
      return;
    }
    clearTimeout(this.deadline);
    this.deadlineSeconds = seconds ?? 0;
    this.deadline =
      seconds === undefined ? undefined : setTimeout(() => this.expire(seconds), seconds * 1000);
  }

  /** Lets the probe exit by itself, so that a launcher such as valgrind can have its last word. */
  dismiss({ isBusy }: { isBusy: boolean }): Promise<void> {
    this.isDismissed = true;
    this.isLeavingByItself = !isBusy;
    if (isBusy) this.kill();
    this.orders.end();
    this.expectMessageWithin(FAREWELL_SECONDS[this.launcher ? 'underLauncher' : 'alone']);
    this.deadline?.unref();
    return this.ended;
  }

  /** Ends what the dead probe started, and stops waiting for what has left its group. */
  private tidyUp(): void {
    this.kill();
    this.isGone = true;
    const closePipes = (): void => this.child.stdio.forEach((pipe) => pipe?.destroy());
    // The pipes are read once more first, in case we were busy all the while.
    setTimeout(() => setImmediate(closePipes), DRAIN_MILLISECONDS).unref();
  }

  private expire(seconds: number): void {
    const messagesBefore = this.messageCount;
    // After a busy spell of our own, the answer may be waiting unread.
    setImmediate(() => {
      if (this.isGone || this.messageCount !== messagesBefore) return;
      this.knownDeath = { cause: 'timeout', detail: `no answer in ${seconds} s` };
      this.kill();
    });
  }

  private readMessages(): void {
    let unread = '';
    // A probe that dies resets the channel; its death is reported when it closes.
    this.channel.on('error', () => undefined);
    this.channel.setEncoding('utf8').on('data', (text: string) => {
      const lines = (unread + text).split('\n');
      unread = lines.pop() ?? '';
      for (const line of lines) this.receive(line);
    });
  }

  private receive(line: string): void {
    if (this.isDismissed || this.knownDeath) return;
    let message: Message | Refusal;
    try {
      message = Object(JSON.parse(line));
    } catch {
      this.knownDeath = { cause: 'crash', detail: "it wrote to a file descriptor that is not the driver's" };
      this.kill();
      return;
    }
    this.messageCount++;
    if ('cannotStart' in message) this.knownDeath = { cause: 'killed', detail: message.cannotStart };
    else this.listener.onMessage(message);
  }

  private kill(): void {
    try {
      // Once the probe has gone, its number may be given to another process.
      if (this.child.pid && !this.isGone) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The whole group has already gone.
    }
  }

  private describeDeath(status: number | null, signal: NodeJS.Signals | null): Death {
    const entry = Buffer.alloc(JOURNAL_BYTES);
    const call = entry.toString('utf8', 0, readSync(this.journal, entry, 0, JOURNAL_BYTES, 0)).trim();
    // A launcher that is a shell gives the signal that ended the probe as a status.
    const isKilled = signal === 'SIGKILL' || (this.launcher && status === 128 + constants.signals.SIGKILL);
    const death: Death =
      this.knownDeath ??
      (isKilled
        ? { cause: 'killed', detail: 'SIGKILL from outside, perhaps for lack of memory' }
        : { cause: 'crash', detail: signal ?? `exit status ${status}` });
    const [name, dataSize] = call.split(' ');
    return name ? { ...death, call: name, dataSize: Number(dataSize) } : death;
  }
}
