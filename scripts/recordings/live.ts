/** The drivers that this machine can record, once `npm run test:all` has installed them. */
import { agentCommand, EMULATED_DEADLINE, FOREIGN_NEEDS, FOREIGN_TARGETS } from '../../test/agent/targets.ts';
import type { ForeignName } from '../../test/agent/targets.ts';
import { runReport } from '../../test/support/cli.ts';
import { DRIVER_NAMES, DRIVERS } from '../../test/support/drivers.ts';
import type { Prerequisite } from '../../test/support/prerequisites.ts';
import { ENV, on, type Version } from '../../test/sycl/support.ts';

type Run = ReturnType<typeof runReport>;

interface Recorder {
  needs: Prerequisite[];
  run(): Run;
}

async function throughAgent(name: ForeignName): Run {
  const target = await FOREIGN_TARGETS[name]();
  try {
    return await runReport(['--agent', await agentCommand(target), ...EMULATED_DEADLINE]);
  } finally {
    await target.close?.();
  }
}

/** By the names of their recordings. */
export const RECORDERS = new Map<string, Recorder>();

for (const name of DRIVER_NAMES) {
  const { icd, env } = DRIVERS[name];
  RECORDERS.set(name, { needs: [name], run: () => runReport(['--icd', icd], { env }) });
}
for (const version of ['2025.1.0', '2025.3.2'] satisfies Version[]) {
  RECORDERS.set(`sycl-${version}`, {
    needs: [`sycl-${version}` as const, 'g++', 'rusticl', 'pocl-3.1'],
    run: () => runReport(on(version, 'rusticl', 'pocl-3.1'), { env: ENV }),
  });
}
for (const name of Object.keys(FOREIGN_TARGETS) as ForeignName[]) {
  RECORDERS.set(name, { needs: FOREIGN_NEEDS[name], run: () => throughAgent(name) });
}
