/** A probe whose logic runs here, and whose orders one of the agent's workers carries out. */
import type { Death } from '../../core/evidence.ts';
import { Probe, type ProbeListener } from '../../core/probe.ts';
import type { Abi } from '../../report/model.ts';
import type { Prototype } from '../functions.ts';
import type { Request } from '../messages.ts';
import type { Executor, Order, Replies } from '../orders.ts';
import { CALL_NAMES } from '../probe/ask.ts';
import { Prober } from '../probe/prober.ts';
import type { Outcome } from '../recipe.ts';
import { ACCESS_VIOLATION } from '../wine.ts';
import type { Connection } from './connection.ts';
import { printableName, type Frame, type Handshake } from './frames.ts';
import { encode, encodeSettings, lettersOf, passedAs, ReplyReader } from './wire.ts';

const EXIT_SECONDS = 5;
/** As `report_if_ended` in parent.c writes it. */
const DEATH = /^([\w ]{1,31})\n(\d{1,10}) (\d{1,10}) (\d{1,10})\n([^\n]*)\n([^\n]*)\n([^]*)$/;

export class AgentProbe extends Probe<object, Request> implements Executor {
  readonly abi: Abi;
  readonly os: string;
  private readonly id: number;
  private readonly prober: Prober;
  private readonly reader = new ReplyReader();
  private readonly unanswered: ((replies: Replies) => void)[] = [];
  private readonly table: string[];
  private unsent: string;
  private isFlushDue = false;
  private readonly started: Promise<void>;
  private readonly ended: Promise<void>;
  /** Absent once the worker is known to have died. */
  private end?: () => void;
  /** An answer of the agent's that takes longer shows that the connection had stalled. */
  private stallMilliseconds = 1000;

  constructor(
    private readonly connection: Connection,
    { abi, host, prototypes }: Handshake,
    { libraries, settings }: { libraries: string[]; settings: Record<string, string> },
    listener: ProbeListener,
  ) {
    super(listener);
    [this.abi, this.os] = [abi, host.os];
    this.table = prototypes.map((letters) => passedAs(letters, abi.pointerBytes));
    this.unsent = encodeSettings(settings);
    this.ended = new Promise((resolve) => (this.end = resolve));
    this.id = connection.startWorker({
      onFrame: (frame) => this.receive(frame),
      onLoss: (detail) => this.die(() => (this.knownDeath = { cause: 'killed', detail })),
    });
    this.prober = new Prober(this);
    this.started = this.prober.start(libraries).then((platforms) => this.deliver(platforms), this.reject);
  }

  send(requests: Request[]): void {
    for (const request of requests)
      this.started
        .then(() => this.prober.carryOut(request))
        .then((outcome) => this.deliverUnlessFatal(outcome), this.reject);
  }

  /** After a crash that Wine has caught, the driver's locks are still held. */
  private deliverUnlessFatal(outcome: Outcome): void {
    const { status, calls = {} } = outcome;
    const call = Object.keys(calls).find((name) => calls[name]?.status === ACCESS_VIOLATION.status);
    if (this.knownDeath || (!call && status !== ACCESS_VIOLATION.status)) return this.deliver(outcome);
    const dataSize = Number(calls['size-only']?.size ?? 0);
    this.knownDeath = { cause: 'crash', detail: ACCESS_VIOLATION.detail, call, dataSize };
    this.kill();
  }

  execute(list: Order[]): Promise<Replies> {
    this.unsent += `${encode(list, this.indexOf)}\n`;
    if (!this.isFlushDue) queueMicrotask(() => this.flush());
    this.isFlushDue = true;
    return new Promise((resolve) => this.unanswered.push(resolve));
  }

  whyNotCallable(prototype: Prototype): string | undefined {
    if (this.indexOf(prototype) >= 0) return undefined;
    return `the agent has no typed call for this prototype; write it again with: infocheck agent --prototype '${prototype.text}'`;
  }

  dismiss({ isBusy }: { isBusy: boolean }): Promise<void> {
    this.isDismissed = true;
    if (this.end) {
      this.connection.send(isBusy ? 'k' : 'e', this.id);
      this.expectMessageWithin(EXIT_SECONDS);
    }
    return this.ended;
  }

  /** A worker that is stuck in the kernel cannot be killed, and is not waited for. */
  protected kill(): void {
    this.connection.send('k', this.id);
    setTimeout(() => this.die(() => this.deathBy('SIGKILL')), EXIT_SECONDS * 1000).unref();
  }

  protected async catchUp(): Promise<boolean> {
    const start = performance.now();
    const isAnswering = await this.connection.ask('v', '').catch(() => false);
    const hasStalled = performance.now() - start > this.stallMilliseconds;
    if (hasStalled) this.stallMilliseconds *= 2;
    return Boolean(isAnswering && this.end) && !hasStalled;
  }

  private readonly reject = (error: unknown): void => this.connection.reject(error);

  private readonly indexOf = (prototype: Prototype): number =>
    this.table.indexOf(passedAs(lettersOf(prototype), this.abi.pointerBytes));

  private flush(): void {
    this.connection.send('o', this.id, this.unsent);
    this.unsent = '';
    this.isFlushDue = false;
  }

  private receive({ kind, bytes }: Frame): void {
    if (kind === 'p') return this.print(bytes);
    if (kind === 'd') return this.readDeath(bytes.toString('latin1'));
    for (const replies of this.reader.read(bytes)) {
      const resolve = this.unanswered.shift();
      if (!resolve) throw new RangeError('a reply to no order');
      resolve(replies);
    }
  }

  private readDeath(text: string): void {
    const [, ending, call, dataSize, callbacks, library, symbol, reason] = DEATH.exec(text) ?? [];
    if (!ending) throw new RangeError("a malformed account of a worker's end");
    if (reason) this.knownDeath = { cause: 'killed', detail: `the agent gave up: ${printableName(reason)}` };
    this.die(() => ({
      call: CALL_NAMES[Number(call)],
      dataSize: Number(dataSize),
      ...this.deathBy(ending),
      ...(Number(callbacks) > 0 && { callback: 'running' }),
      ...(library && {
        place: { library: printableName(library), ...(symbol && { symbol: printableName(symbol) }) },
      }),
    }));
  }

  /** The replies that came before the death are turned into outcomes first. */
  private die(describe: () => Death): void {
    const { end } = this;
    this.end = undefined;
    if (!end) return;
    setImmediate(() => {
      const death = describe();
      this.expectMessageWithin(undefined);
      if (!this.isDismissed) this.listener.onDeath(death);
      this.isDismissed = true;
      end();
    });
  }
}
