import { SingleBar } from 'cli-progress';

export interface ProgressBar {
  update(finished: number, total: number): void;
  stop(): void;
}

/** A bar that leaves no trace when it stops. For a terminal only. */
export function startProgressBar(label: string): ProgressBar {
  const bar = new SingleBar({
    stream: process.stdout,
    format: `${label} [{bar}] {value}/{total}`,
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  bar.start(0, 0);
  return {
    update(finished, total) {
      bar.setTotal(total);
      bar.update(finished);
    },
    stop: () => bar.stop(),
  };
}
