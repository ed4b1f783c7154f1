/** One process that holds a driver, wherever it runs: its deadline, and how its end is told. */
import { lastWordsIn } from './driver-output.ts';
import type { Death } from './evidence.ts';

export interface ProbeListener<Message = object> {
  /** First what it found as it started, then one outcome for each request, in order. */
  onMessage(message: Message): void;
  onOutput(text: Buffer): void;
  onDeath(death: Death): void;
}

const KEPT_BYTES = 8192;

export abstract class Probe<Message = object, Request = unknown> {
  /** Why it is being killed, or why it never ran. */
  protected knownDeath?: Death;
  protected isDismissed = false;
  private deadline?: NodeJS.Timeout;
  private deadlineSeconds?: number;
  private signsOfLife = 0;
  private printed: Buffer = Buffer.alloc(0);

  constructor(protected readonly listener: ProbeListener<Message>) {}

  abstract send(requests: Request[]): void;

  /** Lets it exit by itself unless it is busy, and settles once it has gone. */
  abstract dismiss(state: { isBusy: boolean }): Promise<void>;

  protected abstract kill(): void;

  /** Reads all that it has sent so far. False if its silence may have been the connection's. */
  protected abstract catchUp(): Promise<boolean>;

  /** Kills the probe unless its next message comes in time. Without `seconds`, it may be silent. */
  expectMessageWithin(seconds: number | undefined): void {
    if (seconds === this.deadlineSeconds) return void this.deadline?.refresh();
    clearTimeout(this.deadline);
    this.deadlineSeconds = seconds;
    this.deadline = seconds ? setTimeout(() => void this.expire(seconds), seconds * 1000) : undefined;
  }

  /** It took more of its requests, so its deadline starts again. */
  protected noteProgress(): void {
    this.signsOfLife++;
    this.deadline?.refresh();
  }

  protected deliver(message: Message): void {
    this.signsOfLife++;
    if (!this.isDismissed && !this.knownDeath) this.listener.onMessage(message);
  }

  protected print(text: Buffer): void {
    this.printed = Buffer.concat([this.printed, text.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
    this.listener.onOutput(text);
  }

  /** `ending` is the name of a signal, or words such as `exit status 0`. */
  protected deathBy(ending: string): Death {
    this.expectMessageWithin(undefined);
    const death: Death =
      this.knownDeath ??
      (ending === 'SIGKILL'
        ? { cause: 'killed', detail: 'SIGKILL from outside, perhaps for lack of memory' }
        : { cause: 'crash', detail: ending });
    const lastWords = lastWordsIn(this.printed.toString());
    return lastWords ? { ...death, lastWords } : death;
  }

  private async expire(seconds: number): Promise<void> {
    const signsBefore = this.signsOfLife;
    const isSilenceItsOwn = await this.catchUp();
    if (this.signsOfLife !== signsBefore) return;
    if (!isSilenceItsOwn) return void this.deadline?.refresh();
    this.knownDeath ??= { cause: 'timeout', detail: `no answer in ${seconds} s` };
    this.kill();
  }
}
