import { split } from 'shlex';
import type { Deadlines } from '../core/backend.ts';
import { messageOf, UserError } from '../errors.ts';
import type { Report } from '../report/model.ts';
import type { MachineOptions } from '../run/machine.ts';
import type { DeviceFlags } from './options.ts';

const DEFAULT_DEADLINES: Deadlines = { startUp: 30, query: 10, work: 60 };

function launcherWords(command = ''): string[] {
  try {
    return split(command);
  } catch (error) {
    throw new UserError(`--launcher: ${messageOf(error)}`);
  }
}

export async function readRecording({ from }: DeviceFlags): Promise<Report | undefined> {
  return from === undefined ? undefined : (await import('./recording.ts')).loadReplayable(from);
}

export function machineOptions(flags: DeviceFlags, recording?: Report): MachineOptions {
  const { backend = [], platform = [], device = [], type = [], icd = [], timeout, syclCxx, syclRoot } = flags;
  return {
    backends: backend,
    filters: { platform, device, type },
    recording,
    icds: icd,
    launcher: launcherWords(flags.launcher),
    deadlines: timeout ? { startUp: timeout, query: timeout, work: timeout } : DEFAULT_DEADLINES,
    params: { ...recording?.selection.params, ...flags.param },
    schemaFiles: flags.schema ?? [],
    agent: flags.agent,
    syclFlags: flags.syclFlags,
    syclCxx,
    syclRoot,
  };
}
