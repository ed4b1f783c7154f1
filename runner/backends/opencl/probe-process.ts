/** One child process that holds a driver: its messages, its output and its end. */
import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { messageOf, UserError } from '../../errors.ts';
import { PACKAGE_ROOT } from '../../paths.ts';
import { CHANNEL_FD, JOURNAL_BYTES, type Greeting, type Order } from './messages.ts';
import type { Death, Outcome } from './recipe.ts';

export interface Launch {
  libraries: string[];
  environment: NodeJS.ProcessEnv;
  launcher: string[];
}

export interface ProbeListener {
  onMessage(message: Greeting | Outcome): void;
  onOutput(text: Buffer): void;
  onDeath(death: Death): void;
}

const PROBE = join(PACKAGE_ROOT, 'bin/probe.cjs');
const FAREWELL_SECONDS = 5;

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

export class ProbeProcess {
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private readonly channel: Duplex;
  private readonly journal = openJournal();
  private deadline?: NodeJS.Timeout;
  private deadlineSeconds = 0;
  private messageCount = 0;
  private knownDeath?: Death;
  private isDismissed = false;

  constructor(
    { libraries, environment, launcher }: Launch,
    private readonly listener: ProbeListener,
  ) {
    const [command = '', ...args] = [...launcher, process.execPath, PROBE, ...libraries];
    this.child = spawn(command, args, {
      // The probe needs no certificates, which would double its start-up time.
      env: { ...environment, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe', this.journal],
      // In a group of its own, so that the processes that a driver starts end with it.
      detached: true,
    });
    this.channel = this.child.stdio[CHANNEL_FD] as Duplex;
    this.readMessages();
    this.child.stdout?.on('data', listener.onOutput);
    this.child.stderr?.on('data', listener.onOutput);
    this.child.on('error', (error) => {
      this.knownDeath = { cause: 'killed', detail: `cannot start ${command}: ${error.message}` };
    });
    this.child.on('exit', () => this.kill());
    this.ended = new Promise((resolve) => {
      this.child.on('close', (status, signal) => {
        clearTimeout(this.deadline);
        const death = this.describeDeath(status, signal);
        closeSync(this.journal);
        if (!this.isDismissed) listener.onDeath(death);
        resolve();
      });
    });
  }

  send(orders: Order[]): void {
    this.channel.write(`${JSON.stringify(orders)}\n`);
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
    if (isBusy) this.kill();
    this.channel.end();
    this.expectMessageWithin(FAREWELL_SECONDS);
    this.deadline?.unref();
    return this.ended;
  }

  private expire(seconds: number): void {
    const messagesBefore = this.messageCount;
    // After a busy spell of our own, the answer may be waiting unread.
    setImmediate(() => {
      if (this.messageCount !== messagesBefore) return;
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
    let message: Greeting | Outcome;
    try {
      message = JSON.parse(line);
    } catch {
      this.knownDeath = { cause: 'crash', detail: "it wrote to a file descriptor that is not the driver's" };
      this.kill();
      return;
    }
    this.messageCount++;
    this.listener.onMessage(message);
  }

  private kill(): void {
    try {
      if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The whole group has already gone.
    }
  }

  private describeDeath(status: number | null, signal: NodeJS.Signals | null): Death {
    const entry = Buffer.alloc(JOURNAL_BYTES);
    const call = entry.toString('utf8', 0, readSync(this.journal, entry, 0, JOURNAL_BYTES, 0)).trim();
    const death: Death =
      this.knownDeath ??
      (signal === 'SIGKILL'
        ? { cause: 'killed', detail: 'SIGKILL from outside, perhaps for lack of memory' }
        : { cause: 'crash', detail: signal ?? `exit status ${status}` });
    const [name, dataSize] = call.split(' ');
    return name ? { ...death, call: name, dataSize: Number(dataSize) } : death;
  }
}
