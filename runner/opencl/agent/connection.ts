/** The connection to one agent, through the command that starts it. Whatever goes wrong with it is no driver's fault. */
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { isatty } from 'node:tty';
import { DriverOutput, lastWordsIn } from '../../core/driver-output.ts';
import { messageOf, UserError } from '../../errors.ts';
import { addPrivateName } from '../../private-names.ts';
import { FrameReader, FrameWriter, ProtocolError, type Frame, type Handshake } from './frames.ts';

interface WorkerListener {
  /** It may throw if the frame makes no sense. */
  onFrame(frame: Frame): void;
  onLoss(reason: string): void;
}

const EXIT_MILLISECONDS = 3000;
/** How long the pipes may stay open once the command has ended. A master process of ssh's can hold them. */
const DRAIN_MILLISECONDS = 500;
const KEPT_CHARACTERS = 4096;
/** The requests and the handshake share one series of numbers with the workers. */
const HANDSHAKE = 0;

/** Where ssh and its like name a user or a host. An agent that was never reached cannot tell them itself. */
const NAMING = [
  /([\w.-]+)@([\w.-]*\w)/g,
  /([\w.:-]+) port \d/g,
  /(?:hostname|[Cc]onnection to|remote host|key for|added|server) '?([\w.:-]*\w)'?(?=:| closed| has| not| \()/g,
];

function addNamesIn(text: string): void {
  for (const pattern of NAMING)
    for (const [, ...names] of text.matchAll(pattern)) names.forEach((name) => addPrivateName(name));
}

export class Connection {
  /** Why it can no longer be used. */
  loss?: string;
  /** What the command has written to its standard error. */
  readonly stderr = new DriverOutput();
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<void>;
  private readonly reader = new FrameReader();
  private readonly workers = new Map<number, WorkerListener>();
  private readonly requests = new Map<number, (answer: Buffer | undefined) => void>();
  private lastId = HANDSHAKE;
  private readonly writer = new FrameWriter();

  /** A process group of its own can be ended whole, but cannot ask for a password on the terminal. */
  private readonly hasOwnGroup = !isatty(0);

  /** `name` is how messages call the command, and `seconds` how long the agent itself may take to answer. */
  constructor(
    command: string,
    readonly name: string,
    private readonly seconds: number,
  ) {
    this.child = spawn(command, { shell: true, detached: this.hasOwnGroup });
    this.child.stdin.on('error', () => undefined);
    this.child.stdout.on('data', (bytes: Buffer) => this.receive(bytes));
    this.child.stderr.on('data', (text) => this.stderr.add(text));
    this.child.on('error', (error) => this.lose(`did not start: ${error.message}`));
    this.child.on('exit', () =>
      setTimeout(() => setImmediate(() => this.closePipes()), DRAIN_MILLISECONDS).unref(),
    );
    this.ended = new Promise((resolve) =>
      this.child.on('close', (status, signal) => {
        const when = this.reader.handshake ? 'in the middle of the run' : 'before any agent answered';
        resolve(this.lose(`ended with ${signal ?? `exit status ${status}`} ${when}`));
      }),
    );
  }

  async handshake(): Promise<Handshake> {
    if (!this.reader.handshake) await this.replyTo(HANDSHAKE, 'started no agent');
    return this.reader.handshake as Handshake;
  }

  /** Asks for the variables' names (`n`), for one's value (`v`), for what is at a path (`l`), or to try writing there (`w`). */
  ask(kind: 'n' | 'v' | 'l' | 'w', name = ''): Promise<Buffer> {
    this.send(kind, ++this.lastId, `${name}\0`);
    return this.replyTo(this.lastId, 'has stopped answering: there was nothing');
  }

  startWorker(listener: WorkerListener): number {
    const { loss } = this;
    if (loss) setImmediate(() => listener.onLoss(loss));
    this.workers.set(++this.lastId, listener);
    this.send('s', this.lastId);
    return this.lastId;
  }

  /** Starts (`s`), gives orders to (`o`), dismisses (`e`) or kills (`k`) a worker, or makes a request. */
  send(kind: string, id: number, text = ''): void {
    if (!this.loss) this.child.stdin.write(this.writer.write({ kind, id, bytes: Buffer.from(text) }));
  }

  /** Gives the connection up, for something that the agent sent. */
  reject(error: unknown): void {
    this.lose(
      error instanceof ProtocolError ? error.message : `sent what no agent sends: ${messageOf(error)}`,
    );
  }

  /** The agent ends its workers when its input ends. Gives the command's exit status, unless it was lost before. */
  async close(): Promise<number | null> {
    const wasOpen = !this.loss;
    this.loss ??= 'the run ended first';
    this.child.stdin.end();
    const timer = setTimeout(() => this.kill(), this.reader.handshake ? EXIT_MILLISECONDS : 0);
    await this.ended;
    clearTimeout(timer);
    return wasOpen ? this.child.exitCode : null;
  }

  private async replyTo(id: number, silence: string): Promise<Buffer> {
    const expire = (): unknown => this.requests.has(id) && this.lose(`${silence} in ${this.seconds} s`);
    // After a busy spell of our own, the answer may be waiting unread.
    const timer = setTimeout(() => setImmediate(expire), this.seconds * 1000);
    const answer =
      !this.loss && (await new Promise<Buffer | undefined>((resolve) => this.requests.set(id, resolve)));
    clearTimeout(timer);
    if (!answer) throw new UserError(this.loss);
    return answer;
  }

  private settle(id: number, answer: Buffer | undefined): boolean {
    this.requests.get(id)?.(answer);
    return this.requests.delete(id);
  }

  /** Says whether a request or a worker was there to take the frame. */
  private passOn(frame: Frame): boolean {
    if (frame.kind === 'a') return this.settle(frame.id, frame.bytes);
    const worker = this.workers.get(frame.id);
    worker?.onFrame(frame);
    if (frame.kind === 'd') this.workers.delete(frame.id);
    return worker !== undefined;
  }

  private receive(bytes: Buffer): void {
    if (this.loss) return;
    try {
      for (const frame of this.reader.read(bytes)) {
        if (!this.passOn(frame)) throw new RangeError('an answer to nothing');
      }
      if (this.reader.handshake) this.settle(HANDSHAKE, bytes);
    } catch (error) {
      this.reject(error);
      this.child.stdout.destroy();
    }
  }

  private lose(what: string): void {
    const said = lastWordsIn(String(this.stderr));
    const printed = lastWordsIn(this.reader.banner.slice(-KEPT_CHARACTERS));
    addNamesIn(`${said}\n${printed}`);
    const output = said ? `: ${said}` : printed && `; it printed: ${printed}`;
    this.loss ??= `${this.name} ${what}${output}`;
    for (const id of [...this.requests.keys()]) this.settle(id, undefined);
    for (const worker of this.workers.values()) worker.onLoss(this.loss);
    this.workers.clear();
    this.child.stdin.end();
  }

  private kill(): void {
    try {
      if (this.child.pid) process.kill(this.hasOwnGroup ? -this.child.pid : this.child.pid, 'SIGKILL');
    } catch {
      // It has already gone.
    }
    this.closePipes();
  }

  private closePipes(): void {
    for (const pipe of this.child.stdio) pipe?.destroy();
  }
}
