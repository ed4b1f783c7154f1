/** Times whole processes side by side. */
import { spawnSync } from 'node:child_process';

export type Invocation = [program: string, ...args: string[]];

export interface Contender {
  /** Run one after another, and timed together. */
  invocations: Invocation[];
  /** Called before each round, outside the timing. */
  environment(): NodeJS.ProcessEnv;
}

/** infocheck's status for a run that tested nothing, which would be quick for the wrong reason. */
const COULD_NOT_TEST = 2;

function secondsOf({ invocations, environment }: Contender): number {
  // Extra certificates add 45 ms to each start of Node.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...environment() };
  const start = performance.now();
  for (const [program, ...args] of invocations) {
    const { error, status, stderr } = spawnSync(program, args, {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
      maxBuffer: Infinity,
    });
    if (error || (status === COULD_NOT_TEST && /^(infocheck|error):/m.test(String(stderr))))
      throw error ?? new Error(String(stderr));
  }
  return (performance.now() - start) / 1000;
}

export function median(figures: number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1] ?? 0;
}

/** Each contender's median, in seconds. They take turns, after one round that is not counted. */
export function medians(contenders: Contender[], rounds: number, { warmUp = true } = {}): number[] {
  if (warmUp) contenders.forEach(secondsOf);
  const times = Array.from({ length: rounds }, () => contenders.map(secondsOf));
  return contenders.map((_, index) => median(times.map((round) => round[index] ?? 0)));
}
