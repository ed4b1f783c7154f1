/** A probe that is a child process of the runner. */
import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf, UserError } from '../errors.ts';
import type { Death } from './evidence.ts';
import { CHANNEL_FD, JOURNAL_BYTES, REQUESTS_FD } from './probe-channel.ts';
import { Probe, type ProbeListener } from './probe.ts';

export interface Launch {
  /** With its arguments. It must end when its parent does. */
  program: string[];
  environment: NodeJS.ProcessEnv;
  launcher: string[];
}

const FAREWELL_SECONDS = { alone: 5, underLauncher: 60 };
/** How long a dead probe's pipes may stay open. A daemon of the driver's could hold them for ever. */
const DRAIN_MILLISECONDS = 1000;

/** A probe starts on a line only when it has read all of it. */
const REQUESTS_IN_A_LINE = 100;

/** A file with no name, so that nothing is left behind however the run ends. */
function openJournal(): number {
  const path = join(tmpdir(), `infocheck-${process.pid}-${Math.random().toString(36).slice(2)}`);
  try {
    const journal = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    // On a full disk this fails here, and not in the probe, whose death would be taken for the driver's.
    writeSync(journal, ' '.repeat(JOURNAL_BYTES), 0);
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

export class ProbeProcess<Message = object, Request = unknown> extends Probe<Message, Request> {
  private readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private readonly requests: Duplex;
  private readonly journal = openJournal();
  private readonly launcher?: string;
  private readonly unwritten: string[] = [];
  private hasSpoken = false;
  private isGone = false;

  constructor({ program, environment, launcher }: Launch, listener: ProbeListener<Message>) {
    super(listener);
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
    this.requests = (this.child.stdio.at(REQUESTS_FD) as Duplex).on('error', () => undefined).resume();
    this.readMessages(this.child.stdio[CHANNEL_FD] as Duplex);
    for (const pipe of [this.child.stdout, this.child.stderr]) pipe?.on('data', (text) => this.print(text));
    this.child.on('error', (error) => {
      this.knownDeath = { cause: 'killed', detail: `cannot start ${command}: ${error.message}` };
    });
    this.child.on('exit', () => this.tidyUp());
    this.ended = new Promise((resolve) => {
      this.child.on('close', (status, signal) => resolve(this.reportEnd(status, signal)));
    });
  }

  send(requests: Request[]): void {
    const isWriting = this.unwritten.length > 0;
    for (let at = 0; at < requests.length; at += REQUESTS_IN_A_LINE)
      this.unwritten.push(`${JSON.stringify(requests.slice(at, at + REQUESTS_IN_A_LINE))}\n`);
    if (!isWriting) this.writeNextLine();
  }

  /** A full pipe is refilled only while we are idle, so a probe may have been waiting for us. */
  private writeNextLine(): void {
    if (this.unwritten.length === 0 || this.isDismissed) return;
    this.requests.write(this.unwritten[0], (error) => {
      this.unwritten.shift();
      if (error) return;
      if (wasHeldUp) this.noteProgress();
      this.writeNextLine();
    });
    const wasHeldUp = this.requests.writableLength > 0;
  }

  /** A launcher such as valgrind gets the time to have its last word. */
  dismiss({ isBusy }: { isBusy: boolean }): Promise<void> {
    this.isDismissed = true;
    if (isBusy) this.kill();
    this.requests.end();
    if (!this.isGone) this.expectMessageWithin(FAREWELL_SECONDS[this.launcher ? 'underLauncher' : 'alone']);
    return this.ended;
  }

  /** After a busy spell of our own, the answer may be waiting unread. */
  protected async catchUp(): Promise<boolean> {
    await nextTurn();
    return !this.isGone;
  }

  protected kill(): void {
    try {
      // Once the probe has gone, its number may be given to another process.
      if (this.child.pid && !this.isGone) process.kill(-this.child.pid, 'SIGKILL');
    } catch {
      // The whole group has already gone.
    }
  }

  /** Ends what the dead probe started, and stops waiting for what has left its group. */
  private tidyUp(): void {
    this.kill();
    this.isGone = true;
    const closePipes = (): void => this.child.stdio.forEach((pipe) => pipe?.destroy());
    // The pipes are read once more first, in case we were busy all the while.
    setTimeout(() => setImmediate(closePipes), DRAIN_MILLISECONDS).unref();
  }

  private readMessages(channel: Duplex): void {
    let unread = '';
    // A probe that dies resets the channel; its death is reported when it closes.
    channel.on('error', () => undefined);
    channel.setEncoding('utf8').on('data', (text: string) => {
      this.hasSpoken = true;
      const lines = (unread + text).split('\n');
      unread = lines.pop() ?? '';
      for (const line of lines) if (line) this.receive(line);
    });
  }

  private receive(line: string): void {
    let message: Message & { cannotStart?: string };
    try {
      message = Object(JSON.parse(line));
    } catch {
      this.knownDeath ??= {
        cause: 'crash',
        detail: "it wrote to a file descriptor that is not the driver's",
      };
      return this.kill();
    }
    if (message.cannotStart) this.knownDeath = { cause: 'killed', detail: message.cannotStart };
    else this.deliver(message);
  }

  private reportEnd(status: number | null, signal: NodeJS.Signals | null): void {
    const { launcher, listener } = this;
    const entry = Buffer.alloc(JOURNAL_BYTES);
    const note = entry.toString('utf8', 0, readSync(this.journal, entry, 0, JOURNAL_BYTES, 0)).trim();
    closeSync(this.journal);
    // A launcher that is a shell gives the signal that ended the probe as a status.
    const isKilled = launcher && status === 128 + constants.signals.SIGKILL;
    const death = this.deathBy(isKilled ? 'SIGKILL' : (signal ?? `exit status ${status}`));
    const blameLauncher = (what: string): void =>
      listener.onDeath({ cause: 'killed', detail: `the launcher ${launcher} ${what}` });
    if (this.isDismissed) {
      if (launcher && status) blameLauncher(`ended with exit status ${status}`);
    } else if (launcher && this.child.pid && !this.hasSpoken) {
      blameLauncher(`did not start the probe: ${[death.detail, death.lastWords].filter(Boolean).join(': ')}`);
    } else listener.onDeath({ ...death, ...(note && (JSON.parse(note) as Partial<Death>)) });
  }
}
