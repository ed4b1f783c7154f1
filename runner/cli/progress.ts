interface Progress {
  update(finished: number, total: number): void;
}

/** On a terminal, shows a bar while `work` runs. The bar leaves no trace. */
export async function withProgress<T>(
  label: string,
  isWanted: boolean,
  work: (progress?: Progress) => Promise<T>,
): Promise<T> {
  if (!isWanted || !process.stdout.isTTY) return work();
  const { SingleBar } = await import('cli-progress');
  const format = `${label} [{bar}] {value}/{total}`;
  const bar = new SingleBar({
    stream: process.stdout,
    format,
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  bar.start(0, 0);
  const update = (finished: number, total: number): void => {
    bar.setTotal(total);
    bar.update(finished);
  };
  return work({ update }).finally(() => bar.stop());
}
